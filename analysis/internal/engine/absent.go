package engine

import (
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/project"
)

// WhyAbsent implements check.Host.
func (h *host) WhyAbsent(from string) check.Absence {
	dir := h.snapshot.View.LocalDir(h.dir, from)
	absence := h.snapshot.whyAbsent(dir)
	h.questions = append(h.questions, func(later *host) bool { return later.snapshot.whyAbsent(dir) == absence })
	return absence
}

func (s *Snapshot) whyAbsent(path string) check.Absence {
	return check.Absence{Submodule: project.EmptySubmodule(s.View, path), Ignored: project.IsGitIgnored(s.View, path)}
}

// demoteAwaitedLinks makes a warning of each broken link whose target comes with a submodule or a build step.
func (s *Snapshot) demoteAwaitedLinks(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	for i, d := range diagnostics {
		if d.Code != diag.UnreadableFile {
			continue
		}
		target := s.View.LinkTarget(d.Path)
		if target == "" || s.View.Exists(d.Path) || s.whyAbsent(filepath.Join(filepath.Dir(d.Path), target)) == (check.Absence{}) {
			continue
		}
		diagnostics = slices.Clone(diagnostics)
		diagnostics[i].Severity = diag.Warning
		diagnostics[i].Detail = "Git does not hold the target, so a checkout or build step may make it."
	}
	return diagnostics
}
