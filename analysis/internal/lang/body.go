// Package lang describes each language as a table: its files, blocks, root names and functions.
// Provider schemas are converted to the same form as the languages' own blocks.
package lang

import (
	"maps"
	"slices"
	"sync/atomic"

	"tfls/analysis/internal/lang/release"
	"tfls/analysis/types"
	"tfls/schema"
)

// Flavor is the tool that runs a configuration.
type Flavor uint8

// The flavors. AnyFlavor accepts whatever either tool does.
const (
	AnyFlavor Flavor = iota
	Terraform
	OpenTofu
)

// Releases returns all the releases of the flavor's tools.
func (f Flavor) Releases() release.Set {
	return [...]release.Set{AnyFlavor: release.All, Terraform: release.OnlyTerraform, OpenTofu: release.OnlyOpenTofu}[f]
}

// Accepts reports whether a construct that belongs to the flavor only may be used.
//
// Deprecated: Whether a construct may be used depends on the release too.
func (f Flavor) Accepts(only Flavor) bool {
	return f == AnyFlavor || only == AnyFlavor || f == only
}

func (f Flavor) String() string {
	return [...]string{"Terraform or OpenTofu", "Terraform", "OpenTofu"}[f]
}

// Use is how Terraform reads an argument.
type Use uint8

// The uses.
const (
	Value       Use = iota // any expression
	Constant               // no references or calls
	Early                  // evaluated before providers start: constant, or from variables and locals
	Setting                // of a backend: Constant in Terraform, Early in OpenTofu
	Repetition             // count, for_each or enabled
	Condition              // a bool that must hold
	TypeExpr               // a type constraint
	Keyword                // one of Arg.Keywords
	Keywords               // a list of Arg.Keywords
	Iterator               // a new name
	DependsOn              // a list of whole objects
	References             // a list of references
	OwnPaths               // a list of the block's own attributes, or `all`
	ProviderRef            // a provider's local name, with any alias
	ProviderMap            // an object of ProviderRef keys and values
	Address                // an object that need not be declared
	Requirement            // an entry of required_providers
	Opaque                 // never looked at
	Failures               // a list of objects that have conditions
)

// Arg describes an argument.
type Arg struct {
	Type     *types.Type // the constraint that its value is converted to
	Use      Use
	Keywords []string
	Doc      string
	Releases release.Set // those that have it
	// Choices, if set, are all the strings that a Value may be.
	Choices []string
	// KeywordReleases holds the releases that have each keyword which came later than the argument.
	KeywordReleases map[string]release.Set
	// Evaluated, if set, holds the releases in which a Constant argument may be any expression.
	Evaluated *release.Set
	// Deprecated is why it should not be used, or "".
	Deprecated string

	Required, ReadOnly, Sensitive bool
	Nullable                      bool // null is a value even though it is required
	TakesEphemeral                bool
	Quotable                      bool // its keyword may stand in quotes, as in Terraform 0.11
}

// in returns a copy of the argument that only some releases have.
func (a Arg) in(releases release.Set) *Arg {
	a.Releases = releases
	return &a
}

// Block describes a type of block.
type Block struct {
	Labels   []string // what each label is
	Declares Kind     // set for a block that is a declaration
	Body     *Body
	Min, Max int // zero means no limit
	Doc      string
	Releases release.Set // those that have it
	// Variants holds the rest of the body for each first label, as for provisioners.
	Variants map[string]*Body
	// Provided means that a provider's Section defines the rest of the body.
	Provided bool
	Section  schema.Kind
	// Wrap, if set, gives the whole body of a block whose provider defines only the content of its config block.
	Wrap func(config *Body) *Body

	Deprecated bool
	// OptionalLabel means that its one label may be left out.
	OptionalLabel bool
	// IsArgument marks the block form of an argument that holds a list of objects. JSON lacks it.
	IsArgument bool
	Self       bool // `self` is in scope
	Ephemeral  bool // its values are never stored, so they may be ephemeral
}

// in returns a copy of the block type that only some releases have.
func (b Block) in(releases release.Set) *Block {
	b.Releases = releases
	return &b
}

