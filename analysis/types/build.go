package types

import (
	"hash/maphash"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/limit"
)

var seed = maphash.MakeSeed()

// The types that have no parts.
var (
	Any        = UnknownBecause(Untyped)
	AnyString  = seal(Type{kind: String})
	AnyNumber  = seal(Type{kind: Number})
	AnyBool    = seal(Type{kind: Bool})
	NullValue  = seal(Type{kind: Null, flags: isNull})
	trueValue  = seal(Type{kind: Bool, flags: constant | notNull, value: cty.True})
	falseValue = seal(Type{kind: Bool, flags: constant | notNull, value: cty.False})
	unknowns   = makeUnknowns()
)

func makeUnknowns() (all [TooLarge + 1]*Type) {
	for reason := range all {
		all[reason] = &Type{reason: Reason(reason), vague: true, size: 1, hash: mix(1, uint64(reason)), shape: 1}
	}
	return all
}

// UnknownBecause returns the unknown type. As a constraint it is `any`.
func UnknownBecause(reason Reason) *Type { return unknowns[reason] }

// BoolValue returns a constant bool.
func BoolValue(value bool) *Type {
	if value {
		return trueValue
	}
	return falseValue
}

// StringValue returns a constant string.
func StringValue(value string) *Type { return primitive(cty.StringVal(value)) }

// IntValue returns a constant whole number.
func IntValue(value int) *Type {
	if value >= 0 && value < len(smallCounts) {
		return smallCounts.get(value, func() cty.Value { return cty.NumberIntVal(int64(value)) })
	}
	return primitive(cty.NumberIntVal(int64(value)))
}

// numbers shares the types of the commonest constants, each made on first use.
type numbers [64]atomic.Pointer[Type]

// A literal has more precision than a count, which shows in a quotient.
var smallCounts, smallLiterals numbers

const literalPrecision = 512

func (n *numbers) get(i int, value func() cty.Value) *Type {
	t := n[i].Load()
	if t == nil {
		t = seal(Type{kind: Number, flags: constant | notNull, value: value()})
		n[i].Store(t)
	}
	return t
}

// primitive keeps a value only while it is cheap to print and to copy.
func primitive(value cty.Value) *Type {
	switch value.Type() {
	case cty.Bool:
		return BoolValue(isTrue(value))
	case cty.Number:
		number := value.AsBigFloat()
		if i, accuracy := number.Int64(); accuracy == big.Exact && number.IsInt() && !number.Signbit() && i < int64(len(smallLiterals)) &&
			number.Prec() == literalPrecision {
			return smallLiterals.get(int(i), func() cty.Value { return value })
		}
		if exponent := number.MantExp(nil); number.IsInf() || max(exponent, -exponent) > limit.ConstantExponent {
			return AnyNumber.NotNull()
		}
		return seal(Type{kind: Number, flags: constant | notNull, value: value})
	}
	if len(value.AsString()) > limit.ConstantBytes {
		return AnyString.NotNull()
	}
	return seal(Type{kind: String, flags: constant | notNull, value: value})
}

// isTrue is value.True for a known bool, without cty's general comparison.
func isTrue(value cty.Value) bool { return value == cty.True }

// ListOf returns list(elem).
func ListOf(elem *Type) *Type { return CollectionOf(List, elem) }

// SetOf returns set(elem).
func SetOf(elem *Type) *Type { return CollectionOf(Set, elem) }

// MapOf returns map(elem).
func MapOf(elem *Type) *Type { return CollectionOf(Map, elem) }

// CollectionOf returns a List, Set, Map, Seq or Dict with unknown members.
// A nil elem means that there can be none.
func CollectionOf(kind Kind, elem *Type) *Type {
	switch {
	case elem != nil:
		return seal(Type{kind: kind, elem: elem})
	case kind == Seq:
		return TupleOf()
	case kind == Dict:
		return ObjectOf()
	}
	return seal(Type{kind: kind, elem: unknowns[Dynamic], flags: listed})
}

// TupleOf returns a tuple value. It keeps the slice.
func TupleOf(items ...*Type) *Type {
	return seal(Type{kind: Tuple, items: items, flags: listed | notNull})
}

// ObjectOf returns an object value. Of fields with one name the last wins. It keeps the slice.
func ObjectOf(fields ...Field) *Type {
	return seal(Type{kind: Object, fields: sortFields(fields), flags: listed | notNull})
}

