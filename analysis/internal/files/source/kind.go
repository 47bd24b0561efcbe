// Package source is the view of files that an analysis reads: the disk, with
// an editor's unsaved texts laid over it.
package source

import (
	"path/filepath"
	"strings"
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
	Template   // read by templatefile
	SyntaxOnly // HCL for which only syntax and formatting are known
)

// Kind is what a file's name says about it.
type Kind struct {
	Suffix string
	Role   Role
	JSON   bool
	Jinja  bool // rendered before it is read
	// Hides is set for a file that only OpenTofu reads: it replaces the one with this suffix.
	Hides string
}

var kinds = []Kind{
	{Suffix: ".tf", Role: Config},
	{Suffix: ".tf.json", Role: Config, JSON: true},
	{Suffix: ".tf.j2", Role: Config, Jinja: true},
	{Suffix: ".tofu", Role: Config, Hides: ".tf"},
	{Suffix: ".tofu.json", Role: Config, JSON: true, Hides: ".tf.json"},
	{Suffix: ".tfvars", Role: Variables},
	{Suffix: ".tfvars.json", Role: Variables, JSON: true},
	{Suffix: ".tftest.hcl", Role: Test},
	{Suffix: ".tftest.json", Role: Test, JSON: true},
	{Suffix: ".tofutest.hcl", Role: Test, Hides: ".tftest.hcl"},
	{Suffix: ".tofutest.json", Role: Test, JSON: true, Hides: ".tftest.json"},
	{Suffix: ".tfmock.hcl", Role: Mock},
	{Suffix: ".tfmock.json", Role: Mock, JSON: true},
	{Suffix: ".tftpl", Role: Template},
	{Suffix: ".tfcomponent.hcl", Role: SyntaxOnly},
	{Suffix: ".tfstack.hcl", Role: SyntaxOnly},
	{Suffix: ".tfdeploy.hcl", Role: SyntaxOnly},
	{Suffix: ".tfquery.hcl", Role: SyntaxOnly},
}

// KindOf classifies a base name. Like Terraform, it passes over hidden files,
// and editors' leftovers match no suffix.
func KindOf(name string) Kind {
	if !strings.HasPrefix(name, ".") {
		for _, kind := range kinds {
			if strings.HasSuffix(name, kind.Suffix) {
				return kind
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

// IsPulumi reports whether a file has a name that Pulumi reads. It has no role, since only the texts
// in its folder can tell whether it is part of a YAML program.
func IsPulumi(path string) bool {
	name := filepath.Base(path)
	extension := filepath.Ext(name)
	return name == "Main.yaml" || name == "Main.json" || strings.HasPrefix(name, "Pulumi.") && (extension == ".yaml" || extension == ".yml")
}

// IsRead reports whether a base name is that of a file that may have something to check.
func IsRead(name string) bool { return KindOf(name).Role != Other || IsPulumi(name) }
