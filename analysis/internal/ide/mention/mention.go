// Package mention finds where names are written and what each one names.
// Definition, references, hover and rename all rest on it, so they agree.
//
// Declarations and loop variables are resolved from the syntax alone, so that text which the
// checker never evaluates, such as an overridden argument or a half-typed block, still counts.
// The members of values are resolved from the types that the checker recorded.
package mention

import (
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Sort is the kind of thing that a name stands for.
type Sort uint8

// The sorts.
const (
	Declaration Sort = iota + 1 // of a module
	Loop                        // a loop variable, or a dynamic block's iterator
	Implicit                    // each, count or self
	Member                      // a key of an object or of an object type
	Unplaced                    // a member that is written nowhere, such as a provider's attribute
	TestLocal                   // a run, or a variable that only its test file knows
)

// Target is a thing that has a name. Targets are comparable.
type Target struct {
	Sort Sort
	// Address holds the name of any sort, and the rest for a declaration.
	module.Address
	// Dir is the folder of a declaration's module.
	Dir string
	// At is where anything else is introduced.
	At syntax.Location
}

// Role is what a mention does with its target.
type Role uint8

// The roles.
const (
	Reads    Role = iota
	Declares      // overrides included
	Sets          // gives it a value from outside: a module's input, an entry of a variables file
	Recalls       // stands in a moved block, which is history
)

// Mention is one place where a name is written. Its location is the name alone, without quotes.
type Mention struct {
	syntax.Location
	Target Target
	Role   Role
	// Reach is where a cursor means this mention: all of `var.size`, or a block's header.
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

// Owner is the top-level block or local value around a mention.
type Owner struct {
	// Title is its address, or its header if it has none.
	Title      string
	Kind       module.Kind
	Span, Name syntax.Span
}

// Field returns what the holder says of a member, or nil.
func (m *Mention) Field() *types.Field {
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

func declared(dir string, kind module.Kind, name string) Target {
	return Target{Sort: Declaration, Dir: dir, Address: module.Address{Kind: kind, Name: name}}
}

func introduced(sort Sort, name string, at syntax.Location) Target {
	return Target{Sort: sort, Address: module.Address{Name: name}, At: at}
}
