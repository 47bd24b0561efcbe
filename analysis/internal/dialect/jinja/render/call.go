package render

import (
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
)

type (
	macro struct {
		*template.Macro
		scope *scope
	}
	// global is one of Jinja's own functions.
	global string
	// joiner gives nothing the first time, and then its separator.
	joiner struct{ next, separator python.Value }
	cycler struct {
		items []python.Value
		at    int
	}
)

// arguments evaluates those of a call. It is false if a spread hides how many there are.
func (r *renderer) arguments(list []template.Argument) (*python.Arguments, bool) {
	arguments, known := &python.Arguments{}, true
	for _, argument := range list {
		value := r.plain(r.evaluate(argument.Value))
		switch argument.Name {
		case "":
			arguments.Positional = append(arguments.Positional, value)
		case "*":
			items, ok := r.elements(argument.Value, r.use(value))
			arguments.Positional, known = append(arguments.Positional, items...), known && ok
		case "**":
			known = python.Update(&arguments.Named, &python.Arguments{Positional: []python.Value{value}}, &r.steps) && known
		default:
			arguments.Named.Set(argument.Name, value)
		}
	}
	return arguments, known && !arguments.Named.Lost
}

func (r *renderer) call(e *template.Call) python.Value {
	function := r.operand(e.Function)
	arguments, known := r.arguments(e.Arguments)
	if bound, ok := function.(*method); ok && python.Changes(bound.name) && (!known || r.doubt != 0) {
		python.Lose(bound.receiver)
	}
	if !known {
		return unknown
	}
	switch function := function.(type) {
	case *macro:
		return r.expand(e, function, arguments)
	case *method:
		return r.settle(e, r.callMethod(function, arguments))
	case global:
		return r.settle(e, r.callGlobal(function, arguments))
	case *loopState:
		return r.recurse(function, arguments.Positional)
	case *joiner:
		value := function.next
		function.next = function.separator
		if r.doubt != 0 && value == "" {
			function.next = unknown
		}
		return value
	}
	if python.IsData(function) {
		return r.failf(e.Function, "Jinja cannot call a %s", python.TypeName(function))
	}
	return unknown
}

func (r *renderer) callMethod(bound *method, arguments *python.Arguments) python.Value {
	switch receiver := bound.receiver.(type) {
	case *loopState:
		return r.loopMethod(receiver, bound.name, arguments.Positional)
	case *cycler:
		value := receiver.attribute("current")
		receiver.at++
		if r.doubt != 0 || bound.name != "next" {
			receiver.items, value = nil, unknown
		}
		return value
	}
	return python.CallMethod(bound.receiver, bound.name, arguments, &r.steps)
}

func (c *cycler) attribute(name string) python.Value {
	switch {
	case name != "current":
		return &method{c, name}
	case len(c.items) == 0:
		return unknown
	}
	return c.items[c.at%len(c.items)]
}

func (r *renderer) callGlobal(name global, arguments *python.Arguments) python.Value {
	switch name {
	case "range":
		return r.numberRange(arguments.Positional)
	case "cycler":
		return &cycler{items: arguments.Positional}
	case "joiner":
		if bound, ok := arguments.Bind([]string{"sep"}, ", "); ok {
			return &joiner{"", bound[0]}
		}
		return unknown
	}
	object := &namespace{}
	if !python.Update(&object.Dict, arguments, &r.steps) {
		return unknown
	}
	if name == "dict" {
		return &object.Dict
	}
	return object
}

func (r *renderer) numberRange(arguments []python.Value) python.Value {
	if len(arguments) == 1 {
		arguments = []python.Value{int64(0), arguments[0]}
	}
	if len(arguments) < 2 || len(arguments) > 3 || r.outline {
		return unknown
	}
	bounds := [3]int64{2: 1}
	for i, argument := range arguments {
		bound, ok := python.Integer(r.use(argument))
		if !ok && python.IsData(argument) {
			return python.Failf("range needs integers, not a %s", python.TypeName(argument))
		}
		if !ok || bound > 1<<61 || bound < -1<<61 {
			return unknown
		}
		bounds[i] = bound
	}
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if step == 0 || !r.spend(int(min(max((stop-start)/step, 0), 1<<30))) {
		return unknown
	}
	list := &python.List{Kind: python.Range}
	for at := start; step > 0 && at < stop || step < 0 && at > stop; at += step {
		list.Items = append(list.Items, at)
	}
	return list
}

// expand calls a macro.
func (r *renderer) expand(call *template.Call, m *macro, arguments *python.Arguments) python.Value {
	// Under an unknown condition, a recursive macro would never reach its end.
	if r.outline || r.doubt != 0 && slices.Contains(r.macros, m.Macro) {
		return unknown
	}
	varargs := python.NewTuple(arguments.Positional[min(len(m.Parameters), len(arguments.Positional)):]...)
	kwargs := m.otherArguments(arguments)
	body := r.source.Text[m.Inside.Start:m.Inside.End]
	if len(varargs.Items) > 0 && r.spend(len(body)/python.BytesPerStep) && !strings.Contains(body, "varargs") {
		return r.failf(call, "the macro %q takes at most %d arguments", m.Name, len(m.Parameters))
	}
	if len(kwargs.Keys) > 0 && r.spend(len(body)/python.BytesPerStep) && !strings.Contains(body, "kwargs") {
		return r.failf(call, "the macro %q has no parameter %s", m.Name, python.Repr(kwargs.Keys[0]))
	}
	r.macros = append(r.macros, m.Macro)
	defer func() { r.macros = r.macros[:len(r.macros)-1] }()
	return r.capture(func() {
		r.within(m.scope, func() {
			r.scope.set("varargs", varargs)
			r.scope.set("kwargs", kwargs)
			r.bindParameters(call, m, arguments)
			r.run(m.Body)
		})
	})
}

// otherArguments returns the named arguments that match no parameter.
func (m *macro) otherArguments(arguments *python.Arguments) *python.Dict {
	others := &python.Dict{}
	for i, name := range arguments.Named.Keys {
		if name != "caller" && !slices.ContainsFunc(m.Parameters, func(p template.Argument) bool { return p.Name == name }) {
			others.Set(name, arguments.Named.Values[i])
		}
	}
	return others
}

func (r *renderer) bindParameters(call *template.Call, m *macro, arguments *python.Arguments) {
	if caller, ok := arguments.Named.Get("caller"); ok {
		r.scope.set("caller", caller)
	} else if m.Name != "caller" {
		r.scope.set("caller", &undefined{Missing{Summary: "this macro needs a {% call %} block"}, call.Span})
	}
	r.spend(len(m.Parameters))
	for i, parameter := range m.Parameters {
		value, named := arguments.Named.Get(parameter.Name)
		switch {
		case i < len(arguments.Positional):
			value = arguments.Positional[i]
		case named:
		case parameter.Value != nil:
			value = r.evaluate(parameter.Value)
		default:
			value = &undefined{Missing{Summary: "the macro's parameter \"" + parameter.Name + "\" is not given"}, call.Span}
		}
		r.scope.set(parameter.Name, value)
	}
}
