package types

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfls/analysis/internal/limit"
)

// Unify returns the constraint that Terraform converts the results of a conditional,
// or the elements of a collection, to. It is `any` wherever that cannot be told,
// and the answer is false only if there provably is none.
func Unify(all ...*Type) (*Type, bool) {
	steps := budget(limit.TypeSteps)
	return unify(all, &steps)
}

func unify(all []*Type, steps *budget) (*Type, bool) {
	typed := make([]*Type, 0, len(all))
	var primitives, sequences, mappings int
	hasNull, same := false, true
	for _, t := range all {
		switch {
		case t.kind == Unknown:
			return unknowns[t.reason], true
		case t.kind == Union || !steps.spend():
			return unknowns[Dynamic], true
		case t.kind == Null:
			hasNull = true
			continue
		case t.kind.IsPrimitive():
			primitives++
		case t.kind.IsSequence():
			sequences++
		default:
			mappings++
		}
		typed = append(typed, t)
		same = same && t.shape == typed[0].shape
	}
	var unified *Type
	ok := false
	switch n := len(typed); {
	case n == 0:
		return unknowns[Dynamic], true
	case same && typed[0].label != nil:
		return typed[0].UnmarkDeep(secrets | AfterApply).Nullable(), true
	case primitives == n:
		unified, ok = unifyPrimitives(typed)
	case sequences == n:
		unified, ok = unifySequences(typed, steps)
	case mappings == n:
		unified, ok = unifyMappings(typed, steps)
	}
	// With an untyped null among them, cty falls back on its dynamic type.
	if !ok && hasNull {
		return unknowns[Dynamic], true
	}
	return unified, ok
}

func unifyPrimitives(all []*Type) (*Type, bool) {
	switch {
	case !hasKind(all, String) && !hasKind(all, Bool):
		return AnyNumber, true
	case !hasKind(all, String) && !hasKind(all, Number):
		return AnyBool, true
	case hasKind(all, String):
		return AnyString, true
	}
	return unknowns[Dynamic], isLoose(all)
}

func hasKind(all []*Type, kind Kind) bool {
	return slices.ContainsFunc(all, func(t *Type) bool { return t.kind == kind })
}

func isMixed(all []*Type) bool {
	return slices.ContainsFunc(all, func(t *Type) bool { return t.kind != all[0].kind })
}

func isLoose(all []*Type) bool {
	return slices.ContainsFunc(all, func(t *Type) bool { return t.marks&Loose != 0 })
}

func unifySequences(all []*Type, steps *budget) (*Type, bool) {
	kind := List
	switch {
	case hasKind(all, Set) && isMixed(all):
		return unifyWithSet(all, steps)
	case hasKind(all, List):
	case hasKind(all, Set):
		kind = Set
	case hasKind(all, Seq):
		// Tuples stay tuples when their lengths happen to agree.
		return unknowns[Dynamic], true
	case !slices.ContainsFunc(all, func(t *Type) bool { return len(t.items) != len(all[0].items) }):
		items, ok := unifyColumns(all, len(all[0].items), func(t *Type, i int) *Type { return t.items[i] }, steps)
		if !ok {
			return unknowns[Dynamic], isLoose(all)
		}
		return TupleOf(items...).Nullable(), true
	}
	return unifyMembers(kind, all, steps)
}

func unifyMappings(all []*Type, steps *budget) (*Type, bool) {
	if hasKind(all, Map) {
		return unifyMembers(Map, all, steps)
	}
	sameNames := true
	for _, t := range all {
		if t.kind == Dict || slices.ContainsFunc(t.fields, func(f Field) bool { return f.Optional }) {
			return unknowns[Dynamic], true
		}
		sameNames = sameNames && slices.EqualFunc(t.fields, all[0].fields, func(a, b Field) bool { return a.Name == b.Name })
	}
	if !sameNames {
		return unifyMembers(Map, all, steps)
	}
	columns, ok := unifyColumns(all, len(all[0].fields), func(t *Type, i int) *Type { return t.fields[i].Type }, steps)
	if !ok {
		return unknowns[Dynamic], isLoose(all)
	}
	fields := slices.Clone(all[0].fields)
	for i := range fields {
		fields[i].Type = columns[i]
	}
	return ObjectOf(fields...).Nullable(), true
}

