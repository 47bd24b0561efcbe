package funcs

import (
	"slices"

	"tfls/analysis/types"
)

func merge(c call) (*types.Type, *Fault) {
	args := c.all()
	var whole []types.Field // of the latest run of arguments that simply replace what came before
	merged := types.ObjectOf()
	var marks types.Marks
	afterNull := false
	for i, arg := range args {
		// Terraform stops checking kinds at an untyped null, and then finds nothing wrong in an empty list.
		length, known := arg.Length()
		if arg.IsNull() || afterNull && known && length == 0 {
			afterNull = true
			continue
		}
		if i > 0 && args[i-1].Kind() == types.Null && arg.Kind() == types.Set {
			// Nor in a set of strings, whose elements become keys.
			return types.UnknownBecause(types.Dynamic), nil
		}
		afterNull = afterNull || !arg.IsNotNull()
		certain := arg.IsNotNull() && i < len(c.args)
		if certain && known && arg.Kind().IsMapping() && arg.Marks()&types.Loose == 0 {
			fields, _ := arg.Fields()
			whole = append(whole, fields...)
		} else {
			merged, whole = overlayChoices(overlayWhole(merged, whole), arg, certain), nil
		}
		if merged == nil {
			return nil, wrongKind(i, arg, "a map or object")
		}
		marks |= arg.Marks() & schemaDoubts
		if i < len(c.args) {
			marks |= arg.Marks() & travelling
		}
	}
	return mergedKind(overlayWhole(merged, whole), c).Mark(marks), nil
}

// overlayWhole lays the fields of several arguments over a base at once. One at a time would take quadratic time.
func overlayWhole(base *types.Type, fields []types.Field) *types.Type {
	if len(fields) == 0 || base.Kind() == types.Unknown {
		return base
	}
	under, _ := base.Fields()
	fields = slices.Concat(under, fields)
	if base.Rest() == nil {
		return types.ObjectOf(fields...)
	}
	return types.CollectionOf(types.Dict, base.Rest()).WithFields(fields, false)
}

// overlayChoices lays one argument over an object. It is nil if the argument cannot be a mapping.
func overlayChoices(base, arg *types.Type, certain bool) (merged *types.Type) {
	if arg.Kind() != types.Union {
		return overlay(base, arg, certain)
	}
	for _, choice := range arg.Choices() {
		merged = types.Join(merged, overlay(base, choice, certain))
	}
	return merged
}

func overlay(base, top *types.Type, certain bool) *types.Type {
	rest := top.Rest()
	switch {
	case base.Kind() == types.Unknown:
		return base
	case top.Kind() == types.Unknown:
		rest = memberOfUnknown(top)
	case !top.Kind().IsMapping():
		return nil
	}
	loose := top.Marks() & types.Loose
	if rest != nil {
		rest = rest.Mark(loose)
	}
	under, _ := base.Fields()
	over, _ := top.Fields()
	fields := make([]types.Field, 0, len(under)+len(over))
	for _, field := range under {
		if top.Field(field.Name) == nil {
			field.Type = types.Join(field.Type, rest)
			fields = append(fields, field)
		}
	}
	for _, field := range over {
		field.Type = field.Type.Mark(loose)
		field.Optional = field.Optional || !certain
		if field.Optional {
			if old := base.Field(field.Name); old != nil {
				field.Type, field.Optional = types.Join(field.Type, old.Type), old.Optional
			} else {
				field.Type = types.Join(field.Type, base.Rest())
			}
		}
		fields = append(fields, field)
	}
	rest = types.Join(base.Rest(), rest)
	if rest == nil {
		return types.ObjectOf(fields...)
	}
	return types.CollectionOf(types.Dict, rest).WithFields(fields, false)
}

// mergedKind makes the merged object a map if all the arguments are maps of one type.
func mergedKind(merged *types.Type, c call) *types.Type {
	args := c.all()
	maps, marks := len(args) > 0, types.Marks(0)
	for i, arg := range args {
		kind := arg.Kind()
		if (kind == types.Object || kind == types.Dict || kind == types.Null) && !isLoose(arg) && (i < len(c.args) || i == 0) {
			return merged
		}
		maps = maps && kind == types.Map && arg.Shape() == args[0].Shape()
		marks |= arg.Marks() & types.Loose
	}
	switch {
	case len(args) == 0 || merged.Kind() == types.Unknown:
		return merged
	case !maps || len(c.args) == 0 || len(args) > 1 && !args[0].IsExact():
		return merged.Mark(types.Loose)
	}
	elem, _ := commonElement(args)
	fields, all := merged.Fields()
	return types.MapOf(elem).WithFields(slices.Clone(fields), all).Mark(marks)
}

func lookup(c call) (*types.Type, *Fault) {
	mapping, key := c.args[0], c.args[1]
	marks := mapping.Marks()&^types.Loose | key.Marks()&travelling
	if mapping.Kind() == types.Unknown {
		return memberOfUnknown(mapping).Mark(marks), nil
	}
	if !mapping.Kind().IsMapping() {
		return nil, wrongKind(0, mapping, "a map or object")
	}
	fallback, fault := lookupDefault(c)
	if fault != nil {
		return nil, fault
	}
	found, certain := lookupMember(mapping, key)
	if found != nil {
		found = partOf(mapping, found)
	} else if mapping.Marks()&types.Outdated != 0 && fallback != nil {
		return types.UnknownBecause(types.Dynamic).Mark(marks), nil // the real value may have the key
	}
	if !certain {
		found = types.Join(found, fallback)
	}
	if found != nil {
		return found.Mark(marks), nil
	}
	name, ok := key.AsString()
	if !ok || key.Marks()&secrets != 0 {
		return nil, valueFault(1, mapping, "%s has no such key, and there is no default", mapping.Brief())
	}
	_, missing := types.Attr(mapping, name)
	return nil, at(1, missing)
}

