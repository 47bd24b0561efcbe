// Package cursor says what stands at a cursor and which names may be written there.
//
// It puts a placeholder identifier at the cursor, so that half-typed code parses,
// and reads what the checker recorded around it. It neither filters nor ranks.
package cursor

import (
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Place is the kind of thing that is being written.
type Place uint8

// The places.
const (
	Nowhere    Place = iota // a comment, plain text, or a name that the user makes up
	Value                   // the start of an expression, or the name in a reference
	Member                  // an attribute of a value, after its dot
	Bare                    // a word that is not evaluated: a keyword, a type or an address
	Item                    // an argument or nested block
	ObjectKey               // a key of an object literal
	Label                   // a label of a block
	Text                    // the content of a string that names something
	ModulePath              // the last folder in the source of a module call
)

// Cursor is what stands at an offset. Its spans are in the file's real text.
type Cursor struct {
	Place Place
	// Word is the word at the cursor, which may be empty.
	Word   syntax.Span
	Offers []Offer
	// Expected is the constraint on the value being written, or nil.
	Expected *types.Type
	// Around holds the names of the keys, arguments and blocks around the cursor, innermost first.
	Around  []string
	Dialect syntax.Dialect
	// Open and Close must surround an expression here, as in JSON outside an interpolation.
	Open, Close string
	// Source is the value that a Member is read from.
	Source *types.Type
	// Counted and Keyed mean that count.index and each.key are in scope.
	Counted, Keyed bool
	// Header is set at a Label of a block that has nothing in it yet.
	Header *Header
	// Manual, if set, returns the Markdown that a provider's manual has on an offer, or "". It reads the disk.
	Manual func(*Offer) string
}

// Header is what has been written of a block after the label at the cursor.
type Header struct {
	Labels  []string
	HasBody bool
}

// Kind is what an offer names.
type Kind uint8

// The kinds of offer.
const (
	Keyword Kind = iota
	Constant
	Variable // also a local value, or a name that a loop or template binds
	Resource // also a data source, ephemeral resource or action
	Module
	Provider
	Attribute
	ElementAttribute // of each element of the cursor's Source, not of the Source itself
	Key              // of a map, in brackets
	Function
	TypeName
	Argument
	Block
	ResourceType
	Folder
)

// Offer is one name that may be written. It never holds a value.
type Offer struct {
	Name string
	Kind Kind
	// Type is that of a value, the constraint of an argument, or a function's result. It may be nil.
	Type *types.Type
	// Detail is shown in place of the type: a signature, or what the name is.
	Detail string
	Doc    string
	// Example is a value for a new argument: the content of a string, or a bare word if there is no Type.
	Example string
	// Labels names the labels that a block still needs after this word.
	Labels []string
	// Parameters is, for a function or type constructor, what surrounds its arguments, such as "()".
	Parameters string
	// Needs, if set, lists what a new block or call must hold. It may decode a schema or read a folder.
	Needs func() []Offer
	// Describe, if set, gives Doc and Deprecated, at the cost of decoding a schema.
	Describe func() (doc string, deprecated bool)

	// Preference is from 0 to 1 for an id, ARN or name of a kind that the place takes, and highest for the usual kind.
	Preference float64

	Required, Deprecated bool
	// Bracketed marks a single value where a list is needed, which is written in brackets.
	Bracketed bool
	// Repeated marks a resource or module with count or for_each.
	Repeated bool
	// Listed marks an argument that takes a list which is written out, such as depends_on.
	Listed bool
	// Guess marks an attribute that the value's type does not promise.
	Guess bool
	// Meta marks Terraform's own arguments and blocks among a provider's or module's, and its own values.
	Meta bool
	// Near marks what a construct around the cursor binds or usually holds, and Remote what the module does not use yet.
	Near, Remote bool
}
