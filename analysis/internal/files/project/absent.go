package project

import (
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
			holdsPath := path == submodule || strings.HasPrefix(path, submodule+string(filepath.Separator))
			if strings.TrimSpace(key) != "path" || !holdsPath {
				continue
			}
			if entries, _ := view.Entries(submodule); len(entries) == 0 {
				return submodule
			}
		}
	}
	return ""
}

// IsGitIgnored reports whether git ignores a path, which need not exist, or a folder that holds it.
func IsGitIgnored(view *source.View, path string) bool {
	r, ignored := gitRules(view, filepath.Dir(path))
	return ignored || r.leaveOut(path, true)
}

// Untracked returns a test for the names in a folder that git ignores, or leaves to a submodule that is not checked out.
func Untracked(view *source.View, dir string) func(name string) bool {
	r, all := gitRules(view, dir)
	all = all || EmptySubmodule(view, dir) != ""
	return func(name string) bool { return all || r.leaveOut(filepath.Join(dir, name), false) }
}

// gitRules returns git's rules inside a folder, or that it ignores the whole folder.
func gitRules(view *source.View, dir string) (r rules, ignored bool) {
	above := slices.Collect(ancestors(filepath.Join(dir, "any")))
	top := slices.IndexFunc(above, func(folder string) bool { return exists(view, folder, ".git") })
	for _, folder := range slices.Backward(above[:top+1]) {
		if r.leaveOut(folder, true) {
			return r, true
		}
		r = r.enter(view, folder, func(name string) bool { return name != config.FileName && exists(view, folder, name) })
	}
	return r, false
}

// IgnoredModuleFile returns the name of a .tf file that a folder lacks, and that a .gitignore names for that very place, or "".
// It passes over the files that hold only settings, which people often keep to themselves.
func IgnoredModuleFile(view *source.View, dir string) string {
	for folder := range ancestors(filepath.Join(dir, "any")) {
		text, _ := view.Read(filepath.Join(folder, ".gitignore")) // most folders have none
		for line := range strings.Lines(text) {
			pattern := strings.TrimSpace(line)
			name := filepath.Base(pattern)
			isPlaced := folder == dir || strings.Contains(strings.TrimPrefix(pattern, "**/"), "/")
			holdsSettings := slices.ContainsFunc(settingsFiles, func(word string) bool { return strings.Contains(name, word) })
			if filepath.Ext(name) != ".tf" || strings.ContainsAny(name, "*?[") || !isPlaced || holdsSettings || view.Has(dir, name) {
				continue
			}
			if readPatterns(view, folder, ".gitignore").match(filepath.Join(dir, name), false).Ignored {
				return name
			}
		}
		if exists(view, folder, ".git") {
			break
		}
	}
	return ""
}

var settingsFiles = []string{"override", "backend", "provider", "version"}
