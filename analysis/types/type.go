// Package types says what is known about a value before the configuration runs:
// its Terraform type, any constant parts, and its marks.
//
// Types are immutable. Every operation reports a fault only when it is provable,
// and answers unknown when it cannot tell.
package types

import (
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/syntax"
)

// Kind is the outermost shape of a type.
type Kind uint8

// The kinds. The last three say what Terraform's own types cannot.
const (
	Unknown Kind = iota
	Null         // the untyped null
	String
	Number
	Bool
	List
	Set
	Map
	Tuple
	Object
	Seq   // a tuple whose elements share a description and whose length may be unknown
	Dict  // an object whose attributes share a description and whose names may be unknown
	Union // one of several kinds
)

// Marks travel with a value through the expressions that use it.
type Marks uint8

// The marks. A mark is set only where it is certain.
const (
	Sensitive Marks = 1 << iota
	Ephemeral
	AfterApply // known only once a resource has been created
	Loose      // Terraform may have converted it while unifying, so its exact type is open
	Inexact    // read from a schema that may lack names of the module's release
	Outdated   // as Inexact, and the major version differs, so its types may too
	Private    // may be made from a secret, so it is never shown; unlike Sensitive, it proves no fault
)

// A mark that doubts a type holds if any possible value has it; any other, only if all do.
const doubts = Loose | Inexact | Outdated

// Reason says why a type is unknown.
type Reason uint8

// The reasons.
const (
	Untyped      Reason = iota // declared `any`, or not declared at all
	Dynamic                    // depends on a value, as jsondecode's result does
	NoSchema                   // the provider has no schema
	NotInstalled               // the module's source is not at hand
	Failed                     // the expression has a fault
	TooLarge                   // beyond a limit
)

func (r Reason) String() string {
	return [...]string{"untyped", "dynamic", "no-schema", "not-installed", "failed", "too-large"}[r]
}

type flags uint8

const (
	isNull      flags = 1 << iota
	notNull           // certainly not null
	constant          // a primitive whose value is set
	listed            // items or fields name every member
	neverNumber       // a string that cannot hold a number
	neverBool
	templated // a string made by text around an interpolation
	sparse    // a collection so often empty that marks on its elements are not certain
)

// Type describes a value, or a constraint that values are converted to.
type Type struct {
	kind   Kind
	flags  flags
	marks  Marks
	deep   Marks // marks here or on any part that is certain to be there
	held   Marks // marks here or on any part at all
	reason Reason
	depth  uint8
	vague  bool // some part does not name one Terraform type
	// optional means that some field, at any depth, is optional or has a default.
	optional bool
	size     int32
	hash     uint64 // of everything
	shape    uint64 // of the type alone, without constants, marks and origins
	elem     *Type
	items    []*Type // a tuple's or listed sequence's elements, or a union's choices
	fields   []Field // sorted by name
	value    cty.Value
	label    *Label

	identity identity // of a string
	// joined remembers Elem for a type with many parts, each read of which would otherwise join them all.
	joined *atomic.Pointer[Type]
}

// Field is an attribute of an object, or a known entry of a map.
type Field struct {
	Name string
	Type *Type
	// Optional, in a constraint, means that it may be left out. In a value
	// it means that it is absent from some of the shapes the value may have.
	Optional bool
	Default  *Type
	About    *About
	Site     Site

	typed bool // its name comes from a Terraform type
}

// About is what a schema or declaration says of a field.
type About struct {
	Description string
	Deprecated  bool

	Required, Optional, Computed, WriteOnly bool
}

// Site is where a field's name was written. The span is relative to the start
// of its owner, so that it stays true while text elsewhere changes.
type Site struct {
	Owner *Owner // nil for fields that come from a schema
	Span  syntax.Span
}

// Owner names a declaration by its file and its address, such as `var.size`.
type Owner struct{ Path, Address string }

// Label names an object type that was declared rather than inferred.
type Label struct {
	Name   string // shown in place of the attributes, such as `aws_vpc`; may be empty
	Schema string // a sentence that names the schema it is based on; may be empty
	Source any    // the checker's own pointer to the place in that schema; may be nil
}

// Kind returns the outermost shape.
func (t *Type) Kind() Kind { return t.kind }

// Reason says why an unknown type is unknown.
func (t *Type) Reason() Reason { return t.reason }

