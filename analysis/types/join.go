package types

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/limit"
)

// manyMembers is the size past which a collection is worth more care than a plain loop.
const manyMembers = 32

// Join describes a value that is any one of the given ones, converting nothing.
// Nil stands for no value at all, and is the result when there is no other.
func Join(all ...*Type) (joined *Type) {
	// Objects whose keys differ make an ever larger one, which joining them in turn would copy each time.
	if len(all) > manyMembers {
		return Join(Join(all[:len(all)/2]...), Join(all[len(all)/2:]...))
	}
	for _, t := range all {
		steps := budget(limit.TypeSteps)
		joined = join(joined, t, &steps)
	}
	return joined
}

func join(a, b *Type, steps *budget) *Type {
	switch {
	case a == nil:
		return b
	case b == nil || a.hash == b.hash:
		return a
	case !steps.spend():
		return unknowns[TooLarge]
	}
	marks := a.marks&b.marks | (a.marks|b.marks)&doubts
	var joined *Type
	switch {
	case a.kind == Unknown:
		joined = unknowns[a.reason]
	case b.kind == Unknown:
		joined = unknowns[b.reason]
	case a.IsNull() && b.IsNull() && a.shape != b.shape:
		joined, marks = NullValue, marks|Loose
	case a.kind == Null:
		joined = b.Nullable()
	case b.kind == Null:
		joined = a.Nullable()
	case a.IsNull() && !b.IsNull():
		joined = b.Nullable()
	case b.IsNull() && !a.IsNull():
		joined = a.Nullable()
	case a.kind == Union || family(a.kind) != family(b.kind):
		joined = union(a, b, steps)
	default:
		joined = joinAlike(a, b, steps)
	}
	return joined.with(joined.flags, marks).Beside(a).Beside(b)
}

// family groups the kinds that are one kind to Terraform.
func family(kind Kind) Kind {
	switch kind {
	case Seq:
		return Tuple
	case Dict:
		return Object
	}
	return kind
}

// union keeps one choice for each family, which bounds its size.
func union(a, b *Type, steps *budget) *Type {
	choices := a.Choices()
	for _, choice := range b.Choices() {
		i := slices.IndexFunc(choices, func(c *Type) bool { return family(c.kind) == family(choice.kind) })
		if i < 0 {
			choices = append(choices, choice)
			continue
		}
		choices[i] = join(choices[i], choice, steps)
		if choices[i].kind == Unknown {
			return choices[i]
		}
	}
	slices.SortFunc(choices, func(x, y *Type) int { return int(x.kind) - int(y.kind) })
	return seal(Type{kind: Union, items: choices, flags: a.flags & b.flags & (notNull | isNull)})
}

func joinAlike(a, b *Type, steps *budget) *Type {
	next := Type{kind: a.kind, flags: a.flags&b.flags&(notNull|isNull|templated) | (a.flags|b.flags)&sparse}
	switch {
	case a.label != nil && a.label == b.label && a.shape == b.shape && a.label.Schema != "":
		return a.with(a.flags&b.flags, a.marks)
	case a.kind.IsPrimitive():
		if a.flags&b.flags&constant != 0 && a.value.RawEquals(b.value) {
			next.value, next.flags = a.value, next.flags|constant
		} else if a.kind == String {
			next.flags |= a.neverFlags() & b.neverFlags()
			next.identity = joinIdentities(a.identity, b.identity)
		}
	case a.kind.IsSequence():
		joinSequences(&next, a, b, steps)
	default:
		joinMappings(&next, a, b, steps)
	}
	if a.label != nil && b.label != nil && *a.label == *b.label && a.shape == b.shape {
		next.label = a.label
	}
	// Joining the members of a collection seldom changes the result after the first two.
	if a.kind.IsPrimitive() && next.flags == a.flags && next.identity == a.identity && next.label == a.label {
		return a
	}
	return seal(next)
}

func (t *Type) neverFlags() (never flags) {
	if t.flags&constant == 0 {
		return t.flags & (neverNumber | neverBool)
	}
	text := t.value.AsString()
	if !isNumber(text) {
		never |= neverNumber
	}
	if _, ok := parseBool(text); !ok {
		never |= neverBool
	}
	return never
}

func joinSequences(next, a, b *Type, steps *budget) {
	if a.flags&b.flags&listed != 0 && len(a.items) == len(b.items) && (a.kind != Set || len(a.items) == 0) {
		next.flags |= listed
		next.items = make([]*Type, len(a.items))
		for i := range a.items {
			next.items[i] = join(a.items[i], b.items[i], steps)
		}
		if a.kind == Tuple && b.kind == Tuple {
			return
		}
	}
	if family(a.kind) == Tuple {
		next.kind = Seq
	}
	next.elem = joinElems(a, b, a.Elem(), b.Elem(), steps)
}

// joinElems joins the elements of two collections. An empty one such as tomap({}) has none to be unsure of.
func joinElems(a, b, elemA, elemB *Type, steps *budget) *Type {
	isVacant := func(collection, elem *Type) bool {
		length, known := collection.Length()
		return known && length == 0 && elem.kind == Unknown
	}
	switch {
	case elemA == nil || elemB == nil:
	case isVacant(a, elemA):
		return elemB.Mark(Loose)
	case isVacant(b, elemB):
		return elemA.Mark(Loose)
	}
	return join(elemA, elemB, steps)
}

func joinMappings(next, a, b *Type, steps *budget) {
	next.flags |= a.flags & b.flags & listed
	next.elem = joinElems(a, b, a.elem, b.elem, steps)
	if next.elem != nil && a.kind != Map {
		next.kind = Dict
	}
	next.fields = slices.Grow(next.fields, max(len(a.fields), len(b.fields)))
	// Both lists are sorted by name.
	for inA, inB := a.fields, b.fields; len(inA)+len(inB) > 0; {
		var field Field
		switch {
		case len(inB) == 0 || len(inA) > 0 && inA[0].Name < inB[0].Name:
			field, inA = inA[0], inA[1:]
			field.Optional, field.Type = true, join(field.Type, b.Rest(), steps)
		case len(inA) == 0 || inA[0].Name != inB[0].Name:
			field, inB = inB[0], inB[1:]
			field.Optional, field.Type = true, join(field.Type, a.Rest(), steps)
		default:
			field = inA[0]
			field.Optional, field.Type = field.Optional || inB[0].Optional, join(field.Type, inB[0].Type, steps)
			field.About = cmp.Or(field.About, inB[0].About)
			inA, inB = inA[1:], inB[1:]
		}
		next.fields = append(next.fields, field)
	}
}

// isNumber reports whether parseNumber succeeds. Only an exponent can be out of range, so other numbers are not read.
func isNumber(text string) bool {
	if strings.ContainsAny(text, "eEpP") {
		_, ok := parseNumber(text)
		return ok
	}
	return numberAutomaton.run(1, text).accepted(numberAutomaton)
}

func parseNumber(text string) (cty.Value, bool) {
	if !numberAutomaton.run(1, text).accepted(numberAutomaton) {
		return cty.NilVal, false
	}
	if len(text) > limit.ConstantDigits {
		return cty.UnknownVal(cty.Number), true
	}
	value, err := cty.ParseNumberVal(text)
	return value, err == nil
}

func parseBool(text string) (value, ok bool) {
	value = text == "true" || text == "1"
	return value, value || text == "false" || text == "0"
}
