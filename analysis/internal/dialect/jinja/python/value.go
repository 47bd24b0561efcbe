// Package python models the Python values that a Jinja template handles. Whatever
// it does not model comes out as Unknown, never as a Failure.
package python

import (
	"fmt"
	"math"
	"slices"

	"tfls/analysis/internal/limit"
)

// Value is nil (None), a bool, an int64, a float64, a string, a *List, a *Dict,
// Unknown, a Failure, or an object of the caller's own.
type Value = any

// Unknown is a value that cannot be known.
type Unknown struct{}

// Failure is an exception that Python is certain to raise.
type Failure string

// Failf formats a Failure.
func Failf(format string, args ...any) Failure { return Failure(fmt.Sprintf(format, args...)) }

// Kind is the Python type of a List.
type Kind string

// The kinds of List. The zero Kind is Python's list.
const (
	Tuple     Kind = "tuple"
	Range     Kind = "range"
	Keys      Kind = "dict_keys"
	Values    Kind = "dict_values"
	Items     Kind = "dict_items"
	Generator Kind = "generator"
)

// List is any sequence or iterator.
type List struct {
	Kind  Kind
	Items []Value
	// Lost means that the list was changed in a way that cannot be known.
	Lost bool
}

// NewList makes a Python list.
func NewList(items ...Value) *List { return &List{Items: items} }

// NewTuple makes a Python tuple.
func NewTuple(items ...Value) *List { return &List{Kind: Tuple, Items: items} }

// Indexed reports whether the list can be indexed and sliced.
func (l *List) Indexed() bool { return l.Kind == "" || l.Kind == Tuple || l.Kind == Range }

// Dict is a mapping in insertion order.
type Dict struct {
	Keys, Values []Value
	// Lost means that the dict was changed in a way that cannot be known.
	Lost  bool
	index map[Value]int
}

// hashKey makes equal numbers the same key. Only scalars are modelled as keys.
func hashKey(key Value) (Value, bool) {
	switch key := key.(type) {
	case nil, string, int64:
		return key, true
	case bool:
		return Integer(key)
	case float64:
		if key == math.Trunc(key) && math.Abs(key) < 1<<62 {
			return int64(key), true
		}
		return key, true
	}
	return nil, false
}

// Get looks a key up.
func (d *Dict) Get(key Value) (Value, bool) {
	hashed, ok := hashKey(key)
	if !ok || d.Lost {
		return Unknown{}, true
	}
	if at, found := d.index[hashed]; found {
		return d.Values[at], true
	}
	return nil, false
}

// Set adds or replaces an entry.
func (d *Dict) Set(key, value Value) {
	hashed, ok := hashKey(key)
	if !ok {
		d.Lost = true
		return
	}
	if at, found := d.index[hashed]; found {
		d.Values[at] = value
		return
	}
	if d.index == nil {
		d.index = map[Value]int{}
	}
	d.index[hashed] = len(d.Keys)
	d.Keys, d.Values = append(d.Keys, key), append(d.Values, value)
}

// Pairs returns the entries as tuples.
func (d *Dict) Pairs() []Value {
	pairs := make([]Value, len(d.Keys))
	for i, key := range d.Keys {
		pairs[i] = NewTuple(key, d.Values[i])
	}
	return pairs
}

// IsData reports whether the value itself, whatever it holds, is a known one of this package.
func IsData(value Value) bool {
	switch value := value.(type) {
	case nil, bool, int64, float64, string:
		return true
	case *List:
		return !value.Lost
	case *Dict:
		return !value.Lost
	}
	return false
}

// Known reports whether the value is data through and through, and takes its size from the budget.
// It is false for a value that holds itself or is over budget, so a known value is safe to walk.
func Known(value Value, budget *int) bool { return known(value, budget, 0) }

func known(value Value, budget *int, depth int) bool {
	*budget--
	if *budget < 0 || depth > limit.JinjaNesting || !IsData(value) {
		return false
	}
	unknown := func(item Value) bool { return !known(item, budget, depth+1) }
	switch value := value.(type) {
	case string:
		*budget -= len(value) / BytesPerStep
	case *List:
		return !slices.ContainsFunc(value.Items, unknown)
	case *Dict:
		return !slices.ContainsFunc(value.Keys, unknown) && !slices.ContainsFunc(value.Values, unknown)
	}
	return true
}

// BytesPerStep is how much text costs as much to handle as one value.
const BytesPerStep = 16

// Clone copies a value, so that one rendering cannot change what another reads.
func Clone(value Value) Value {
	switch value := value.(type) {
	case *List:
		clone := &List{Kind: value.Kind, Lost: value.Lost}
		for _, item := range value.Items {
			clone.Items = append(clone.Items, Clone(item))
		}
		return clone
	case *Dict:
		clone := &Dict{Lost: value.Lost}
		for i, key := range value.Keys {
			clone.Set(key, Clone(value.Values[i]))
		}
		return clone
	}
	return value
}

// Truth is Python's bool of data.
func Truth(value Value) bool {
	switch value := value.(type) {
	case nil:
		return false
	case string:
		return value != ""
	case *List:
		return len(value.Items) > 0 || value.Kind == Generator
	case *Dict:
		return len(value.Keys) > 0
	}
	number, ok := Float(value)
	return !ok || number != 0
}

// Integer reads an int or a bool.
func Integer(value Value) (int64, bool) {
	switch value := value.(type) {
	case int64:
		return value, true
	case bool:
		if value {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// Float reads any number.
func Float(value Value) (float64, bool) {
	if float, ok := value.(float64); ok {
		return float, true
	}
	integer, ok := Integer(value)
	return float64(integer), ok
}

// Elements returns what a loop over the value sees, which uses a generator up.
func Elements(value Value) ([]Value, bool) {
	switch value := value.(type) {
	case string:
		var characters []Value
		for _, r := range value {
			characters = append(characters, string(r))
		}
		return characters, true
	case *List:
		items := slices.Clone(value.Items)
		// How much of it is left depends on how much the reader takes.
		value.Lost = value.Lost || value.Kind == Generator
		return items, true
	case *Dict:
		return slices.Clone(value.Keys), true
	}
	return nil, false
}

// TypeName is the name of the Python type of data.
func TypeName(value Value) string {
	switch value := value.(type) {
	case nil:
		return "None"
	case bool:
		return "bool"
	case int64:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case *Dict:
		return "dict"
	case *List:
		if value.Kind == "" {
			return "list"
		}
		return string(value.Kind)
	}
	return "object"
}

// Arguments are those of one call.
type Arguments struct {
	Positional []Value
	Named      Dict
}

// Bind orders the arguments by the parameters' names. The defaults belong to the last parameters.
// It fails if an argument is missing, left over or given twice.
func (a *Arguments) Bind(names []string, defaults ...Value) ([]Value, bool) {
	bound, named := make([]Value, len(names)), 0
	for i, name := range names {
		if i < len(a.Positional) {
			bound[i] = a.Positional[i]
		} else if value, ok := a.Named.Get(name); ok {
			bound[i] = value
			named++
		} else if at := i - len(names) + len(defaults); at >= 0 {
			bound[i] = defaults[at]
		} else {
			return nil, false
		}
	}
	return bound, len(a.Positional) <= len(names) && named == len(a.Named.Keys)
}
