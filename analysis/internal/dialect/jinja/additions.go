package jinja

import (
	"path/filepath"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lazy"
)

var (
	plainExports = lazy.Regexp(`(?m)^__all__\s*=\s*[\[(]((?:[\s,]|"\w+"|'\w+')*)[\])]\s*$`)
	word         = lazy.Regexp(`\w+`)
)

// additions returns the names that the Python files in .jinja export, without running them.
// It is nil if that cannot be told from the text.
func additions(view *source.View, folders []string) map[string]bool {
	names := map[string]bool{}
	for _, folder := range folders {
		for _, kind := range [...]string{"context", "filters", "tests"} {
			dir := filepath.Join(folder, ".jinja", kind)
			entries, _ := view.Entries(dir)
			for _, entry := range entries {
				if entry.Name == "__pycache__" || strings.HasPrefix(entry.Name, ".") {
					continue
				}
				text, err := view.Read(filepath.Join(dir, entry.Name))
				exports := plainExports().FindStringSubmatch(text)
				if err != nil || strings.TrimSpace(text) != "" && (exports == nil || strings.Count(text, "__all__") > 1) {
					return nil
				}
				if exports != nil {
					for _, name := range word().FindAllString(exports[1], -1) {
						names[name] = true
					}
				}
			}
		}
	}
	return names
}
