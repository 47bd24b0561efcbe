package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

// setOperation types a union, intersection or difference, whose elements have the type common to all the sets.
func setOperation(c call) (*types.Type, *Fault) {
	var sets, elems []*types.Type
	var marks types.Marks
	for _, set := range c.all() {
		marks |= set.Marks() & doubts
		if length, known := set.Length(); !known || length > 0 || set.Elem().Kind() != types.Unknown {
			sets, elems = append(sets, set), append(elems, partOf(set, set.Elem()))
		}
	}
	if len(sets) == 0 {
		return nil, nil
	}
	if _, ok := types.Unify(elems...); !ok {
		return nil, faultf(-1, sets[len(sets)-1], "the elements of the sets must share one type, but these have none in common")
	}
	elem, exact := commonElement(sets)
	// An argument may be a for expression that yields nothing, and then it lends the result no type.
	mayLendNoType := func(set *types.Type) bool {
		_, known := set.Length()
		return !known && slices.ContainsFunc(sets, func(other *types.Type) bool { return other.Elem().Shape() != set.Elem().Shape() })
	}
	if !exact || slices.ContainsFunc(sets, mayLendNoType) {
		marks |= types.Loose
	}
	return types.SetOf(elem).NotNull().Mark(marks), nil
}

func setProduct(c call) (*types.Type, *Fault) {
	factors := make([]*types.Type, len(c.all()))
	isSet, marks := false, types.Marks(0)
	for i, arg := range c.all() {
		factor, fault := types.Convert(arg, anyList)
		if fault != nil && fault.Want == anyList && !arg.Kind().IsSequence() {
			return nil, wrongKind(i, arg, "a list, set or tuple")
		} else if fault != nil {
			return nil, at(i, fault)
		}
		factors[i], isSet, marks = factor, isSet || arg.Kind() == types.Set && i < len(c.args), marks|arg.Marks()&doubts
		if !arg.Kind().IsSequence() || i == len(c.args) {
			marks |= types.Loose
		}
	}
	result := productOf(factors, c.rest != nil)
	if isSet {
		result, _ = types.Convert(result, anySet)
	}
	return result.Mark(marks), nil
}

// productOf returns the list of every combination. With open set, there may be more factors like the last.
func productOf(factors []*types.Type, open bool) *types.Type {
	elems := make([]*types.Type, len(factors))
	rows := [][]*types.Type{nil}
	listed := !open
	for i, factor := range factors {
		elems[i] = elemOrUnknown(factor)
		items, known := factor.Items()
		listed = listed && known && len(rows)*len(items) <= limit.ConstantMembers
		if listed {
			rows = extendRows(rows, items)
		}
	}
	if open {
		return types.ListOf(types.CollectionOf(types.Seq, types.Join(elems...)).NotNull()).NotNull()
	}
	list := types.ListOf(types.TupleOf(elems...)).NotNull()
	if !listed || list.Kind() != types.List {
		return list
	}
	tuples := make([]*types.Type, len(rows))
	for i, row := range rows {
		tuples[i] = types.TupleOf(row...)
	}
	return list.WithItems(tuples)
}

func extendRows(rows [][]*types.Type, items []*types.Type) [][]*types.Type {
	longer := make([][]*types.Type, 0, len(rows)*len(items))
	for _, row := range rows {
		for _, item := range items {
			longer = append(longer, append(slices.Clip(row), item))
		}
	}
	return longer
}

func matchKeys(c call) (*types.Type, *Fault) {
	if _, ok := types.Unify(c.args[1], c.args[2]); !ok {
		return nil, faultf(-1, c.args[2], "the keys and the search set must share one type, but these have none in common")
	}
	if fault := sameLength(c.args[0], c.args[1], "values", "keys"); fault != nil {
		return nil, fault
	}
	return sameElements(c)
}

func foldMatchKeys(args []cty.Value) (cty.Value, error) {
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	keys, keysErr := convert.Convert(args[1], common)
	wanted, wantedErr := convert.Convert(args[2], common)
	if keysErr != nil || wantedErr != nil {
		return cty.NilVal, errNotFolded
	}
	var matches []cty.Value
	searchSet := wanted.AsValueSlice()
	for i, key := range keys.Elements() {
		if slices.ContainsFunc(searchSet, func(v cty.Value) bool { return v.Equals(key).True() }) {
			matches = append(matches, args[0].Index(i))
		}
	}
	if matches == nil {
		return cty.ListValEmpty(args[0].Type().ElementType()), nil
	}
	return cty.ListVal(matches), nil
}

// hasLongList bounds the functions that compare every element with every other.
func hasLongList(args []cty.Value) bool {
	const longest = 64
	return slices.ContainsFunc(args, func(list cty.Value) bool { return list.LengthInt() > longest })
}

func foldTranspose(args []cty.Value) (cty.Value, error) {
	keysOf := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() {
			return cty.NilVal, function.NewArgErrorf(0, "one of the lists is null")
		}
		for _, member := range list.Elements() {
			if member.IsNull() {
				return cty.NilVal, function.NewArgErrorf(0, "one of the lists holds null")
			}
			keysOf[member.AsString()] = append(keysOf[member.AsString()], key)
		}
	}
	if len(keysOf) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := make(map[string]cty.Value, len(keysOf))
	for name, keys := range keysOf {
		lists[name] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}
