package python

import (
	"slices"
	"strings"
)

// The public attributes of Python's types. Any other name is an item or undefined.
const (
	stringAttributes = " capitalize casefold center count encode endswith expandtabs find format format_map index isalnum isalpha" +
		" isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip" +
		" maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition rsplit rstrip split splitlines" +
		" startswith strip swapcase title translate upper zfill striptags unescape escape "
	listAttributes   = " append clear copy count extend index insert pop remove reverse sort start stop step isdisjoint mapping "
	dictAttributes   = " clear copy fromkeys get items keys pop popitem setdefault update values "
	numberAttributes = " as_integer_ratio bit_count bit_length conjugate denominator from_bytes fromhex hex imag is_integer numerator real to_bytes "
	changingMethods  = " append clear extend insert pop popitem remove reverse setdefault sort update "
)

func among(names, name string) bool { return strings.Contains(names, " "+name+" ") }

// HasAttribute reports whether data may have a Python attribute of that name.
func HasAttribute(value Value, name string) bool {
	names := numberAttributes
	switch value.(type) {
	case nil:
		names = ""
	case string:
		names = stringAttributes
	case *List:
		names = listAttributes
	case *Dict:
		names = dictAttributes
	}
	return among(names, name) || strings.HasPrefix(name, "__")
}

// Changes reports whether a method of that name changes its list or dict.
func Changes(method string) bool { return among(changingMethods, method) }

// Lose marks a list or dict as changed in an unknown way.
func Lose(value Value) {
	switch value := value.(type) {
	case *List:
		value.Lost = true
	case *Dict:
		value.Lost = true
	}
}

// CallMethod calls a method of data, and takes the work from the budget.
func CallMethod(receiver Value, name string, arguments *Arguments, budget *int) Value {
	var result Value
	modelled := false
	switch receiver := receiver.(type) {
	case string:
		if Known(NewList(receiver, NewList(arguments.Positional...), &arguments.Named), budget) {
			return stringMethod(receiver, name, arguments)
		}
	case *List:
		if !receiver.Lost && len(arguments.Named.Keys) == 0 {
			result, modelled = listMethod(receiver, name, arguments.Positional, budget)
		}
	case *Dict:
		if !receiver.Lost {
			result, modelled = dictMethod(receiver, name, arguments, budget)
		}
	}
	if modelled {
		return result
	}
	if Changes(name) {
		Lose(receiver)
	}
	return Unknown{}
}

func listMethod(list *List, name string, arguments []Value, budget *int) (Value, bool) {
	if name == "append" && len(arguments) == 1 {
		list.Items = append(list.Items, arguments[0])
		return nil, true
	}
	*budget -= len(list.Items) / BytesPerStep
	switch {
	case len(arguments) == 0:
		return listMethodWithoutArguments(list, name, budget)
	case name == "insert" && len(arguments) == 2:
		at, _, ok := sliceEnds([3]Value{arguments[0]}, int64(len(list.Items)), 1)
		list.Items = slices.Insert(list.Items, int(at), arguments[1])
		return nil, ok
	case len(arguments) > 1 || !IsData(arguments[0]):
		return nil, false
	case name == "extend":
		items, ok := Elements(arguments[0])
		list.Items, *budget = append(list.Items, items...), *budget-len(items)
		return nil, ok
	case name == "pop":
		item, ok := Index(list, arguments[0])
		if at, _ := Integer(arguments[0]); ok {
			at = (at + int64(len(list.Items))) % int64(len(list.Items))
			list.Items = slices.Delete(list.Items, int(at), int(at)+1)
		}
		return item, ok
	case !Known(list, budget) || !Known(arguments[0], budget):
		return nil, false
	}
	return searchList(list, name, arguments[0])
}

func listMethodWithoutArguments(list *List, name string, budget *int) (Value, bool) {
	switch name {
	case "pop":
		return listMethod(list, name, []Value{int64(-1)}, budget)
	case "copy":
		return NewList(slices.Clone(list.Items)...), true
	case "clear":
		list.Items = nil
	case "reverse":
		slices.Reverse(list.Items)
	case "sort":
		return nil, Known(list, budget) && Sort(list.Items, func(item Value) Value { return item }, false)
	default:
		return nil, false
	}
	return nil, true
}

func searchList(list *List, name string, wanted Value) (Value, bool) {
	equal := func(item Value) bool { return Equal(item, wanted) }
	switch at := slices.IndexFunc(list.Items, equal); {
	case name == "count":
		return int64(len(list.Items) - len(slices.DeleteFunc(slices.Clone(list.Items), equal))), true
	case name == "index" && at >= 0:
		return int64(at), true
	case name == "remove" && at >= 0:
		list.Items = slices.Delete(list.Items, at, at+1)
		return nil, true
	}
	return nil, false
}

func dictMethod(dict *Dict, name string, arguments *Arguments, budget *int) (Value, bool) {
	switch name {
	case "get", "setdefault", "pop":
		return lookUp(dict, name, arguments, budget)
	case "update":
		return nil, Update(dict, arguments, budget)
	case "clear":
		*dict = Dict{}
		return nil, true
	}
	*budget -= len(dict.Keys)
	switch name {
	case "keys":
		return &List{Kind: Keys, Items: slices.Clone(dict.Keys)}, true
	case "values":
		return &List{Kind: Values, Items: slices.Clone(dict.Values)}, true
	case "items":
		return &List{Kind: Items, Items: dict.Pairs()}, true
	case "copy":
		clone := &Dict{}
		return clone, Update(clone, &Arguments{Positional: []Value{dict}}, budget)
	}
	return nil, false
}

func lookUp(dict *Dict, method string, arguments *Arguments, budget *int) (Value, bool) {
	bound, ok := arguments.Bind([]string{"key", "default"}, nil)
	if !ok {
		return nil, false
	}
	key, isKey := hashKey(bound[0])
	if !isKey {
		return nil, false
	}
	value, found := dict.Get(key)
	switch {
	case !found && method == "setdefault":
		dict.Set(bound[0], bound[1])
	case found && method == "pop":
		old := *dict
		*dict, *budget = Dict{}, *budget-len(old.Keys)
		for i := range old.Keys {
			if i != old.index[key] {
				dict.Set(old.Keys[i], old.Values[i])
			}
		}
	}
	if !found {
		value = bound[1]
	}
	return value, true
}

// Update is dict.update. It is false if the entries cannot be known.
func Update(dict *Dict, arguments *Arguments, budget *int) bool {
	for _, source := range append(slices.Clone(arguments.Positional), &arguments.Named) {
		if !IsData(source) {
			return false
		}
		pairs, ok := Elements(source)
		if other, isDict := source.(*Dict); isDict {
			pairs = other.Pairs()
		}
		*budget -= len(pairs)
		for _, pair := range pairs {
			entry, isList := pair.(*List)
			if !isList || entry.Lost || len(entry.Items) != 2 {
				return false
			}
			dict.Set(entry.Items[0], entry.Items[1])
		}
		if !ok {
			return false
		}
	}
	return true
}
