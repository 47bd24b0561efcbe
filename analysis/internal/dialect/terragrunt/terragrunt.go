// Package terragrunt holds what is particular to Terragrunt and needs no checker: its sources,
// its ways to merge and pass values, and the text of generated files.
//
// The language's table is in package lang, its typing rules are in package check, and the engine joins a unit to its module.
package terragrunt

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// StackFolder is the folder that a stack copies its templates to.
const StackFolder = ".terragrunt-stack"

// Site is a file, and the place where Terragrunt evaluates it.
type Site struct {
	Path string
	// Dir is the folder that paths start from. It is empty for a file whose unit is not known.
	Dir string
	// Original is the folder of the unit being run, which differs from Dir in a file that the unit reads.
	Original string
	// Values is what a stack gives the file, or nil.
	Values *types.Type
	// Template means that the file runs in a copy which is made later, so a missing file or folder proves nothing.
	Template bool
	// Extended means that a stack merges more configuration into the file.
	Extended bool
	// Read means that the file is only read as a value, so no module runs for it.
	Read bool
}

// Outline is what is known of a unit without looking at any module.
type Outline struct {
	Source       Source
	Dependencies []Dependency
	Generated    []File
	// Generators holds the block that generates each file, by the file's name.
	Generators map[string]syntax.Location
	// Uncertain means that the module may get declarations from a hook or from text that is not known.
	Uncertain bool
	// Files are those that the unit includes or reads, and Includes are the former.
	Files, Includes []string
	// Fragments are the configuration files whose text it generates files from.
	Fragments []string
}

// Dependency is a unit that must run before another.
type Dependency struct {
	Dir string
	At  syntax.Location
}

// Source says where a unit's module is. The zero value is a source that is not known.
type Source struct {
	// Own means that there is no source, so the module is in the unit's own folder.
	Own bool
	// Dir is the folder of a local module.
	Dir string
	// Guessed means that only the end of the path is known, and that Dir is the nearest folder to fit it.
	Guessed bool
	// Address and Version are those of a remote module, as a module block would write them.
	Address, Version string
	At               syntax.Location
}

// ParseSource reads the source of a unit that runs in a folder, which may be unknown.
func ParseSource(text, dir string) Source {
	path, query, _ := strings.Cut(strings.TrimPrefix(text, "file://"), "?")
	if address, isRegistry := strings.CutPrefix(path, "tfr://"); isRegistry {
		values, _ := url.ParseQuery(query) // what cannot be read names no version
		return Source{Address: strings.TrimSuffix(strings.TrimPrefix(address, "/"), "//."), Version: values.Get("version")}
	}
	first, _, _ := strings.Cut(path, "/")
	if filepath.IsAbs(path) || first == "." || first == ".." || !strings.ContainsAny(first, ".:@") {
		return Source{Dir: Locate(dir, path)}
	}
	return Source{Address: text}
}

// Locate returns the absolute form of a path that is written in a folder, or "" if that depends on a folder which is not known.
func Locate(dir, path string) string {
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case dir == "" || path == "" || strings.HasPrefix(path, "~"):
		return ""
	}
	return filepath.Join(dir, path)
}

// templateFolders are the usual names of the folders whose units are copied elsewhere before they run.
var templateFolders = []string{"units", "catalog", "template", "templates", "boilerplate", ".boilerplate", "skeleton"}

// IsTemplatePath reports whether a path from the top of a repository suggests a template.
func IsTemplatePath(relative string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), func(name string) bool {
		return slices.Contains(templateFolders, strings.TrimLeft(name, "_"))
	})
}

// IsSharedPath reports whether a path from the top of a repository leads through a folder such as _envcommon or _modules.
func IsSharedPath(relative string) bool { return strings.Contains(filepath.ToSlash(relative), "/_") }

var privateWords = []string{"secret", "credential", "service_account", "service-account", ".tfvars", ".pem"}

// IsPrivate reports whether a file's name suggests that each user keeps their own.
func IsPrivate(name string) bool {
	isInName := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
	return filepath.Ext(name) != "" && slices.ContainsFunc(privateWords, isInName)
}

// IsPatternFor reports whether people or scripts are likely to make a file from another, as env.hcl from env.hcl.aws or env.example.hcl.
func IsPatternFor(pattern, name string) bool {
	extension := filepath.Ext(name)
	if extension == "" {
		return false
	}
	between, hasStem := strings.CutPrefix(strings.TrimSuffix(pattern, extension), strings.TrimSuffix(name, extension))
	isExample := hasStem && slices.Contains([]string{"example", "sample", "template", "dist"}, strings.TrimLeft(between, "._-"))
	return isExample || strings.HasPrefix(pattern, name+".")
}

// NeedsRecent reports whether a version constraint rules out every release before lang.RetiredIn.
func NeedsRecent(constraint string) bool {
	terms, err := version.NewConstraint(constraint)
	if err != nil {
		return false
	}
	const firstMinor, mostPatches = 19, 32
	retired := version.Must(version.NewVersion(lang.RetiredIn)).Segments()[1]
	for minor := firstMinor; minor < retired; minor++ {
		for patch := range mostPatches {
			if terms.Check(version.Must(version.NewVersion(fmt.Sprintf("0.%d.%d", minor, patch)))) {
				return false
			}
		}
	}
	return true
}