// Body describes the content of a block or file.
type Body struct {
	Args   map[string]*Arg
	Blocks map[string]*Block
	// Rest, if set, describes every argument that Args lacks.
	Rest *Arg
	// Open means that nested blocks other than those listed may appear too.
	Open bool
	// Dynamic means that `dynamic` may generate the nested blocks.
	Dynamic bool
	// Lenient means that required arguments may be supplied from elsewhere.
	Lenient bool
	// Source is the provider schema that it is based on, or nil.
	Source *Source
	// Base holds the part that a provider, a label or a called module defines.
	Base *Body

	summary  atomic.Pointer[summary]
	argNames atomic.Pointer[[]string]
}

// With returns the body extended by a base.
func (b *Body) With(base *Body) *Body {
	extended := &Body{
		Args: b.Args, Blocks: b.Blocks, Lenient: b.Lenient,
		Base: base, Rest: base.Rest, Open: base.Open, Dynamic: base.Dynamic, Source: base.Source,
	}
	extended.summary.Store(b.summarize())
	return extended
}

// summary spares each block a walk over all that it could hold.
type summary struct{ required, limited []string }

func (b *Body) summarize() *summary {
	if s := b.summary.Load(); s != nil {
		return s
	}
	s := &summary{}
	for name, arg := range b.Args {
		if arg.Required {
			s.required = append(s.required, name)
		}
	}
	for name, block := range b.Blocks {
		if block.Min > 0 || block.Max > 0 {
			s.limited = append(s.limited, name)
		}
	}
	slices.Sort(s.required)
	slices.Sort(s.limited)
	b.summary.Store(s)
	return s
}

// Required returns the sorted names of the required arguments, leaving out those of Base.
func (b *Body) Required() []string { return b.summarize().required }

// Limited returns the sorted names of the block types with a minimum or maximum, leaving out those of Base.
func (b *Body) Limited() []string { return b.summarize().limited }

// Arg returns the argument with the name and the body that defines it, or nil. It ignores Rest.
func (b *Body) Arg(name string) (*Arg, *Body) {
	for ; b != nil; b = b.Base {
		if arg := b.Args[name]; arg != nil {
			return arg, b
		}
	}
	return nil, nil
}

// Block returns the block type with the name and the body that defines it, or nil.
func (b *Body) Block(name string) (*Block, *Body) {
	for ; b != nil; b = b.Base {
		if block := b.Blocks[name]; block != nil {
			return block, b
		}
	}
	return nil, nil
}

// ArgNames returns the sorted names of the arguments that can be set.
func (b *Body) ArgNames() []string {
	names := b.argNames.Load()
	if names == nil {
		names = new(b.listArgs())
		b.argNames.Store(names)
	}
	return slices.Clone(*names)
}

func (b *Body) listArgs() (names []string) {
	for ; b != nil; b = b.Base {
		for name, arg := range b.Args {
			if !arg.ReadOnly {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// BlockNames returns the sorted names of the nested block types.
func (b *Body) BlockNames() (names []string) {
	for ; b != nil; b = b.Base {
		names = slices.AppendSeq(names, maps.Keys(b.Blocks))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Unknown is the body of a block whose schema is not known.
var Unknown = &Body{Rest: &Arg{Type: types.Any, TakesEphemeral: true}, Open: true, Dynamic: true}

// Dynamic describes a `dynamic` block that generates blocks with the given content.
func Dynamic(content *Body) *Body {
	return &Body{Args: dynamicArgs, Blocks: map[string]*Block{
		"content": {Body: content, Min: 1, Max: 1, Doc: "The body of each generated block."},
	}}
}

var dynamicArgs = map[string]*Arg{
	"for_each": {Type: types.Any, Use: Repetition, Required: true, Doc: "A collection with one element for each block to generate."},
	"iterator": {Type: types.Any, Use: Iterator, Doc: "The name of the current element; by default, the block's label."},
	"labels":   {Type: types.ListOf(types.AnyString), Doc: "The labels of each generated block."},
}
