package analysis

import (
	"context"
	"path/filepath"

	"tfls/analysis/internal/lang"
)

// Reads reports whether tfls reads a file: by its name, or because a Terragrunt unit includes or reads it.
func (s *Snapshot) Reads(ctx context.Context, path string) (bool, error) {
	informed, err := s.WithUnitsThatRead(ctx, []string{path}, nil)
	if err != nil {
		return false, err
	}
	return IsSource(filepath.Base(path)) || informed.engine.IsTerragrunt(path), nil
}

// WithUnitsThatRead returns a snapshot that knows which of some files Terragrunt units include or read.
// If the files themselves cannot tell, it takes a project of the folders above them, and of any others given.
func (s *Snapshot) WithUnitsThatRead(ctx context.Context, files, folders []string) (*Snapshot, error) {
	var roots []string
	for _, path := range files {
		if root := s.terragruntRootAbove(path); root != "" && s.engine.IsForeign(path) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return s, nil
	}
	project, err := s.FindProject(ctx, append(roots, folders...))
	return s.WithProject(project), err
}

// terragruntRootAbove returns the nearest folder above a file that holds a root file, under today's name or the older one.
func (s *Snapshot) terragruntRootAbove(path string) string {
	for dir := filepath.Dir(path); dir != path; dir, path = filepath.Dir(dir), dir {
		if s.engine.View.Has(dir, "root.hcl") || s.engine.View.Has(dir, lang.TerragruntFile) {
			return dir
		}
	}
	return ""
}
