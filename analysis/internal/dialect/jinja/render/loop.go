package render

import (
	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
)

// loopState is the variable `loop`.
type loopState struct {
	statement *template.For
	scope     *scope
	items     []python.Value
	index     int
	depth     int
	last      python.Value // the arguments of the last loop.changed
}

func (r *renderer) loop(statement *template.For, collection python.Value, depth int) (jump *template.Jump) {
	outerSpan, outerJumped := r.current, r.mayHaveJumped
	r.current, r.mayHaveJumped = statement.Span, false
	items, known := r.loopItems(statement, collection)
	known = known && (len(items) > 0 || !r.focused(statement.Inside))
	if known {
		r.passes(&loopState{statement: statement, scope: r.scope, items: items, depth: depth})
	} else {
		r.within(r.scope, func() {
			r.assign(statement.Target, unknown)
			r.scope.set("loop", unknown)
			r.perhaps(statement.Span, statement.Body)
		})
	}
	r.current, r.mayHaveJumped = outerSpan, outerJumped
	if !known && len(statement.Else) > 0 {
		// Only its effects count: its text could clash with that of the body.
		r.capture(func() { r.within(r.scope, func() { r.perhaps(statement.Span, statement.Else) }) })
	} else if known && len(items) == 0 {
		r.within(r.scope, func() { jump = r.run(statement.Else) })
	}
	return jump
}

func (r *renderer) loopItems(statement *template.For, collection python.Value) ([]python.Value, bool) {
	if r.outline {
		return nil, false
	}
	items, known := r.elements(statement.Items, collection)
	if !known || statement.Filter == nil {
		return items, known
	}
	var kept []python.Value
	for _, item := range items {
		holds := false
		r.within(r.scope, func() {
			r.assign(statement.Target, item)
			holds, known = r.holds(statement.Filter)
		})
		if !known {
			return nil, false
		}
		if holds {
			kept = append(kept, item)
		}
	}
	return kept, true
}

func (r *renderer) passes(state *loopState) {
	var jump *template.Jump
	for ; state.index < len(state.items) && (jump == nil || !jump.Break) && r.excess == nil; state.index++ {
		r.within(r.scope, func() {
			r.assign(state.statement.Target, state.items[state.index])
			r.scope.set("loop", state)
			if r.mayHaveJumped {
				r.perhaps(state.statement.Span, state.statement.Body)
			} else {
				jump = r.run(state.statement.Body)
			}
		})
	}
}

func (l *loopState) attribute(name string) (python.Value, bool) {
	index, length := int64(l.index), int64(len(l.items))
	switch name {
	case "index":
		return index + 1, true
	case "index0":
		return index, true
	case "revindex":
		return length - index, true
	case "revindex0":
		return length - index - 1, true
	case "first":
		return index == 0, true
	case "last":
		return index == length-1, true
	case "length":
		return length, true
	case "depth":
		return int64(l.depth), true
	case "depth0":
		return int64(l.depth - 1), true
	case "previtem":
		item, ok := python.Index(python.NewList(l.items...), index-1)
		return item, ok && index > 0
	case "nextitem":
		return python.Index(python.NewList(l.items...), index+1)
	case "cycle", "changed":
		return &method{l, name}, true
	}
	return nil, false
}

func (r *renderer) loopMethod(state *loopState, name string, arguments []python.Value) python.Value {
	if name == "cycle" {
		if len(arguments) == 0 {
			return unknown
		}
		return arguments[state.index%len(arguments)]
	}
	previous := state.last
	state.last = python.NewTuple(arguments...)
	if r.doubt != 0 {
		state.last = unknown
	}
	if !r.known(previous, state.last) {
		return unknown
	}
	return !python.Equal(previous, state.last)
}

// recurse is loop(items) in a recursive loop.
func (r *renderer) recurse(state *loopState, arguments []python.Value) python.Value {
	if !state.statement.Recursive || len(arguments) != 1 {
		return unknown
	}
	return r.capture(func() {
		r.within(state.scope, func() { r.loop(state.statement, r.use(arguments[0]), state.depth+1) })
	})
}
