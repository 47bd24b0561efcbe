package analysis

import (
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/baseline"
)

// BaselineFileName is the name of a baseline that applies to its folder and those below with no setting.
const BaselineFileName = baseline.FileName

// BaselinePath returns the path of the baseline that applies to a folder, or "".
func (s *Snapshot) BaselinePath(dir string) string { return s.engine.BaselinePath(dir) }

// RecordBaseline returns a new text for the baseline at a path, in which the diagnostics replace the entries of the checked folders.
// It fails if the path holds a file that is no baseline.
func (s *Snapshot) RecordBaseline(path string, diagnostics []diag.Diagnostic, isChecked func(dir string) bool) (string, error) {
	return s.engine.ReviseBaseline(path, diagnostics, isChecked, true)
}

// PruneBaseline is RecordBaseline that only removes entries.
func (s *Snapshot) PruneBaseline(path string, diagnostics []diag.Diagnostic, isChecked func(dir string) bool) (string, error) {
	return s.engine.ReviseBaseline(path, diagnostics, isChecked, false)
}

// applyBaseline moves the findings that a folder's baseline holds out of its report's diagnostics.
func (s *Snapshot) applyBaseline(dir string, report *Report) {
	path := s.BaselinePath(dir)
	if path == "" {
		return
	}
	report.Diagnostics, report.Baselined = s.engine.ApplyBaseline(path, report.Diagnostics)
	if i, found := slices.BinarySearch(report.Reads, filepath.Dir(path)); !found {
		report.Reads = slices.Insert(slices.Clone(report.Reads), i, filepath.Dir(path))
	}
}
