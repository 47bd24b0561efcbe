// Package source is the view of files that an analysis reads: the disk, with
// an editor's unsaved texts laid over it.
package source

import (
	"path/filepath"
	"strings"

	"tfls/analysis/internal/lang"
)

// Role is what a file is for.
type Role uint8

// The roles.
const (
	Other     Role = iota
	Config         // part of a module
	Variables      // values for a module's variables
	Test
	Mock
	Template  // read by templatefile
	Declaring // part of a module of another language than Config
)

// Kind is what a file's name says about it.
type Kind struct {
	lang.File
	Language *lang.Language // nil for a file of no known kind
	Role     Role
}

var roles = map[*lang.Language]Role{lang.Config: Config, lang.Tfvars: Variables, lang.Test: Test, lang.Mock: Mock, lang.Template: Template}

func roleOf(language *lang.Language) Role {
	if role, special := roles[language]; special {
		return role
	}
	return Declaring
}

// KindOf classifies a base name. Like Terraform, it passes over hidden files,
// and editors' leftovers match no suffix.
func KindOf(name string) Kind {
	if strings.HasPrefix(name, ".") {
		return Kind{}
	}
	for _, language := range lang.Languages {
		for _, file := range language.Files {
			if file.Matches(name) {
				return Kind{file, language, roleOf(language)}
			}
		}
	}
	return Kind{}
}

// IsOverride reports whether a module's file is merged into the others.
func IsOverride(name string) bool {
	stem := strings.TrimSuffix(name, KindOf(name).Suffix)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// IsNickel reports whether a file is in Nickel. It has no role and no tree: only its strings are served.
func IsNickel(path string) bool { return strings.HasSuffix(path, ".ncl") }

// IsHCL reports whether a file has a name that Terragrunt's files may have. Many other tools' files have one too.
func IsHCL(path string) bool { return strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".hcl") }

// IsPulumi reports whether a file has a name that Pulumi reads. It has no role, since only the texts
// in its folder can tell whether it is part of a YAML program.
func IsPulumi(path string) bool {
	name := filepath.Base(path)
	extension := filepath.Ext(name)
	return name == "Main.yaml" || name == "Main.json" || strings.HasPrefix(name, "Pulumi.") && (extension == ".yaml" || extension == ".yml")
}

// IsRead reports whether a base name is that of a file that may have something to check.
func IsRead(name string) bool { return KindOf(name).Role != Other || IsPulumi(name) }