// WithItems returns a List, Set or Seq whose elements are all known. A set's must be distinct.
func (t *Type) WithItems(items []*Type) *Type {
	if t.kind == Unknown {
		return t
	}
	next := *t
	next.items, next.flags = items, t.flags&^isNull|listed|notNull
	return seal(next)
}

// WithFields returns a Map or Dict with known entries. With all set, it has no others.
func (t *Type) WithFields(fields []Field, all bool) *Type {
	if t.kind == Unknown {
		return t
	}
	next := *t
	next.fields, next.flags = sortFields(fields), t.flags&^(isNull|listed)|notNull
	if all {
		next.flags |= listed
	}
	return seal(next)
}

func sortFields(fields []Field) []Field {
	if len(fields) < 2 {
		return fields
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	kept := fields[:0]
	for i, field := range fields {
		if i+1 == len(fields) || fields[i+1].Name != field.Name {
			kept = append(kept, field)
		}
	}
	return kept
}

// Mark adds marks to the value as a whole.
func (t *Type) Mark(marks Marks) *Type { return t.with(t.flags, t.marks|marks) }

// Unmark removes marks from the value as a whole, leaving those on its parts.
func (t *Type) Unmark(marks Marks) *Type {
	if t.kind != Union {
		return t.with(t.flags, t.marks&^marks)
	}
	next := t.mapParts(func(choice *Type) *Type { return choice.Unmark(marks) })
	next.marks &^= marks
	return seal(next)
}

// UnmarkDeep removes marks from the value and all its parts.
func (t *Type) UnmarkDeep(marks Marks) *Type {
	if t.held&marks == 0 {
		return t
	}
	next := t.mapParts(func(part *Type) *Type { return part.UnmarkDeep(marks) })
	next.marks &^= marks
	return seal(next)
}

// NotNull returns the type of the same value, known not to be null.
func (t *Type) NotNull() *Type {
	if t.IsNull() {
		return t
	}
	return t.with(t.flags|notNull, t.marks)
}

// Nullable returns the type of a value that is either this one or null.
func (t *Type) Nullable() *Type {
	if t.flags&constant != 0 {
		return t.Widen().Nullable()
	}
	return t.with(t.flags&^(notNull|neverNumber|neverBool), t.marks)
}

// AsNull returns the null of this type.
func (t *Type) AsNull() *Type {
	if t.kind == Unknown || t.kind == Union {
		return NullValue.Mark(t.marks)
	}
	wide := t.Widen()
	return wide.with(wide.flags&^notNull|isNull, t.marks)
}

// Sparse hides the marks of a collection's elements from DeepMarks, for one that is often empty.
func (t *Type) Sparse() *Type { return t.with(t.flags|sparse, t.marks) }

// WithLabel names an object type. A type from a schema counts as one part towards the size limit.
func (t *Type) WithLabel(label *Label) *Type {
	next := *t
	next.label = label
	if t.label != nil || label == nil || label.Schema != "" || t.kind == Unknown {
		return seal(next)
	}
	// The label is the last part of the hash but for the state, so a module's many outputs need not be read again.
	next.hash = mix(t.hash^t.stateHash(), maphash.Comparable(seed, *label)) ^ t.stateHash()
	return &next
}

// Widen forgets constants, and the members of lists, sets and maps, at every depth.
func (t *Type) Widen() *Type {
	if t.label != nil && !t.IsNull() || t.kind == Unknown || t.kind == Null {
		return t
	}
	next := *t
	if t.elem != nil && t.kind != Dict {
		next.items, next.fields = nil, nil
		next.flags &^= listed
	}
	if t.label == nil {
		next = next.mapParts((*Type).Widen)
	}
	next.flags &^= constant | isNull | notNull | neverNumber | neverBool | templated
	next.value = cty.NilVal
	return seal(next)
}

func (t *Type) with(flags flags, marks Marks) *Type {
	if flags == t.flags && marks == t.marks {
		return t
	}
	next := *t
	next.flags, next.marks = flags, marks
	if (flags^t.flags)&(sparse|isNull) != 0 || t.marks&^marks != 0 {
		return seal(next)
	}
	// The hash ends with an exclusive-or of these, so a large type need not be read again.
	next.hash ^= t.stateHash() ^ next.stateHash()
	next.deep, next.held = next.deep|marks, next.held|marks
	return &next
}

func (t *Type) mapParts(change func(*Type) *Type) Type {
	next := *t
	if t.elem != nil {
		next.elem = change(t.elem)
	}
	next.items, next.fields = slices.Clone(t.items), slices.Clone(t.fields)
	for i, item := range next.items {
		// Equal neighbours stay shared, or a type that was doubled again and again would be copied in full.
		if i > 0 && item.hash == t.items[i-1].hash {
			next.items[i] = next.items[i-1]
		} else {
			next.items[i] = change(item)
		}
	}
	for i := range next.fields {
		if i > 0 && t.fields[i].Type.hash == t.fields[i-1].Type.hash {
			next.fields[i].Type = next.fields[i-1].Type
		} else {
			next.fields[i].Type = change(t.fields[i].Type)
		}
	}
	return next
}

func (t *Type) stateHash() uint64 {
	if t.flags == 0 && t.marks == 0 {
		return 0
	}
	// The complement keeps this from cancelling the hash of a kind, which is mixed from small numbers too.
	return mix(^uint64(t.flags), uint64(t.marks))
}

// seal works out a type's hashes and size. A type that has grown past the limits becomes unknown.
func seal(t Type) *Type {
	t.joined, t.optional = nil, false
	t.shape = uint64(t.kind) + 1
	t.hash = mix(t.shape, uint64(t.reason))
	size, depth, deep := 1, 0, Marks(0)
	t.vague, t.held = t.kind == Unknown || t.kind == Null || t.kind == Seq || t.kind == Dict || t.kind == Union, t.marks
	add := func(part *Type, inShape bool) {
		t.vague, t.held = t.vague || inShape && part.vague, t.held|part.held
		t.optional = t.optional || part.optional
		t.hash = mix(t.hash, part.hash)
		if inShape {
			t.shape = mix(t.shape, part.shape)
		}
		size, depth, deep = size+int(part.size), max(depth, int(part.depth)+1), deep|part.deep
	}
	if t.elem != nil {
		add(t.elem, true)
		if t.flags&listed != 0 {
			deep = 0
		}
	}
	for _, item := range t.items {
		add(item, t.elem == nil)
	}
	var owner *Owner // most fields have that of the one before
	var ownerHash uint64
	for i := range t.fields {
		field := &t.fields[i]
		if field.Site.Owner != nil && field.Site.Owner != owner {
			owner, ownerHash = field.Site.Owner, maphash.Comparable(seed, *field.Site.Owner)
		}
		t.optional = t.optional || field.Optional || field.Default != nil
		name := maphash.String(seed, field.Name)
		if field.Optional {
			name++
			t.vague = t.vague || t.kind != Map
		}
		t.hash = mix(mix(t.hash, name), field.originHash(ownerHash))
		if t.kind != Map {
			t.shape = mix(t.shape, name)
		}
		add(field.Type, t.kind != Map)
	}
	if t.flags&constant != 0 {
		t.hash = mix(t.hash, valueHash(t.value))
	}
	if t.identity != (identity{}) {
		t.hash = mix(t.hash, maphash.Comparable(seed, t.identity))
	}
	if t.label != nil {
		t.hash = mix(t.hash, maphash.Comparable(seed, *t.label))
		if t.label.Schema != "" {
			size, depth = 1, 0
		}
	}
	if t.flags&(sparse|isNull) != 0 || t.kind == Union {
		deep = 0
	}
	if size > limit.TypeParts || depth > limit.TypeDepth {
		return unknowns[TooLarge].Mark(t.marks)
	}
	if size > manyMembers && len(t.items)+len(t.fields) > 1 {
		t.joined = new(atomic.Pointer[Type])
	}
	t.size, t.depth, t.deep = int32(size), uint8(depth), deep|t.marks|t.held&doubts
	t.hash ^= t.stateHash()
	return &t
}

func (f *Field) originHash(owner uint64) (hash uint64) {
	if f.Site.Owner != nil {
		hash = mix(owner, uint64(f.Site.Span.Start))
	}
	if f.About != nil {
		hash = mix(hash, maphash.Comparable(seed, *f.About))
	}
	if f.Default != nil {
		hash = mix(hash, f.Default.hash)
	}
	return hash
}

func valueHash(value cty.Value) uint64 {
	switch value.Type() {
	case cty.String:
		return maphash.String(seed, value.AsString())
	case cty.Number:
		number := value.AsBigFloat()
		if near, accuracy := number.Float64(); accuracy == 0 {
			return math.Float64bits(near)
		}
		return maphash.String(seed, number.Text('p', 0))
	}
	if isTrue(value) {
		return 1
	}
	return 0
}

func mix(a, b uint64) uint64 {
	x := (a*0x9e3779b97f4a7c15 + 0x632be59bd9b4e019) ^ b
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
