package lang

import (
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/types"
)

// Language is all that the rest of tfls needs to know about one kind of file, as a table.
type Language struct {
	// Name is how messages refer to one of its modules or files, as in "at the top of a module".
	Name  string
	Files []File
	// Body describes the top level of a file. It is nil for a template.
	Body *Body
	// Grouping says which files share their declarations.
	Grouping Grouping
	// Extends is the language whose files in the same folder declare names for this one too, or nil.
	Extends *Language
	// Roots are the words that a reference may start with.
	Roots map[string]*Root
	// Bare is the kind of declaration whose type any other word is, or 0 if there is no other word.
	Bare      Kind
	Functions *funcs.Set
	// FreeLabels means that the label of a block need not be a valid name.
	FreeLabels bool
	// Only lists all the names that a type of block takes, where Body has more. The key "" is the top level.
	Only map[string][]string
}

// Languages holds those that a file's name can select.
var Languages = []*Language{Config, Tfvars, Test, Mock, Query, Template, Terragrunt, TerragruntStack, TerragruntValues, Stack, Deployment}

// File is one pattern for the names of a language's files.
type File struct {
	Suffix string
	Whole  bool // the suffix is the whole name
	JSON   bool
	Jinja  bool // rendered before it is read
	// Hides is set for a file that only OpenTofu reads: it replaces the one with this suffix.
	Hides string
	// Former marks a suffix that has been replaced. Such files are passed over in a folder that has the new ones.
	Former bool
	// Editor is the last word of what editors call the language, as in terraform-vars. It selects the pattern for an untitled document.
	Editor string
}

// Matches reports whether a base name fits the pattern.
func (f File) Matches(name string) bool {
	return strings.HasSuffix(name, f.Suffix) && (!f.Whole || name == f.Suffix)
}

// Grouping is the way that a language's files form modules.
type Grouping uint8

// The groupings.
const (
	Ungrouped Grouping = iota // its files declare nothing, and are checked against a module nearby
	ByFolder                  // the files of a folder are one module
	ByFile                    // each file is a module of its own
)

// Root is a word that a reference may start with. One of Kind, Object and Where is set.
type Root struct {
	// Kind is that of the declaration which the next steps name, as in var.size.
	Kind Kind
	// Object is a value that is always in scope, such as path. It cannot be used whole.
	Object *types.Type
	// Where says in which places a construct binds the word, as for_each does each.
	Where    string
	Releases release.Set // those that have it
}

type roots = map[string]*Root

// with returns the roots of both tables. Those of the second win.
func with(base, more roots) roots {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

// KindOf returns the kind that a top-level block type declares, or 0.
func (l *Language) KindOf(blockType string) Kind {
	if def, _ := l.Body.Block(blockType); def != nil {
		return def.Declares
	}
	return 0
}

// Prefix returns the kind of declaration that a root word introduces, or 0.
func (l *Language) Prefix(word string) Kind {
	if root := l.Roots[word]; root != nil {
		return root.Kind
	}
	return 0
}

// Allows reports whether Only lets a name stand in a type of block.
func (l *Language) Allows(blockType, name string) bool {
	names, limited := l.Only[blockType]
	return !limited || slices.Contains(names, name)
}

// Template is the language of the files that templatefile renders. Its only names are those that a call gives it.
var Template = &Language{Name: "a template", Files: []File{{Suffix: ".tftpl", Editor: "template"}}, Functions: funcs.Builtin}