func unifyColumns(all []*Type, width int, cell func(*Type, int) *Type, steps *budget) ([]*Type, bool) {
	unified := make([]*Type, width)
	column := make([]*Type, len(all))
	for i := range unified {
		for row, t := range all {
			column[row] = cell(t, i).Mark(t.marks & Loose)
		}
		var ok bool
		unified[i], ok = unify(column, steps)
		if !ok {
			return nil, false
		}
	}
	return unified, true
}

// unifyMembers unifies every member of the collections into one element type.
func unifyMembers(kind Kind, all []*Type, steps *budget) (*Type, bool) {
	var members []*Type
	// A failure proves nothing when it may be based on a member that is not there.
	provable := !isLoose(all)
	for _, t := range all {
		provable = provable && t.kind != Seq && t.kind != Dict
		if t.elem != nil {
			members = append(members, t.Elem())
			continue
		}
		members = append(members, t.items...)
		for _, field := range t.fields {
			members = append(members, field.Type)
			provable = provable && !field.Optional
		}
	}
	if isMixed(all) && hasKind(members, Set) && isMixed(members) {
		return unifyMixed(all)
	}
	elem, ok := unify(members, steps)
	switch {
	case !ok && provable && isMixed(all):
		return unifyMixed(all)
	case !ok:
		return unknowns[Dynamic], !provable
	}
	return CollectionOf(kind, elem), true
}

func isUntypedNull(t *Type) bool { return t.kind == Null && t.marks&Loose == 0 }

// unifyMixed unifies collections of different kinds, such as a list and a tuple. Where their members have
// no common type, cty tries to convert them all to each one's type in turn, which may drop attributes.
func unifyMixed(all []*Type) (*Type, bool) {
	const mostTypes, mostParts = 16, 500
	exact := make([]cty.Type, len(all))
	for i, t := range all {
		if !t.IsExact() || len(all) > mostTypes || t.size > mostParts {
			return unknowns[Dynamic], true
		}
		var ok bool
		exact[i], ok = t.Cty()
		if !ok {
			return unknowns[TooLarge], true
		}
	}
	unified, _ := convert.UnifyUnsafe(exact)
	if unified == cty.NilType {
		return unknowns[Dynamic], false
	}
	return FromCty(unified), true
}

// unifyWithSet unifies a set with lists or tuples. Tuples just take the set's type.
func unifyWithSet(all []*Type, steps *budget) (*Type, bool) {
	sets := slices.DeleteFunc(slices.Clone(all), func(t *Type) bool { return t.kind != Set })
	if len(sets) > 1 || hasKind(all, List) {
		return unifyMixed(all)
	}
	return unifyMembers(Set, sets, steps)
}

// Choose returns the type of a conditional's result. Taken is the result that a
// constant condition picks, or nil. The answer is false if the results cannot be unified.
func Choose(then, otherwise, taken *Type) (*Type, bool) {
	marks := (then.marks | otherwise.marks) & secrets
	want := unknowns[Dynamic]
	if then.shape != otherwise.shape {
		var ok bool
		want, ok = Unify(then, otherwise)
		if !ok {
			return unknowns[Failed], false
		}
	}
	// The result is left unconverted when the other branch fails, as a guarded one does.
	exact := then.shape == otherwise.shape && (!then.vague || then.kind == Unknown) || isUntypedNull(then) || isUntypedNull(otherwise)
	settle := func(branch *Type) *Type {
		if exact && branch.kind != Null {
			return branch
		}
		converted, fault := Convert(branch, want)
		switch {
		case fault != nil:
			return branch.Mark(Loose)
		case exact, converted.kind == String && branch.kind == String:
			return converted
		case converted.kind.IsPrimitive() && want.kind != Unknown && taken != nil && then.IsNotNull() && otherwise.IsNotNull():
			return converted
		}
		return converted.Mark(Loose)
	}
	if taken != nil {
		return settle(taken).Mark(marks), true
	}
	return Join(settle(then), settle(otherwise)).Mark(marks), true
}
