package terragrunt

import (
	"slices"

	"tfls/analysis/types"
)

var unknown = types.UnknownBecause(types.Dynamic)

// Open returns an object that has some fields, and may have any others.
func Open(fields ...types.Field) *types.Type {
	return types.CollectionOf(types.Dict, unknown).WithFields(fields, false)
}

// Merge lays a file's inputs over those that it inherits. A shallow merge replaces each input whole.
func Merge(inherited, own *types.Type, deep bool) *types.Type {
	under, allUnder := inherited.Fields()
	over, allOver := own.Fields()
	fields := make([]types.Field, 0, len(under)+len(over))
	for _, field := range under {
		if own.Field(field.Name) != nil {
			continue
		}
		if !allOver {
			field.Type = unknown
		}
		fields = append(fields, field)
	}
	for _, field := range over {
		switch old := inherited.Field(field.Name); {
		case old != nil && field.Optional:
			field.Type, field.Optional = unknown, old.Optional
		case old != nil && deep:
			field.Type = mergeDeeply(old.Type, field.Type)
		case deep && !allUnder:
			field.Type = mergeDeeply(unknown, field.Type)
		}
		fields = append(fields, field)
	}
	if allUnder && allOver {
		return types.ObjectOf(fields...)
	}
	return Open(fields...)
}

// mergeDeeply merges maps and concatenates lists.
func mergeDeeply(inherited, own *types.Type) *types.Type {
	first, allFirst := inherited.Items()
	second, allSecond := own.Items()
	marks := inherited.Marks() | own.Marks()
	switch {
	case own.Kind().IsPrimitive() && own.IsNotNull():
		return own
	case own.Kind().IsMapping() && inherited.Kind().IsMapping():
		return Merge(inherited, own, true).Mark(marks)
	case allFirst && allSecond:
		return types.TupleOf(slices.Concat(first, second)...).Mark(marks)
	}
	return unknown
}

// ThroughJSON returns a value as it is after being written as JSON and read again, which leaves only tuples and objects.
func ThroughJSON(value *types.Type) *types.Type {
	kind, marks := value.Kind(), value.Marks()
	items, allItems := value.Items()
	fields, allFields := value.Fields()
	switch {
	case value.IsNull() || kind.IsPrimitive() || kind == types.Unknown:
		return value
	case allItems:
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = ThroughJSON(item)
		}
		return types.TupleOf(items...).Mark(marks)
	case allFields:
		fields = slices.Clone(fields)
		for i, field := range fields {
			fields[i].Type = ThroughJSON(field.Type)
		}
		return types.ObjectOf(fields...).Mark(marks)
	case kind.IsSequence():
		return types.CollectionOf(types.Seq, ThroughJSON(value.Elem())).Mark(marks)
	case kind.IsMapping():
		return types.CollectionOf(types.Dict, ThroughJSON(value.Elem())).Mark(marks)
	}
	return unknown
}

// FromState returns a module's outputs as another unit reads them: known by then, and no longer marked sensitive.
func FromState(outputs *types.Type) *types.Type {
	fields, all := outputs.Fields()
	fields = slices.Clone(fields)
	for i, field := range fields {
		fields[i].Type = field.Type.UnmarkDeep(types.Sensitive | types.Ephemeral | types.AfterApply)
		if field.Type.HoldsSecret() {
			fields[i].Type = fields[i].Type.Mark(types.Private)
		}
	}
	if !all {
		return Open(fields...)
	}
	return types.ObjectOf(fields...)
}
