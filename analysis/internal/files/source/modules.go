package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfls/schema"
)

// IsLocal reports whether a module's source is a folder relative to its caller.
// That includes "." and "..", which only old releases of Terraform accept.
func IsLocal(address string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(address, `\`, "/"), "/")
	return first == "." || first == ".."
}

// JoinLocal returns the path that a local source names.
func JoinLocal(caller, address string) string {
	return filepath.Join(caller, filepath.FromSlash(strings.ReplaceAll(address, `\`, "/")))
}

// LocalDir is JoinLocal with links followed.
func (v *View) LocalDir(caller, address string) string { return v.Resolve(JoinLocal(caller, address)) }

// ManifestName is the name of the file in which init lists the modules that it installed.
const ManifestName = "modules.json"

// ManifestPath returns where a root module's manifest is.
func ManifestPath(root string) string {
	return filepath.Join(schema.DataDir(root), "modules", ManifestName)
}

// DownloadFolders are the names of the folders in which Terraform and Terragrunt keep what they download.
var DownloadFolders = []string{".terraform", ".terragrunt-cache"}

// IsInstalled reports whether a path lies among what Terraform or Terragrunt has downloaded.
func (v *View) IsInstalled(path string) bool {
	modules := filepath.Dir(ManifestPath(""))
	if filepath.IsAbs(modules) {
		modules = v.Resolve(modules)
	}
	slashed := filepath.ToSlash(path) + "/"
	isIn := func(folder string) bool {
		return strings.Contains("/"+slashed, "/"+strings.Trim(filepath.ToSlash(folder), "/")+"/")
	}
	return isIn(modules) || slices.ContainsFunc(DownloadFolders, isIn)
}

// Holds reports whether path is the folder or lies under it.
func Holds(folder, path string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}
