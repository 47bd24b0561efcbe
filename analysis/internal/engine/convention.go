package engine

import (
	"cmp"

	"tfls/analysis/internal/convention"
)

// Conventions returns those that are on in a folder.
func (s *Snapshot) Conventions(dir string) convention.Selection {
	file := s.choicesOf(dir).config
	return convention.Selection{Preset: cmp.Or(s.Workspace.Options.Conventions, file.Conventions), Graded: file.Severities}
}