// lookupMember describes what a key finds, if anything, and whether it is sure to.
func lookupMember(mapping, key *types.Type) (member *types.Type, certain bool) {
	name, constant := key.AsString()
	if !constant {
		if length, known := mapping.Length(); known && length == 0 {
			return nil, false
		}
		return mapping.Elem(), false
	}
	if field := mapping.Field(name); field != nil {
		return field.Type, !field.Optional
	}
	return mapping.Rest(), false
}

// lookupDefault returns lookup's default, or nil. On a map it becomes an element.
func lookupDefault(c call) (*types.Type, *Fault) {
	mapping, fallback := c.args[0], c.rest
	if len(c.args) > 2 {
		fallback = c.args[2]
	}
	switch {
	case fallback == nil:
		return nil, nil
	case mapping.Kind() != types.Map:
		return fallback.Mark(mapping.Marks() & types.Loose), nil
	case fallback.Shape() == mapping.Elem().Shape() && fallback.IsExact():
		return fallback, nil
	case !mapping.IsExact():
		return fallback.Mark(types.Loose), nil
	}
	converted, fault := types.Convert(fallback, mapping.Elem().Constraint())
	if fault != nil {
		fault.Message = "the default must convert to the type of the map's elements: " + fault.Message
		fault.Have = fault.Have.Mark(mapping.DeepMarks() & schemaDoubts)
	}
	return converted, at(2, fault)
}

func keys(c call) (*types.Type, *Fault) {
	mapping := c.args[0]
	result, fault := listMembers(mapping, someString, func(field types.Field) *types.Type { return types.StringValue(field.Name) })
	if fault != nil {
		return nil, fault
	}
	marks := mapping.Marks() & secrets
	if mapping.Kind() == types.Map {
		// An object's names are part of its type, which a plan knows.
		marks |= mapping.Marks() & types.AfterApply
	}
	return result.Mark(marks), nil
}

func values(c call) (*types.Type, *Fault) {
	mapping := c.args[0]
	elem := memberOfUnknown(mapping)
	if _, known := mapping.Length(); mapping.Kind() == types.Map || mapping.Kind().IsMapping() && !known {
		elem = mapping.Elem()
	}
	return listMembers(mapping, elem, func(field types.Field) *types.Type { return field.Type })
}

// listMembers makes a list from a map or a tuple from an object, with one element for each member.
func listMembers(mapping, elem *types.Type, item func(types.Field) *types.Type) (*types.Type, *Fault) {
	if mapping.Kind() == types.Unknown {
		return partOf(mapping, someSequence(elem)), nil
	}
	if !mapping.Kind().IsMapping() {
		return nil, wrongKind(0, mapping, "a map or object")
	}
	var items []*types.Type
	length, known := mapping.Length()
	if known {
		items = make([]*types.Type, length)
		fields, _ := mapping.Fields()
		for i, field := range fields {
			items[i] = item(field)
		}
	}
	var result *types.Type
	switch {
	case mapping.Kind() == types.Map && known:
		result = types.ListOf(elem).WithItems(items)
	case mapping.Kind() == types.Map:
		result = types.ListOf(elem).NotNull()
	case known:
		result = types.TupleOf(items...)
	default:
		result = types.CollectionOf(types.Seq, elem).NotNull()
	}
	return partOf(mapping, result), nil
}

func zipMap(c call) (*types.Type, *Fault) {
	names, list := c.args[0], c.args[1]
	marks := names.DeepMarks()&(travelling|schemaDoubts) | list.Marks()&doubts
	if names.HoldsSecret() {
		marks |= types.Private
	}
	if list.Kind() == types.Unknown {
		return types.CollectionOf(types.Dict, memberOfUnknown(list)).NotNull().Mark(marks | types.Loose), nil
	}
	if !isIndexed(list) {
		return nil, notIndexed(1, list)
	}
	if fault := sameLength(names, list, "keys", "values"); fault != nil {
		return nil, fault
	}
	fields, known := zipFields(names, list)
	var result *types.Type
	switch isList := list.Kind() == types.List; {
	case isList && known:
		result = types.MapOf(list.Elem()).WithFields(fields, true)
	case isList:
		result = types.MapOf(list.Elem())
	case known:
		result = types.ObjectOf(fields...)
	default:
		result = types.CollectionOf(types.Dict, list.Elem())
	}
	return result.NotNull().Mark(marks), nil
}

func zipFields(names, list *types.Type) ([]types.Field, bool) {
	keys, known := names.Items()
	items, listed := list.Items()
	fields := make([]types.Field, len(keys))
	for i, key := range keys {
		name, ok := key.AsString()
		if !ok {
			return nil, false
		}
		fields[i].Name = name
		if listed {
			fields[i].Type = items[i]
		} else {
			fields[i].Type = list.Elem()
		}
	}
	return fields, known
}

func sameLength(a, b *types.Type, aNoun, bNoun string) *Fault {
	m, aKnown := a.Length()
	n, bKnown := b.Length()
	if aKnown && bKnown && m != n {
		return valueFault(-1, b, "the %s number %d, but the %s number %d", aNoun, m, bNoun, n)
	}
	return nil
}

// templateVariables checks the second argument of templatefile and templatestring.
func templateVariables(c call) (*types.Type, *Fault) {
	if vars := c.args[1]; vars.Kind() != types.Unknown && !vars.Kind().IsMapping() {
		return nil, wrongKind(1, vars, "a map or object")
	}
	return nil, nil
}
