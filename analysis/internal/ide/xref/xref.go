// Package xref finds where each name is written across the workspace.
// Definition, references, hover and rename are all based on it.
//
// It asks package resolve about declarations and loop variables, so text that the checker
// never evaluates, such as an overridden argument or a half-typed block, still counts.
// The members of values are resolved from the types that the checker recorded.
package xref

import (
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Class is the kind of thing that a name stands for.
type Class uint8

// The classes.
const (
	Declaration Class = iota + 1 // of a module
	Loop                         // a loop variable, or a dynamic block's iterator
	Implicit                     // each, count or self
	Member                       // a key of an object or of an object type
	External                     // a member that is written nowhere, such as a provider's attribute
	TestLocal                    // a run, or a variable that only its test file knows
)

// Target is a thing that has a name. Targets are comparable.
type Target struct {
	Class Class
	// Address holds the name of any class, and the rest for a declaration.
	module.Address
	// Dir is the ID of a declaration's module, which for configuration is its folder.
	Dir string
	// At is where anything else is introduced.
	At syntax.Location
}

// Role is what an occurrence does with its target.
type Role uint8

// The roles.
const (
	Reads    Role = iota
	Declares      // overrides included
	Sets          // gives it a value from outside: a module's input, an entry of a variables file
	Moved         // stands in a moved block, which is history
)

// Occurrence is one place where a name is written. Its location is the name alone, without quotes.
type Occurrence struct {
	syntax.Location
	Target Target
	Role   Role
	// Reach is where a cursor means this occurrence: all of `var.size`, or a block's header.
	Reach  syntax.Span
	Within Owner
	// Expr is the expression that has the named value, if there is one.
	Expr syntax.Expr

	// Holder is the type that a member is read from or written into, if it is known.
	Holder *types.Type
	// Base is what the path to a member starts at, and Steps are the names from there on.
	Base  Target
	Steps []string
}

// Owner is the top-level block or local value around an occurrence.
type Owner struct {
	// Title is its address, or its header if it has none.
	Title      string
	Kind       module.Kind
	Span, Name syntax.Span
}

// Field returns what the holder says of a member, or nil.
func (m *Occurrence) Field() *types.Field {
	if m.Holder == nil {
		return nil
	}
	for _, choice := range m.Holder.Choices() {
		if field := choice.Field(m.Target.Name); field != nil {
			return field
		}
	}
	return nil
}

// TargetOf returns the target that a declaration of a module is.
func TargetOf(m *module.Module, decl *module.Decl) Target {
	return Target{Class: Declaration, Dir: m.HomeOf(decl.Address), Address: decl.Address}
}

func declared(dir string, kind module.Kind, name string) Target {
	return Target{Class: Declaration, Dir: dir, Address: module.Address{Kind: kind, Name: name}}
}

func introduced(class Class, name string, at syntax.Location) Target {
	return Target{Class: class, Address: module.Address{Name: name}, At: at}
}
