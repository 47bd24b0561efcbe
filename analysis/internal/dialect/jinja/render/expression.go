package render

import (
	"fmt"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/syntax"
)

var unknown python.Value = python.Unknown{}

// The objects that a template handles beside Python's data.
type (
	// undefined is a fault once it is used.
	undefined struct {
		Missing
		at syntax.Span
	}
	// blank is the value of `x if false`: undefined, but printed as nothing.
	blank struct{}
	// captured is printed text that still knows its sources.
	captured struct{ pieces []Piece }
	// variables is `var`.
	variables struct{}
	namespace struct{ python.Dict }
	method    struct {
		receiver python.Value
		name     string
	}
)

// operand evaluates an expression whose value is needed.
func (r *renderer) operand(expr template.Expr) python.Value { return r.use(r.evaluate(expr)) }

// use reports an undefined value, and turns text into a plain string.
func (r *renderer) use(value python.Value) python.Value {
	switch value := value.(type) {
	case *undefined:
		r.report(Fault{template.Fault{Span: value.at, Summary: value.Summary, Detail: value.Detail}, true})
		return unknown
	case blank:
		return ""
	}
	return r.plain(value)
}

func (r *renderer) plain(value python.Value) python.Value {
	if value, ok := value.(*captured); ok {
		if text, known := Text(value.pieces); r.spend(len(value.pieces)+len(text)/python.BytesPerStep) && known {
			return text
		}
		return unknown
	}
	return value
}

func truth(value python.Value) (holds, known bool) {
	return python.Truth(value), python.IsData(value)
}

// settle reports a failure, and charges for the size of a new value.
func (r *renderer) settle(at syntax.Node, value python.Value) python.Value {
	switch value := value.(type) {
	case python.Failure:
		return r.failf(at, "%s", value)
	case string:
		r.spend(len(value) / python.BytesPerStep)
	case *python.List:
		r.spend(len(value.Items))
	}
	return value
}

func (r *renderer) evaluate(expr template.Expr) python.Value {
	if !r.spend(1) {
		return unknown
	}
	switch e := expr.(type) {
	case *template.Constant:
		return e.Value
	case *template.Name:
		return r.lookUp(e.Name)
	case *template.Paren:
		return r.evaluate(e.Inner)
	case *template.Sequence:
		return r.sequence(e)
	case *template.Dict:
		dict := &python.Dict{}
		for i, key := range e.Keys {
			dict.Set(r.operand(key), r.plain(r.evaluate(e.Values[i])))
		}
		return dict
	case *template.Attribute:
		if missing := r.foreignAttribute(e); missing != nil {
			return missing
		}
		return r.member(e.Span, r.operand(e.Source), e.Name, true)
	case *template.Item:
		return r.member(e.Span, r.operand(e.Source), r.plain(r.evaluate(e.Key)), false)
	case *template.Slice:
		return r.settle(e, r.slice(e))
	case *template.Call:
		return r.call(e)
	case *template.Filter:
		return r.filter(e)
	case *template.Unary:
		return r.settle(e, r.unary(e))
	case *template.Binary:
		return r.binary(e)
	case *template.Conditional:
		return r.conditional(e)
	case *template.Capture:
		return r.capture(func() { r.within(r.scope, func() { r.run(e.Body) }) })
	case *template.Macro:
		return &macro{e, r.scope}
	}
	return unknown
}

// lookUp takes a name that the template has not set for one from the environment or the project.
func (r *renderer) lookUp(name string) python.Value {
	if value, ok := r.scope.get(name); ok {
		return value
	}
	switch name {
	case "var":
		return variables{}
	case "range", "dict", "namespace", "joiner", "cycler":
		return global(name)
	}
	return unknown
}

func (r *renderer) sequence(e *template.Sequence) python.Value {
	list := &python.List{}
	if e.Tuple {
		list.Kind = python.Tuple
	}
	for _, item := range e.Items {
		list.Items = append(list.Items, r.plain(r.evaluate(item)))
	}
	return list
}

// member is object.key if dotted, and else object[key]. Jinja falls back from each to the other.
func (r *renderer) member(at syntax.Span, object, key python.Value, dotted bool) python.Value {
	name, isName := key.(string)
	if !r.known(key) {
		return unknown
	}
	var value python.Value
	var found bool
	switch object := object.(type) {
	case variables:
		return r.variable(at, python.Str(key))
	case *namespace:
		value, found = object.Get(key)
	case *loopState:
		value, found = object.attribute(name)
	case *cycler:
		return object.attribute(name)
	default:
		isAttribute := isName && python.HasAttribute(object, name)
		if !python.IsData(object) {
			return unknown
		}
		if text, ok := object.(string); ok && !isName {
			r.spend(len(text))
		}
		value, found = python.Index(object, key)
		if isAttribute && (dotted || !found) {
			return &method{object, name}
		}
	}
	if !found {
		return &undefined{Missing{Summary: fmt.Sprintf("this %s has no attribute or item %.60s", python.TypeName(object), python.Repr(key))}, at}
	}
	return value
}

func (r *renderer) variable(at syntax.Span, name string) python.Value {
	value, ok := r.variables[name]
	if !ok {
		value = python.Clone(r.Variable(name))
		r.variables[name] = value
	}
	if missing, ok := value.(Missing); ok {
		return &undefined{missing, at}
	}
	return value
}

func (r *renderer) slice(e *template.Slice) python.Value {
	source := r.operand(e.Source)
	var bounds [3]python.Value
	for i, bound := range e.Bounds {
		if bound != nil {
			bounds[i] = r.operand(bound)
		}
	}
	if !python.IsData(source) {
		return unknown
	}
	return python.Slice(r.settle(e, source), bounds)
}

func (r *renderer) unary(e *template.Unary) python.Value {
	operand := r.operand(e.Operand)
	if holds, known := truth(operand); !known {
		return unknown
	} else if e.Op == "not" {
		return !holds
	}
	if _, ok := python.Float(operand); !ok {
		return python.Failf("Jinja cannot apply %s to a %s", e.Op, python.TypeName(operand))
	}
	if e.Op == "-" {
		return python.Operate("*", operand, int64(-1))
	}
	return operand
}

func (r *renderer) binary(e *template.Binary) python.Value {
	left := r.operand(e.Left)
	if e.Op == "and" || e.Op == "or" {
		switch holds, known := truth(left); {
		case !known:
			r.maybe(func() { r.evaluate(e.Right) })
			return unknown
		case holds == (e.Op == "or"):
			return left
		}
		return r.evaluate(e.Right)
	}
	right := r.evaluate(e.Right)
	if _, isBlank := right.(blank); isBlank && e.Op != "~" {
		return unknown
	}
	right = r.use(right)
	if !r.known(left, right) {
		return unknown
	}
	return r.settle(e, python.Operate(e.Op, left, right))
}

func (r *renderer) conditional(e *template.Conditional) python.Value {
	switch holds, known := r.holds(e.Condition); {
	case !known:
		r.maybe(func() {
			r.evaluate(e.Then)
			r.evaluate(e.Else)
		})
		return unknown
	case holds:
		return r.evaluate(e.Then)
	case e.Else == nil:
		return blank{}
	}
	return r.evaluate(e.Else)
}
