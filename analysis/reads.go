package analysis

import (
	"context"
	"path/filepath"

	"tfls/analysis/internal/lang"
)

// Reads reports whether tfls reads a file: by its name, or because a Terragrunt unit includes or reads it.
func (s *Snapshot) Reads(ctx context.Context, path string) (bool, error) {
	if IsSource(filepath.Base(path)) || s.engine.IsTerragrunt(path) {
		return true, nil
	}
	root := s.terragruntRootAbove(path)
	if root == "" {
		return false, nil
	}
	project, err := s.FindProject(ctx, []string{root})
	if err != nil {
		return false, err
	}
	return s.WithProject(project).engine.IsTerragrunt(path), nil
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
