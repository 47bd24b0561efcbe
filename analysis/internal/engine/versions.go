package engine

import (
	"errors"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
	"tfls/schema"
)

func (s *Snapshot) checkLockFile(dir string) []diag.Diagnostic {
	if !s.View.Has(dir, schema.LockFileName) {
		return nil
	}
	path := filepath.Join(dir, schema.LockFileName)
	lock, err := s.readLock(dir)
	if err != nil {
		return s.unreadable(path, err).Diagnostics
	}
	err = lock.fault
	if err == nil {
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
