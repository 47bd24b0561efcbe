// Package record turns the schema of one resource type or function into the
// compact binary record that a pack stores. Package schema decodes it.
//
// Numbers are unsigned varints, a string is its length and its bytes, and a list
// is its length and its items. Types and blocks stand in tables, each distinct one
// once, and refer only to earlier rows: reading needs no recursion and finds no cycle.
//
//	block record     list of type, list of block; the last block is the root
//	function record  list of type, description, result type, list of parameter, list of variadic parameter
//	type             List, Set or Map, and element | Tuple, list of element | Object, list of (name, type, flags)
//	block            flags, description, list of attribute, list of (name, nested)
//	attribute        name, flags, description, then nested if flagged HasNested, or else type
//	nested           block, nesting mode, min items, max items
//	parameter        name, type, flags
//
// Every constant here is stored. Changing one needs a new pack.Format.
package record

// The sections of a pack. All but Functions have the value of their schema.Kind.
const (
	Config byte = iota
	Resources
	DataSources
	Ephemerals
	Actions
	Identities
	ListResources

	Functions byte = 0x40
	// Probed holds one record, named "", in each release whose rules were learnt.
	Probed byte = 0x41
)

// The side sections, which say more about a type. Add one to the type's own section.
// A reader passes over those that it does not know, so a new one needs no new pack.Format.
const (
	Messages     byte = 0x10 // Notes: why a part is deprecated, in the provider's words
	Replacements byte = 0x18 // Notes: the name that replaces a deprecated part
	Rules        byte = 0x20 // as package rule encodes them
)

// The rows with which every type table implicitly starts.
const (
	String = iota
	Number
	Bool
	Dynamic
	Predeclared // how many there are
)

// The constructors of the other types.
const (
	List = iota
	Set
	Map
	Tuple
	Object
)

// Flags of attributes, blocks and parameters.
const (
	Required = 1 << iota
	Optional
	Computed
	Sensitive
	WriteOnly
	Deprecated
	HasNested
	Nullable
)

// Prose says whether a record keeps the provider's descriptions.
type Prose bool

// The two choices.
const (
	WithProse Prose = true
	FactsOnly Prose = false
)