// Label returns the type's label, or nil.
func (t *Type) Label() *Label { return t.label }

// Marks returns the marks on the value as a whole.
func (t *Type) Marks() Marks { return t.marks }

// DeepMarks returns the marks on the value or any part of it.
func (t *Type) DeepMarks() Marks { return t.deep }

// Hash is equal for types that agree in everything, constants and marks included.
func (t *Type) Hash() uint64 { return t.hash }

// Shape is equal for types that agree once constants, marks and origins are set aside.
func (t *Type) Shape() uint64 { return t.shape }

// IsNull reports whether the value is certainly null.
func (t *Type) IsNull() bool { return t.flags&isNull != 0 }

// IsNotNull reports whether the value is certainly not null.
func (t *Type) IsNotNull() bool { return t.flags&notNull != 0 }

// IsTemplated reports whether text around an interpolation made the value a string.
func (t *Type) IsTemplated() bool { return t.flags&templated != 0 }

// IsExact reports whether all the values that the type describes have one Terraform type.
func (t *Type) IsExact() bool { return !t.vague && t.held&Loose == 0 }

// IsPrimitive reports whether the kind is string, number or bool.
func (k Kind) IsPrimitive() bool { return k == String || k == Number || k == Bool }

// IsSequence reports whether the kind is a list, set or tuple.
func (k Kind) IsSequence() bool { return k == List || k == Set || k == Tuple || k == Seq }

// IsMapping reports whether the kind is a map or object.
func (k Kind) IsMapping() bool { return k == Map || k == Object || k == Dict }

// Choices returns the members of a union, or the type alone.
func (t *Type) Choices() []*Type {
	if t.kind != Union {
		return []*Type{t}
	}
	choices := make([]*Type, len(t.items))
	for i, choice := range t.items {
		if t.IsNotNull() {
			choice = choice.NotNull()
		} else {
			choice = choice.Nullable()
		}
		choices[i] = choice.Mark(t.marks)
	}
	return choices
}

// Items returns the elements of a sequence, if they are all known. Do not change the slice.
func (t *Type) Items() ([]*Type, bool) {
	if !t.kind.IsSequence() || t.flags&listed == 0 {
		return nil, false
	}
	return t.items, true
}

// Fields returns the known fields of a mapping in name order, and whether it
// can have no others. Do not change the slice.
func (t *Type) Fields() (fields []Field, all bool) {
	return t.fields, t.kind.IsMapping() && t.flags&listed != 0
}

// Field returns the known field with the name, or nil.
func (t *Type) Field(name string) *Field {
	// slices.BinarySearchFunc would copy each field that it looks at.
	i, found := sort.Find(len(t.fields), func(i int) int { return strings.Compare(name, t.fields[i].Name) })
	if !found {
		return nil
	}
	return &t.fields[i]
}

// FieldNames returns the names of the known fields in order.
func (t *Type) FieldNames() []string {
	names := make([]string, len(t.fields))
	for i := range t.fields {
		names[i] = t.fields[i].Name
	}
	return names
}

// Length returns the number of members of a collection, if it is known.
func (t *Type) Length() (int, bool) {
	if t.flags&listed == 0 || t.IsNull() {
		return 0, false
	}
	if t.kind.IsSequence() {
		return len(t.items), true
	}
	return len(t.fields), !slices.ContainsFunc(t.fields, func(f Field) bool { return f.Optional })
}

// Elem describes any one member of a sequence or mapping, without the marks of
// the whole. It is nil for an empty tuple or object and for other kinds.
func (t *Type) Elem() *Type {
	if t.elem != nil && t.kind != Dict {
		return t.elem
	}
	if t.joined == nil {
		return t.joinMembers()
	}
	if t.joined.Load() == nil {
		t.joined.Store(t.joinMembers())
	}
	return t.joined.Load()
}

func (t *Type) joinMembers() *Type {
	if t.kind == Tuple {
		return Join(t.items...)
	}
	members := append(make([]*Type, 0, 8), t.elem)
	for i := range t.fields {
		members = append(members, t.fields[i].Type)
	}
	return Join(members...)
}

// Rest describes the members of a map or Dict that Fields does not list. It is nil if there are none.
func (t *Type) Rest() *Type {
	if !t.kind.IsMapping() || t.flags&listed != 0 {
		return nil
	}
	return t.elem
}
