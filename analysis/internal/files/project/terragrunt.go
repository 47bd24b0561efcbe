package project

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lazy"
)

// TerragruntFiles are the names that make a folder one that Terragrunt runs in.
var TerragruntFiles = [...]string{"terragrunt.hcl", "terragrunt.hcl.json"}

var (
	sourceLine = lazy.Regexp(`(?m)(?:^|[\s{,])"?source"?\s*[=:].*`)
	// A path is relative to the file, or follows an interpolation such as ${get_repo_root()}.
	sourcePath = lazy.Regexp(`(?:"(\.\.?)|\})(/[^"?$]*)["?]`)
)

// terragruntSources lists the folders that a folder's Terragrunt file may copy and add files to.
// It does not evaluate the file, so an interpolation stands for the folder or any above it.
func terragruntSources(view *source.View, dir string) (folders []string) {
	for _, name := range TerragruntFiles {
		text, _ := view.Read(filepath.Join(dir, name)) // one of them is absent
		for _, match := range sourcePath().FindAllStringSubmatch(strings.Join(sourceLine().FindAllString(text, -1), "\n"), -1) {
			bases := []string{dir}
			if match[1] == "" {
				bases = slices.AppendSeq(bases, ancestors(dir))
			}
			for _, base := range bases {
				if path := filepath.Join(base, match[1]+match[2]); exists(view, path) {
					folders = append(folders, source.Resolve(path))
					break
				}
			}
		}
	}
	return folders
}

// IsTerragruntSource reports whether a Terragrunt file that the search met names the folder as its source.
func (i *Index) IsTerragruntSource(dir string) bool { return i.terragrunt[dir] }
