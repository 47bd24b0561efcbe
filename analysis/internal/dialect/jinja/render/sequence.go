package render

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/internal/dialect/jinja/python"
)

func generator(items []python.Value) python.Value {
	return &python.List{Kind: python.Generator, Items: items}
}

// sequenceFilter applies a filter to the elements of a known value.
func (r *renderer) sequenceFilter(name string, value python.Value, arguments *python.Arguments) python.Value {
	items, ok := python.Elements(value)
	if !ok || !r.spend(len(items)) {
		return unknown
	}
	switch name {
	case "list":
		return python.NewList(items...)
	case "first", "last":
		if len(items) == 0 {
			return unknown
		} else if name == "first" {
			return items[0]
		}
		return items[len(items)-1]
	case "reverse":
		slices.Reverse(items)
		if _, isText := value.(string); isText {
			return python.Join(items, "")
		} else if list, ok := value.(*python.List); ok && list.Kind == python.Generator {
			return python.NewList(items...)
		}
		return generator(items)
	case "join":
		return r.join(items, arguments)
	case "sum":
		return r.sum(items, arguments)
	case "batch":
		return batch(items, arguments)
	case "map":
		return r.mapItems(items, arguments)
	case "sort", "min", "max", "unique":
		return r.order(name, items, arguments)
	}
	return r.selectItems(name, items, arguments.Positional)
}

// pluck reads an attribute such as "tags.name" from each item. With None it returns the items.
func (r *renderer) pluck(items []python.Value, attribute python.Value) []python.Value {
	if attribute == nil {
		return items
	}
	plucked := slices.Clone(items)
	for part := range strings.SplitSeq(python.Str(attribute), ".") {
		var key python.Value = part
		if index, err := strconv.ParseInt(part, 10, 64); err == nil {
			key = index
		}
		for i := 0; i < len(plucked) && r.spend(1); i++ {
			plucked[i] = r.member(r.current, plucked[i], key, false)
		}
	}
	return plucked
}

func (r *renderer) join(items []python.Value, arguments *python.Arguments) python.Value {
	bound, ok := arguments.Bind([]string{"d", "attribute"}, "", nil)
	if !ok {
		return unknown
	}
	items = r.pluck(items, bound[1])
	if !r.known(items...) {
		return unknown
	}
	return python.Join(items, python.Str(bound[0]))
}

func (r *renderer) sum(items []python.Value, arguments *python.Arguments) python.Value {
	bound, ok := arguments.Bind([]string{"attribute", "start"}, nil, int64(0))
	if !ok {
		return unknown
	}
	total := bound[1]
	for _, item := range r.pluck(items, bound[0]) {
		if !r.known(total, item) {
			return unknown
		}
		total = python.Operate("+", total, item)
	}
	return total
}

func batch(items []python.Value, arguments *python.Arguments) python.Value {
	bound, ok := arguments.Bind([]string{"linecount", "fill_with"}, nil)
	if !ok {
		return unknown
	}
	size, ok := python.Integer(bound[0])
	if !ok || size < 1 || !python.Fits(size, python.BytesPerStep) {
		return unknown
	}
	var rows []python.Value
	for row := range slices.Chunk(items, int(size)) {
		for bound[1] != nil && len(row) < int(size) {
			row = append(row, bound[1])
		}
		rows = append(rows, python.NewList(row...))
	}
	return generator(rows)
}

func (r *renderer) mapItems(items []python.Value, arguments *python.Arguments) python.Value {
	if len(arguments.Positional) == 0 {
		bound, ok := arguments.Bind([]string{"attribute", "default"}, nil)
		if !ok {
			return unknown
		}
		items = r.pluck(items, bound[0])
		for i, item := range items {
			if isUndefined(item) && bound[1] != nil {
				items[i] = bound[1]
			} else if isUndefined(item) {
				return unknown
			}
		}
		return generator(items)
	}
	rest := &python.Arguments{Positional: arguments.Positional[1:], Named: arguments.Named}
	for i, item := range items {
		items[i] = r.apply(python.Str(arguments.Positional[0]), item, rest)
		if !r.known(items[i]) {
			return unknown
		}
	}
	return generator(items)
}

// selectItems is select, reject, selectattr and rejectattr.
func (r *renderer) selectItems(name string, items, arguments []python.Value) python.Value {
	subjects := items
	if strings.HasSuffix(name, "attr") {
		if len(arguments) == 0 {
			return unknown
		}
		subjects, arguments = r.pluck(items, arguments[0]), arguments[1:]
	}
	var kept []python.Value
	for i, verdict := range subjects {
		if len(arguments) > 0 {
			verdict = r.test(python.Str(arguments[0]), verdict, arguments[1:])
		}
		holds, known := truth(verdict)
		if !known {
			return unknown
		}
		if holds == strings.HasPrefix(name, "select") {
			kept = append(kept, items[i])
		}
	}
	return generator(kept)
}

// order is sort, min, max and unique: the filters that compare items, by default without regard to case.
func (r *renderer) order(name string, items []python.Value, arguments *python.Arguments) python.Value {
	parameters, defaults := []string{"case_sensitive", "attribute"}, []python.Value{false, nil}
	if name == "sort" {
		parameters, defaults = append([]string{"reverse"}, parameters...), append([]python.Value{false}, defaults...)
	}
	bound, ok := arguments.Bind(parameters, defaults...)
	if !ok {
		return unknown
	}
	keys := r.pluck(items, bound[len(bound)-1])
	if !r.known(keys...) {
		return unknown
	}
	seen, positions := &python.Dict{}, make([]python.Value, len(items))
	var distinct []python.Value
	key := func(position python.Value) python.Value { return foldCase(keys[position.(int)], bound[len(bound)-2]) }
	for i, item := range items {
		positions[i] = i
		if _, found := seen.Get(key(i)); !found {
			distinct = append(distinct, item)
		}
		seen.Set(key(i), nil)
	}
	switch {
	case name == "unique" && !seen.Lost:
		return generator(distinct)
	case name == "unique" || !python.Sort(positions, key, name == "max" || name == "sort" && python.Truth(bound[0])):
		return unknown
	}
	for i, position := range positions {
		positions[i] = items[position.(int)]
	}
	if name == "sort" {
		return python.NewList(positions...)
	}
	return r.sequenceFilter("first", python.NewList(positions...), nil)
}

func foldCase(key, caseSensitive python.Value) python.Value {
	if text, ok := key.(string); ok && !python.Truth(caseSensitive) {
		return strings.ToLower(text)
	}
	return key
}

// dictFilter is items and dictsort.
func dictFilter(name string, value python.Value, arguments *python.Arguments) python.Value {
	dict, isDict := value.(*python.Dict)
	bound, ok := arguments.Bind([]string{"case_sensitive", "by", "reverse"}, false, "key", false)
	if !isDict || !ok {
		return unknown
	}
	pairs, side := dict.Pairs(), 0
	if name == "items" {
		return generator(pairs)
	}
	if bound[1] == "value" {
		side = 1
	}
	key := func(pair python.Value) python.Value { return foldCase(pair.(*python.List).Items[side], bound[0]) }
	if !python.Sort(pairs, key, python.Truth(bound[2])) {
		return unknown
	}
	return python.NewList(pairs...)
}
