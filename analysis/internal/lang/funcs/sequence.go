package funcs

import (
	"slices"

	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

var (
	dynamic    = types.UnknownBecause(types.Dynamic)
	someString = types.AnyString.NotNull()
	anyList    = types.ListOf(types.Any)
	anySet     = types.SetOf(types.Any)
)

// isIndexed reports whether a value may be a list or tuple. A loose set may have been left a tuple.
func isIndexed(t *types.Type) bool {
	return t.Kind().IsSequence() && (t.Kind() != types.Set || isLoose(t))
}

func notIndexed(arg int, have *types.Type) *Fault {
	fault := wrongKind(arg, have, "a list or tuple")
	if have.Kind() == types.Set {
		fault.Message += "; tolist makes a list of a set"
	}
	return fault
}

// memberOfUnknown is any member of a value of unknown type.
func memberOfUnknown(t *types.Type) *types.Type { return types.UnknownBecause(t.Reason()) }

func elemOrUnknown(t *types.Type) *types.Type {
	if elem := t.Elem(); elem != nil {
		return elem
	}
	return dynamic
}

// someSequence is a list or a tuple, where it cannot be told which.
func someSequence(elem *types.Type) *types.Type {
	return types.CollectionOf(types.Seq, elem).NotNull().Mark(types.Loose)
}

// resequence returns a list or tuple like the model with these items, or with any of its own if they are not known.
func resequence(model *types.Type, items []*types.Type, known bool) *types.Type {
	var result *types.Type
	switch isList := model.Kind() == types.List || model.Kind() == types.Set; {
	case isList && known:
		result = types.ListOf(model.Elem()).WithItems(items)
	case isList:
		result = types.ListOf(model.Elem()).NotNull()
	case known:
		result = types.TupleOf(items...)
	default:
		result = types.CollectionOf(types.Seq, model.Elem()).NotNull()
	}
	return partOf(model, result)
}

// wholeNumber returns a constant argument as an int. A fraction is a fault.
func (c call) wholeNumber(i int) (n int, known bool, fault *Fault) {
	n, known = c.args[i].AsInt()
	if known {
		return n, true, nil
	}
	if value, ok := c.args[i].Value(); ok && !value.AsBigFloat().IsInt() {
		fault = valueFault(i, c.args[i], "expected a whole number, found %s", c.args[i].Describe())
	}
	return 0, false, fault
}

func element(c call) (*types.Type, *Fault) {
	list := c.args[0]
	i, constant, fault := c.wholeNumber(1)
	items, known := list.Items()
	switch {
	case fault != nil:
		return nil, fault
	case list.Kind() == types.Unknown:
		return partOf(list, memberOfUnknown(list)), nil
	case !isIndexed(list):
		return nil, notIndexed(0, list)
	case !known:
		return partOf(list, list.Elem()), nil
	case len(items) == 0:
		return nil, valueFault(0, list, "an empty list has no element to take")
	case !constant:
		return partOf(list, types.Join(items...)), nil
	}
	return partOf(list, items[(i%len(items)+len(items))%len(items)]), nil
}

func slice(c call) (*types.Type, *Fault) {
	list := c.args[0]
	if list.Kind() != types.Unknown && !isIndexed(list) {
		return nil, notIndexed(0, list)
	}
	items, known := list.Items()
	var bounds [2]int
	constant := true
	for i := range bounds {
		n, ok, fault := c.wholeNumber(i + 1)
		switch {
		case fault != nil:
			return nil, fault
		case ok && n < 0:
			return nil, valueFault(i+1, c.args[i+1], "an index cannot be negative")
		case ok && known && n > len(items):
			return nil, valueFault(i+1, c.args[i+1], "the index is past the end of a list of length %d", len(items))
		}
		bounds[i], constant = n, constant && ok
	}
	switch {
	case constant && bounds[0] > bounds[1]:
		return nil, valueFault(1, c.args[1], "the slice starts after it ends")
	case list.Kind() == types.Unknown:
		return partOf(list, someSequence(memberOfUnknown(list))), nil
	case constant && known:
		return resequence(list, items[bounds[0]:bounds[1]:bounds[1]], true), nil
	}
	return resequence(list, nil, false), nil
}

func reverse(c call) (*types.Type, *Fault) {
	list := c.args[0]
	if list.Kind() == types.Unknown {
		return partOf(list, someSequence(memberOfUnknown(list))), nil
	}
	if !list.Kind().IsSequence() {
		return nil, wrongKind(0, list, "a list, set or tuple")
	}
	items, known := list.Items()
	items = slices.Clone(items)
	slices.Reverse(items)
	return resequence(list, items, known), nil
}

func one(c call) (*types.Type, *Fault) {
	list := c.args[0]
	var result *types.Type
	switch items, known := list.Items(); {
	case list.Kind() == types.Unknown:
		result = memberOfUnknown(list)
	case !list.Kind().IsSequence():
		return nil, wrongKind(0, list, "a list, set or tuple")
	case !known:
		result = list.Elem().Nullable()
	case len(items) == 0:
		result = elemOrUnknown(list).AsNull().UnmarkDeep(travelling)
	case len(items) == 1:
		result = items[0]
	default:
		return nil, valueFault(0, list, "expected at most one element, found %d", len(items))
	}
	return partOf(list, result).Mark(list.Marks() & types.AfterApply), nil
}

func chunkList(c call) (*types.Type, *Fault) {
	list := c.args[0]
	size, constant, fault := c.wholeNumber(1)
	if constant && size < 0 {
		fault = valueFault(1, c.args[1], "the size of a chunk cannot be negative")
	}
	if fault != nil {
		return nil, fault
	}
	chunk := types.ListOf(list.Elem()).NotNull()
	result := partOf(list, types.ListOf(chunk).NotNull())
	items, known := list.Items()
	if !known || !constant {
		return result, nil
	}
	if size == 0 {
		size = max(1, len(items))
	}
	var chunks []*types.Type
	for part := range slices.Chunk(items, size) {
		chunks = append(chunks, chunk.WithItems(part))
	}
	return result.WithItems(chunks), nil
}

// sameElements is the rule of functions that return some of the elements of their first argument.
func sameElements(c call) (*types.Type, *Fault) { return resequence(c.args[0], nil, false), nil }

func someStrings(call) (*types.Type, *Fault) { return types.ListOf(someString).NotNull(), nil }

// sortStrings keeps the length of its argument known, though not its order.
func sortStrings(c call) (*types.Type, *Fault) {
	list := c.args[0]
	elem := someString.Mark(list.DeepMarks() & types.AfterApply)
	return types.ListOf(elem).NotNull().Mark(list.Marks() & types.AfterApply), nil
}

// builder gathers the elements of a tuple, keeping each one for as long as their number is known.
type builder struct {
	items []*types.Type
	open  bool        // the number is not known
	marks types.Marks // of the sequences that were taken apart
}

func (b *builder) tuple() *types.Type {
	if b.open || len(b.items) > 8*limit.ConstantMembers {
		return types.CollectionOf(types.Seq, types.Join(b.items...)).NotNull().Mark(b.marks)
	}
	return types.TupleOf(b.items...).Mark(b.marks)
}

// members returns the elements of a sequence, or a description of any one.
func (b *builder) members(list *types.Type) []*types.Type {
	b.marks |= list.Marks() & schemaDoubts
	items, known := list.Items()
	if !known {
		b.open, items = true, []*types.Type{list.Elem()}
	}
	return items
}

func flatten(c call) (*types.Type, *Fault) {
	list := c.args[0]
	if list.Kind() != types.Unknown && !list.Kind().IsSequence() {
		return nil, wrongKind(0, list, "a list, set or tuple")
	}
	var b builder
	b.flatten(list.NotNull(), true)
	return b.tuple(), nil
}

// flatten adds a value, or the leaves of a sequence. Certain is false within one choice of several.
func (b *builder) flatten(t *types.Type, certain bool) {
	switch {
	case t.IsNull():
		b.items = append(b.items, t)
	case t.Kind() == types.Unknown:
		b.open, b.items = true, append(b.items, partOf(t, memberOfUnknown(t)))
	case t.Kind() == types.Union && slices.ContainsFunc(t.Choices(), func(c *types.Type) bool { return c.Kind().IsSequence() }):
		b.open = true
		for _, choice := range t.Choices() {
			b.flatten(choice, false)
		}
	case !t.Kind().IsSequence():
		b.items = append(b.items, t)
	default:
		if certain {
			b.marks |= t.Marks() & travelling
		}
		if !t.IsNotNull() {
			// A null list stays in the result as one element.
			b.open, b.items = true, append(b.items, types.NullValue)
		}
		for _, member := range b.members(t) {
			b.flatten(partOf(t, member), certain)
		}
	}
}

func concat(c call) (*types.Type, *Fault) {
	args := c.all()
	b := builder{open: c.rest != nil}
	lists, tuples := 0, 0
	for i, arg := range args {
		if !b.extend(arg) {
			return nil, notIndexed(i, arg)
		}
		switch kind := arg.Kind(); {
		case kind == types.List:
			lists++
		case (kind == types.Tuple || kind == types.Seq) && !isLoose(arg) && i < len(c.args):
			tuples++
		}
	}
	switch {
	case tuples > 0:
		return b.tuple(), nil
	case lists == len(args):
		if list := asOneList(b.tuple(), args); list != nil {
			return list, nil
		}
	}
	// Had they all been lists, their elements would have been unified.
	return b.tuple().Mark(types.Loose), nil
}

// extend adds the elements of a list or tuple, and reports whether the value can be one.
func (b *builder) extend(list *types.Type) (ok bool) {
	switch {
	case list.Kind() == types.Unknown:
		b.open, b.items = true, append(b.items, partOf(list, memberOfUnknown(list)))
	case list.Kind() == types.Union:
		b.open = true
		for _, choice := range list.Choices() {
			ok = b.extend(choice) || ok
		}
		return ok
	case !isIndexed(list):
		return false
	default:
		for _, member := range b.members(list) {
			b.items = append(b.items, partOf(list, member))
		}
	}
	return true
}

// asOneList gives the elements of several lists their common type. It is nil if that cannot be told.
func asOneList(elements *types.Type, lists []*types.Type) *types.Type {
	elem, exact := commonElement(lists)
	if !exact {
		return nil
	}
	var result *types.Type
	if items, known := elements.Items(); !slices.ContainsFunc(lists, func(l *types.Type) bool { return l.Elem().Shape() != elem.Shape() }) {
		result = types.ListOf(elem).NotNull()
		if known {
			result = result.WithItems(items)
		}
	} else {
		var fault *types.Fault
		result, fault = types.Convert(elements, types.ListOf(elem))
		if fault != nil {
			return nil
		}
	}
	for _, list := range lists {
		result = partOf(list, result)
	}
	return result
}

// commonElement unifies the element types of collections, and reports whether the answer is exact.
func commonElement(collections []*types.Type) (*types.Type, bool) {
	elems := make([]*types.Type, len(collections))
	same := true
	for i, collection := range collections {
		elems[i] = collection.Elem()
		same = same && elems[i].Shape() == elems[0].Shape()
	}
	if same {
		elem := types.Join(elems...)
		return elem, len(elems) == 1 || elem.IsExact()
	}
	elem, ok := types.Unify(elems...)
	return elem, ok && elem.IsExact()
}
