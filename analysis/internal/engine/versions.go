package engine

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// withNeighbours returns the setting with the version constraints of the module's callers and children,
// or nil if they change nothing. With no lock file, they are all that says which provider will run.
// Finding out means reading those modules, so it is done only for one that would otherwise be faulted.
func (s *Snapshot) withNeighbours(dir string, setting *Setting, r *run, report *Report) *Setting {
	faulted := slices.ContainsFunc(r.result.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity <= diag.Warning })
	if !faulted || len(setting.locks) > 0 {
		return nil
	}
	callers := s.IndexFor(dir).Callers(dir)
	neighbours := slices.Concat(r.reads, callers)
	neighbours = neighbours[:min(len(neighbours), limit.Neighbours)]
	report.Reads = append(report.Reads, neighbours...)
	narrowed := *setting
	narrowed.constraints, narrowed.called = map[schema.Address][]string{}, r.result.Module.Root && len(callers) > 0
	for _, neighbour := range neighbours {
		_, other, err := s.load(neighbour, setting)
		if err != nil {
			continue
		}
		for _, own := range r.result.Module.Providers {
			for _, theirs := range other.Providers {
				if address := own.Request.Address; theirs.Request.Address == address && theirs.Choice.Fit > own.Choice.Fit &&
					narrowed.constraints[address] == nil {
					narrowed.constraints[address] = theirs.Request.Constraints
				}
			}
		}
	}
	if len(narrowed.constraints) == 0 && !narrowed.called {
		return nil
	}
	return narrowed.sealed()
}

func (s *Snapshot) checkLockFile(dir string) []diag.Diagnostic {
	if !s.View.Has(dir, schema.LockFileName) {
		return nil
	}
	path := filepath.Join(dir, schema.LockFileName)
	lock, err := s.readLock(dir)
	if err != nil {
		return s.unreadable(path, err).Diagnostics
	}
	if err = lock.fault; err == nil {
		return nil
	}
	if refusal, ok := parse.NotText(path, lock.content.Text); ok {
		return []diag.Diagnostic{refusal}
	}
	var span syntax.Span
	reason := err.Error()
	if faults := (hcl.Diagnostics{}); errors.As(err, &faults) && faults[0].Subject != nil {
		span, reason = syntax.Span{Start: faults[0].Subject.Start.Byte, End: faults[0].Subject.End.Byte}, faults[0].Summary
	}
	return []diag.Diagnostic{diag.InvalidLockFile.At(path, span, "the lock file is not valid: %s", reason)}
}
