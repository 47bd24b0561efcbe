package check

import (
	"path/filepath"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/syntax"
)

// pathWithSeparator matches the start of a text that is a whole path with a dash or an underscore in it.
var pathWithSeparator = lazy.Regexp(`^(/[\w./-]*[_-][\w./-]*)(\s|$)`)

// checkWrittenPath warns of a path under path.module that exists only with dashes for underscores, or the reverse.
// Any other path that is missing may be one that the run makes.
func (c *evaluator) checkWrittenPath(template *syntax.Template) {
	if len(template.Parts) < 2 || c.isInstance() || c.isEarly() || c.templateVars != nil || c.Terragrunt != nil {
		return
	}
	start, isAttribute := template.Parts[0].(*syntax.GetAttr)
	text, isText := template.Parts[1].(*syntax.Text)
	if !isAttribute || !isText || start.Name.Name != "module" {
		return
	}
	found := pathWithSeparator().FindStringSubmatch(text.Value)
	if root, ok := start.Source.(*syntax.Name); !ok || root.Name != "path" || found == nil || found[2] == "" && len(template.Parts) > 2 {
		return
	}
	c.unit.volatile = true
	written := found[1][1:]
	path := filepath.Join(c.Module.Dir, written)
	if c.Host.Exists(path) || c.Host.IsUntracked(path) {
		return
	}
	names := strings.Split(written, "/")
	for i, name := range names {
		for _, other := range [...]string{strings.ReplaceAll(name, "_", "-"), strings.ReplaceAll(name, "-", "_")} {
			names[i] = other
			if meant := strings.Join(names, "/"); other != name && c.Host.Exists(filepath.Join(c.Module.Dir, meant)) {
				c.reportIfReached(diag.MissingFile, template.Span, "there is no file %q; did you mean %q?", written, meant).demote()
				return
			}
		}
		names[i] = name
	}
}
