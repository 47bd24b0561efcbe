package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis/types"
)

func length(c call) (*types.Type, *Fault) {
	value := c.args[0]
	kind, marks := value.Kind(), value.Marks()&(travelling|schemaDoubts)
	if (kind == types.Number || kind == types.Bool) && !isLoose(value) {
		return nil, wrongKind(0, value, "a string or a collection")
	}
	if kind == types.Tuple || kind == types.Object {
		// Their length is part of their type, which a plan knows.
		marks &^= types.AfterApply
	}
	if n, known := value.Length(); known {
		return types.IntValue(n).Mark(marks), nil
	}
	if text, ok := value.AsString(); ok && kind == types.String {
		if n, err := stdlib.Strlen(cty.StringVal(text)); err == nil {
			return types.FromValue(n).Mark(marks), nil
		}
	}
	return someNumber.Mark(marks), nil
}

var someNumber = types.AnyNumber.NotNull()

// equal compares a member of a collection with a value that is not null, if their types decide it.
func equal(member, value *types.Type) (same, known bool) {
	switch {
	case member.IsNull():
		return false, true
	case (member.DeepMarks()|value.DeepMarks())&types.Loose != 0:
		return false, false
	case member.Kind() != value.Kind():
		return false, member.Kind().IsPrimitive() && value.Kind().IsPrimitive()
	}
	room := foldBytes
	if !isSmallConstant(member, &room) || !isSmallConstant(value, &room) || !member.IsExact() || !value.IsExact() {
		return false, false
	}
	a, aKnown := member.Value()
	b, bKnown := value.Value()
	if !aKnown || !bKnown {
		return false, false
	}
	result := a.Equals(b)
	return result.IsKnown() && result.True(), result.IsKnown()
}

// search returns the index of a known element that equals the value, or -1.
// It is exact if there is no earlier one, or with -1 none at all.
func search(list, value *types.Type) (index int, exact bool) {
	items, exact := list.Items()
	for i, item := range items {
		same, known := equal(partOf(list, item), value)
		if same {
			return i, exact
		}
		exact = exact && known
	}
	return -1, exact
}

func contains(c call) (*types.Type, *Fault) {
	list, value := c.args[0], c.args[1]
	if list.Kind() != types.Unknown && !list.Kind().IsSequence() {
		return nil, wrongKind(0, list, "a list, set or tuple")
	}
	result := c.f.result
	if i, exact := search(list, value); i >= 0 || exact {
		result = factOf(value, factOf(list, types.BoolValue(i >= 0)))
	}
	return result.Mark((list.Marks() | value.Marks()) & types.AfterApply), nil
}

func index(c call) (*types.Type, *Fault) {
	list, value := c.args[0], c.args[1]
	if list.Kind() != types.Unknown && !isIndexed(list) {
		return nil, notIndexed(0, list)
	}
	result := someNumber
	if i, exact := search(list, value); exact && i < 0 {
		return nil, valueFault(-1, value, "the list does not hold %s", value.Describe())
	} else if exact {
		result = factOf(value, factOf(list, types.IntValue(i)))
	}
	return result.Mark((list.Marks() | value.Marks()) & types.AfterApply), nil
}

// decidedBy is the rule of alltrue, which one false element decides, and of anytrue. Null counts as false.
func decidedBy(decisive bool) rule {
	return func(c call) (*types.Type, *Fault) {
		list := c.args[0]
		items, listed := list.Items()
		if !listed {
			items = []*types.Type{list.Elem()}
		}
		result := types.BoolValue(!decisive)
		for _, item := range items {
			truth, known := item.AsBool()
			known = known || item.IsNull()
			if known && truth == decisive && listed {
				result = types.BoolValue(decisive)
				break
			}
			if !known || truth == decisive {
				result = c.f.result
			}
		}
		return factOf(list, result).Mark(list.Marks() & types.AfterApply), nil
	}
}

func coalesce(c call) (*types.Type, *Fault) {
	args := c.all()
	want, ok := types.Unify(args...)
	if !ok {
		return nil, faultf(-1, args[len(args)-1], "the arguments of coalesce must share one type, but these have none in common")
	}
	if isStringOrFails(args) {
		want = types.AnyString
	}
	unconverted := !slices.ContainsFunc(args, func(arg *types.Type) bool { return arg.Shape() != args[0].Shape() || !arg.IsExact() })
	exact := unconverted || want.Kind() == types.String && !slices.ContainsFunc(args, isLoose)
	var result *types.Type
	for i, arg := range args {
		text, constant := arg.AsString()
		if arg.IsNull() || constant && text == "" && want.Kind() == types.String {
			continue
		}
		candidate := arg
		if !unconverted {
			var fault *types.Fault
			candidate, fault = types.Convert(arg, want)
			if fault != nil {
				candidate = dynamic
			}
		}
		if !exact {
			candidate = candidate.Mark(types.Loose)
		}
		result = joinCandidate(result, candidate.NotNull())
		if i < len(c.args) && arg.IsNotNull() && (text != "" || !mayBeString(arg)) {
			break
		}
	}
	if result == nil {
		return nil, valueFault(-1, args[0], "every argument of coalesce is null or an empty string")
	}
	return result, nil
}

// joinCandidate adds a later candidate for the result. A plan stops at a first one that it does not know.
func joinCandidate(earlier, later *types.Type) *types.Type {
	if earlier == nil {
		return later
	}
	return types.Join(earlier, later).Mark(earlier.Marks() & types.AfterApply)
}

func mayBeString(t *types.Type) bool {
	return t.Kind() == types.String || t.Kind() == types.Unknown || t.Kind() == types.Union
}

// isStringOrFails reports whether one argument of unknown type has only strings beside it.
func isStringOrFails(args []*types.Type) bool {
	others := 0
	for _, arg := range args {
		if arg.Kind() != types.String || !arg.IsNotNull() || isLoose(arg) {
			others++
		}
	}
	return others == 1 && len(args) > 1 && slices.ContainsFunc(args, func(arg *types.Type) bool { return arg.Kind() == types.Unknown })
}

func coalesceList(c call) (*types.Type, *Fault) {
	var result *types.Type
	decided := false
	for i, arg := range c.all() {
		var candidate *types.Type
		usable := false
		for _, choice := range arg.Choices() {
			if choice.Kind() != types.Unknown && !isIndexed(choice) {
				continue
			}
			usable = true
			if length, known := choice.Length(); !choice.IsNull() && (!known || length > 0) {
				candidate = types.Join(candidate, choice.NotNull())
			}
		}
		if !usable {
			fault := notIndexed(i, arg)
			fault.ByValue = arg.IsNull()
			return nil, fault
		}
		if candidate != nil && !decided {
			_, known := arg.Length()
			result, decided = joinCandidate(result, candidate), known && arg.IsNotNull()
		}
	}
	if result == nil {
		return nil, valueFault(-1, dynamic, "every argument of coalescelist is empty")
	}
	return result, nil
}
