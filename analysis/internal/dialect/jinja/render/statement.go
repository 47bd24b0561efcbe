package render

import (
	"strings"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/syntax"
)

// run renders statements, and returns the break or continue that stopped it, if any.
func (r *renderer) run(body []template.Statement) *template.Jump {
	for i, statement := range body {
		if r.depth == 0 {
			r.current = statement.Range()
		}
		if !r.spend(1) {
			break
		}
		hadJumped := r.mayHaveJumped
		if jump := r.statement(statement); jump != nil {
			return jump
		}
		if r.mayHaveJumped && !hadJumped {
			r.perhaps(statement.Range(), body[i+1:])
			break
		}
	}
	return nil
}

func (r *renderer) statement(statement template.Statement) (jump *template.Jump) {
	switch s := statement.(type) {
	case *template.Text:
		r.emit(Piece{Text: r.source.Text[s.Start:s.End], Source: s.Span})
	case *template.Print:
		r.print(s)
	case *template.If:
		return r.branch(s)
	case *template.For:
		return r.loop(s, r.operand(s.Items), 1)
	case *template.Set:
		r.set(s)
	case *template.Do:
		r.evaluate(s.Value)
	case *template.With:
		values := make([]python.Value, len(s.Sets))
		for i, set := range s.Sets {
			values[i] = r.evaluate(set.Value)
		}
		r.within(r.scope, func() {
			for i, set := range s.Sets {
				r.assign(set.Target, values[i])
			}
			jump = r.run(s.Body)
		})
	case *template.Jump:
		return s
	case *template.Load:
		r.load(s)
	case *template.Broken:
		r.emit(Piece{Origin: Hole, Source: s.Span})
	}
	return jump
}

func (r *renderer) set(set *template.Set) {
	r.assign(set.Target, r.evaluate(set.Value))
	if macro, ok := set.Value.(*template.Macro); ok && r.focused(macro.Inside) {
		r.within(r.scope, func() {
			for _, parameter := range macro.Parameters {
				r.scope.set(parameter.Name, unknown)
			}
			r.perhaps(macro.Span, macro.Body)
		})
	}
}

func (r *renderer) load(load *template.Load) {
	if r.NoLoader {
		r.failf(load, "Jinjaform cannot %s other templates: it gives Jinja no loader", strings.Replace(load.Keyword, "from", "import", 1))
	}
	for _, name := range load.Names {
		r.scope.set(name, unknown)
	}
	switch load.Keyword {
	case "extends": // the parent decides what is printed from here on
		r.doubts++
		r.doubt = r.doubts
		fallthrough
	case "include":
		r.emit(Piece{Origin: Hole, Source: load.Span})
	}
}

func (r *renderer) assign(target template.Expr, value python.Value) {
	switch target := target.(type) {
	case *template.Name:
		r.scope.set(target.Name, value)
	case *template.Attribute:
		if r.doubt != 0 {
			value = unknown
		}
		switch object := r.evaluate(target.Source).(type) {
		case *namespace:
			object.Set(target.Name, value)
		default:
			if python.IsData(object) {
				r.failf(target, "Jinja can set an attribute only of a namespace(), not of a %s", python.TypeName(object))
			}
		}
	case *template.Sequence:
		items, ok := r.elements(target, r.use(value))
		if ok && len(items) != len(target.Items) {
			ok = false
			r.failf(target, "Jinja cannot unpack %d values into %d names", len(items), len(target.Items))
		}
		for i, name := range target.Items {
			if ok {
				r.assign(name, items[i])
			} else {
				r.assign(name, unknown)
			}
		}
	}
}

// elements returns what a loop over the value sees, or false if that is unknown or a fault.
func (r *renderer) elements(at syntax.Node, value python.Value) ([]python.Value, bool) {
	if !python.IsData(value) {
		return nil, false
	}
	items, ok := python.Elements(value)
	if !ok {
		r.failf(at, "Jinja cannot loop over %s, which is no collection", python.Repr(value))
	}
	return items, ok && r.spend(len(items))
}

func (r *renderer) branch(statement *template.If) *template.Jump {
	for _, arm := range statement.Arms {
		if r.focused(arm.Inside) {
			return r.run(arm.Body)
		}
	}
	for i, arm := range statement.Arms {
		switch holds, known := r.holds(arm.Condition); {
		case !known:
			r.possibleArms(statement.Span, statement.Arms[i:])
			return nil
		case holds:
			return r.run(arm.Body)
		}
	}
	return nil
}

// holds evaluates a condition. One that is left out holds.
func (r *renderer) holds(condition template.Expr) (holds, known bool) {
	if condition == nil {
		return true, true
	}
	return truth(r.operand(condition))
}

// possibleArms renders the arms from the first whose condition is unknown. The output
// of a later arm is kept only if it can stand after the others, so that it is checked too.
func (r *renderer) possibleArms(tag syntax.Span, arms []template.Arm) {
	var assigned []*scope
	standAlone := true
	for i, arm := range arms {
		holds, known := false, false
		if i > 0 {
			r.maybe(func() { holds, known = r.holds(arm.Condition) })
		}
		if known && !holds {
			continue
		}
		before := len(r.pieces)
		assigned = append(assigned, r.within(r.scope, func() { r.perhaps(tag, arm.Body) }))
		text, _ := Text(r.pieces[before:])
		r.spend(len(text)/python.BytesPerStep + len(r.pieces) - before)
		standAlone = standAlone && isWholeLines(text)
		if !standAlone && i > 0 {
			r.pieces = r.pieces[:before]
		}
		if holds {
			break
		}
	}
	for _, scope := range assigned {
		for name := range scope.names {
			r.scope.set(name, unknown)
		}
	}
}

// isWholeLines guesses whether text is whole arguments or blocks, from its line ends and brackets.
func isWholeLines(text string) bool {
	count := func(mark string) int { return strings.Count(text, mark) }
	return strings.TrimSpace(text) == "" ||
		count("\n") > 0 && count("{") == count("}") && count("[") == count("]") && count("(") == count(")")
}

// perhaps renders a body that may not be printed, between two edges.
func (r *renderer) perhaps(tag syntax.Span, body []template.Statement) {
	r.maybe(func() {
		before := len(r.pieces)
		r.emit(Piece{Origin: Edge, Source: tag})
		if r.run(body) != nil {
			r.mayHaveJumped = true
		}
		r.emit(Piece{Origin: Edge, Source: tag})
		if printed := r.pieces[before:]; len(printed) == 2 {
			r.pieces = r.pieces[:before]
		}
	})
}
