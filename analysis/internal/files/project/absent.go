package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/config"
	"tfls/analysis/internal/files/source"
)

// EmptySubmodule returns the folder of the git submodule that holds a path, if that is not checked out, or "".
func EmptySubmodule(view *source.View, path string) string {
	for folder := range ancestors(filepath.Join(path, "any")) {
		text, _ := view.Read(filepath.Join(folder, ".gitmodules")) // most folders have none
		for line := range strings.Lines(text) {
			key, value, _ := strings.Cut(line, "=")
			submodule := filepath.Join(folder, filepath.FromSlash(strings.Trim(value, "\" \t\r\n")))
			if strings.TrimSpace(key) != "path" || !strings.HasPrefix(path+string(filepath.Separator), submodule+string(filepath.Separator)) {
				continue
			}
			if entries, _ := os.ReadDir(submodule); len(entries) == 0 {
				return submodule
			}
		}
	}
	return ""
}

// IsGitIgnored reports whether git ignores a path, which need not exist, or a folder that holds it.
func IsGitIgnored(view *source.View, path string) bool {
	above := slices.Collect(ancestors(path))
	top := slices.IndexFunc(above, func(folder string) bool { return exists(view, folder, ".git") })
	var r rules
	for _, folder := range slices.Backward(above[:top+1]) {
		if r.leaveOut(folder, true) {
			return true
		}
		r = r.enter(view, folder, func(name string) bool { return name != config.FileName && exists(view, folder, name) })
	}
	return r.leaveOut(path, true)
}
