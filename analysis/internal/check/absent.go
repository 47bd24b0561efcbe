package check

import (
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// Absence says why a path may be missing from a checkout although the project is sound. The zero value is no reason.
type Absence struct {
	Submodule string // the folder of the git submodule that holds it and is not checked out
	Ignored   bool   // git ignores it, so a build step may make it
}

func (c *evaluator) reportMissingSubmodule(span syntax.Span, folder string) {
	if relative, err := filepath.Rel(c.Module.Dir, folder); err == nil {
		folder = filepath.ToSlash(relative)
	}
	f := c.report(diag.MissingSubmodule, span, "the git submodule %q is not checked out, so the calls into it are not checked", folder)
	f.explain("Run git submodule update --init.")
	f.Gap = &diag.Gap{Subject: filepath.Base(folder), Command: "git submodule update --init"}
}

// oncePerSubmodule keeps the first notice of each submodule.
func oncePerSubmodule(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	var seen []string
	return slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool {
		if d.Code != diag.MissingSubmodule {
			return false
		}
		repeated := slices.Contains(seen, d.Summary)
		if !repeated {
			seen = append(seen, d.Summary)
		}
		return repeated
	})
}
