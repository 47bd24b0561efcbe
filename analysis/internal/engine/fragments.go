package engine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
)

// demoteInIncomplete makes warnings of the undeclared names in a folder that is not all there in the checkout.
// A name that looks like a slip for a declared one stays an error.
func (s *Snapshot) demoteInIncomplete(m *module.Module, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	reasons := map[string]string{}
	for i, d := range diagnostics {
		if d.Code != diag.UndeclaredName || d.Severity != diag.Error || len(d.Fixes) > 0 {
			continue
		}
		if len(reasons) == 0 {
			diagnostics = slices.Clone(diagnostics)
			reasons[m.Dir] = s.whyIncomplete(m.Dir)
		}
		if _, known := reasons[d.Path]; !known {
			reasons[d.Path] = cmp.Or(reasons[m.Dir], s.whyCopied(d.Path))
			if reasons[d.Path] == "" && !m.Root {
				reasons[d.Path] = whyFragment(d.Path)
			}
		}
		if reason := reasons[d.Path]; reason != "" {
			diagnostics[i].Severity, diagnostics[i].Detail = diag.Warning, strings.TrimSpace(d.Detail+" "+reason)
		}
	}
	return diagnostics
}

// sourceExtensions end the names of files from which a tool or a person makes a .tf file.
var sourceExtensions = strings.Fields(".jinja .jinja2 .tmpl .tpl .gotmpl .template .erb .ejs .in .dist .enc .gpg .secret")

// whyIncomplete names a file of the folder's module that is made later, or returns "".
func (s *Snapshot) whyIncomplete(dir string) string {
	entries, _ := os.ReadDir(dir) // checking the folder has reported any failure
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		made := strings.TrimSuffix(entry.Name(), extension)
		if filepath.Ext(made) == ".tf" && slices.Contains(sourceExtensions, extension) && !s.View.Has(dir, made) {
			return "The file made from " + entry.Name() + " may declare it."
		}
	}
	if name := project.IgnoredModuleFile(s.View, dir); name != "" {
		return "Git ignores " + name + " here, so a build step may write it and declare this."
	}
	return ""
}

// whyCopied says so if a unit generates a file from this one or links to it, in a folder that no unit runs. Otherwise it returns "".
func (s *Snapshot) whyCopied(path string) string {
	if len(s.directUsers(path)) == 0 || len(s.UnitsOf(filepath.Dir(path), 1)) > 0 {
		return ""
	}
	return "Terragrunt copies this file into another module, which may declare it."
}

// whyFragment names a folder, beside or below a file's own, that takes the file in through a link. It returns "" if there is none.
func whyFragment(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	for _, parent := range []string{dir, filepath.Dir(dir)} {
		entries, _ := os.ReadDir(parent) // a folder that cannot be read holds no link that counts
		folders := slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() })
		for _, folder := range folders[:min(len(folders), limit.Neighbours)] {
			target, err := os.Readlink(filepath.Join(parent, folder.Name(), name))
			if err == nil && filepath.Join(parent, folder.Name(), target) == path {
				return "The folder " + folder.Name() + " links to this file, and is checked with it."
			}
		}
	}
	return ""
}
