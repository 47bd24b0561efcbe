// Package schema supplies provider schemas: the built-in packs, the cache of
// synced ones, files given by the user, and the choice among them.
package schema

import "github.com/zclconf/go-cty/cty"

// Kind is a section of a provider's schema.
type Kind uint8

// The sections. Config holds one block, whose name is "".
const (
	Config Kind = iota
	Resource
	DataSource
	Ephemeral
	Action
	Identity     // of a resource type, for import blocks
	ListResource // for the list blocks of queries
)

// Block says what a body may hold. Blocks are immutable, and equal ones within a
// resource type share one pointer, so walk them with a memo: some unfold to millions.
type Block struct {
	Attributes  map[string]*Attribute
	Blocks      map[string]*Nested
	Description string
	Deprecated  bool
}

// Attribute is an argument or a computed value. It has either Type or Nested.
type Attribute struct {
	Type        cty.Type
	Nested      *Nested // its Block holds attributes only
	Description string

	Required, Optional, Computed     bool
	Sensitive, WriteOnly, Deprecated bool
}

// Nesting is how repeated blocks or nested attributes are collected.
type Nesting uint8

// The nesting modes of the provider protocol.
const (
	Single Nesting = iota
	Group
	List
	Set
	Map
)

// Nested is a nested block type, or the shape of a nested attribute.
type Nested struct {
	Block              *Block
	Nesting            Nesting
	MinItems, MaxItems int // zero means no limit
}

// Function is the signature of a provider-defined function.
type Function struct {
	Parameters  []Parameter
	Variadic    *Parameter
	Returns     cty.Type
	Description string
}

// Parameter is one parameter of a Function.
type Parameter struct {
	Name     string
	Type     cty.Type
	Nullable bool
}
