package hcl1

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// operators are HIL's binary operators, loosest first.
var operators = [][]string{{"||"}, {"&&"}, {"==", "!="}, {">=", "<=", ">", "<"}, {"+", "-"}, {"*", "/", "%"}}

var (
	number = lazy.Regexp(`^[0-9]+(\.[0-9]+)?`)
	// word is a whole reference: HIL has no operator for attributes.
	word = lazy.Regexp(`^[\pL_](\.\*\.|[\pL\pN\pM_.-])*`)
)

func (r *textReader) skipSpace() { r.at = r.limit - len(strings.TrimLeft(r.rest(), " \t\r\n")) }

func (r *textReader) accept(symbol string) bool {
	r.skipSpace()
	found := r.failure == nil && strings.HasPrefix(r.rest(), symbol)
	if found {
		r.at += len(symbol)
	}
	return found
}

func (r *textReader) expect(symbol string) {
	if !r.accept(symbol) {
		r.fail(diag.Syntax, r.ahead(0), "expected %q in the interpolation", symbol)
	}
}

func (r *textReader) lengthen() {
	r.chain++
	if r.chain > limit.Chain {
		r.fail(diag.Limit, r.ahead(0), "an expression has more than %d operators and accesses", limit.Chain)
	}
}

func (r *textReader) interpolation() syntax.Expr {
	outer := r.chain
	r.at += len("${")
	expr := r.expression()
	r.expect("}")
	r.chain = outer
	return expr
}

func between(first, last syntax.Node) syntax.Span {
	return syntax.Span{Start: first.Range().Start, End: last.Range().End}
}

func (r *textReader) expression() syntax.Expr {
	defer func() { r.depth-- }()
	if !r.descend(r.at) {
		return &syntax.Bad{}
	}
	condition := r.binary(0)
	if !r.accept("?") {
		return condition
	}
	then := r.expression()
	r.expect(":")
	otherwise := r.expression()
	return &syntax.Conditional{Span: between(condition, otherwise), Condition: condition, Then: then, Else: otherwise}
}

func (r *textReader) binary(level int) syntax.Expr {
	if level == len(operators) {
		return r.term()
	}
	left := r.binary(level + 1)
	for op := r.operator(level); op != ""; op = r.operator(level) {
		r.lengthen()
		right := r.binary(level + 1)
		left = &syntax.Binary{Span: between(left, right), Op: op, Left: left, Right: right}
	}
	return left
}

func (r *textReader) operator(level int) string {
	for _, op := range operators[level] {
		if r.accept(op) {
			return op
		}
	}
	return ""
}

func (r *textReader) term() syntax.Expr {
	r.skipSpace()
	start := r.at
	since := func() syntax.Span { return syntax.Span{Start: start, End: r.at} }
	switch {
	case r.accept("("):
		inner := r.expression()
		r.expect(")")
		return &syntax.Paren{Span: since(), Inner: inner}
	case r.accept(`"`):
		parts := r.parts(inInterpolation)
		r.expect(`"`)
		return stringOf(since(), parts)
	case r.accept("-"), r.accept("!"):
		defer func() { r.depth-- }()
		r.descend(start)
		operand := r.term()
		return &syntax.Unary{Span: syntax.Span{Start: start, End: operand.Range().End}, Op: r.text[start : start+1], Operand: operand}
	case r.failure != nil:
		return &syntax.Bad{}
	}
	if digits := number().FindString(r.rest()); digits != "" {
		r.at += len(digits)
		if len(digits) > limit.NumberLength {
			return r.fail(diag.Limit, since(), "a number is longer than %d characters", limit.NumberLength)
		}
		return &syntax.Literal{Span: since(), Value: cty.MustParseNumberVal(digits)}
	}
	r.at += len(word().FindString(r.rest()))
	return r.named(syntax.Ident{Span: since(), Name: r.source(since())})
}

func (r *textReader) named(name syntax.Ident) syntax.Expr {
	switch {
	case name.Name == "":
		return r.fail(diag.Syntax, name.Span, "expected an expression in the interpolation")
	case name.Name == "true" || name.Name == "false":
		return &syntax.Literal{Span: name.Span, Value: cty.BoolVal(name.Name == "true")}
	case r.accept("("):
		return r.call(name)
	}
	reference := r.reference(name)
	if !r.accept("[") {
		return reference
	}
	key := r.expression()
	r.expect("]")
	return &syntax.Index{Span: syntax.Span{Start: name.Start, End: r.at}, Source: reference, Key: key}
}

func (r *textReader) call(name syntax.Ident) syntax.Expr {
	call := &syntax.Call{Span: name.Span, Name: name}
	for r.failure == nil && !r.accept(")") {
		call.Args = append(call.Args, r.expression())
		if !r.accept(",") {
			r.expect(")")
			break
		}
	}
	call.End = r.at
	return call
}

// reference splits a dotted word into the accesses that it stands for.
func (r *textReader) reference(whole syntax.Ident) syntax.Expr {
	steps := strings.Split(whole.Name, ".")
	end, named := whole.Start+len(steps[0]), 1 // named is the step that holds the declaration's name
	if steps[0] == "data" {
		named = 2
	}
	var expr syntax.Expr = &syntax.Name{Span: syntax.Span{Start: whole.Start, End: end}, Name: steps[0]}
	var splat *syntax.Splat
	for i := 1; i < len(steps) && r.failure == nil; i++ {
		r.lengthen()
		step := syntax.Ident{Span: syntax.Span{Start: end + 1, End: end + 1 + len(steps[i])}, Name: steps[i]}
		end = step.End
		span, dotted := syntax.Span{Start: expr.Range().Start, End: end}, syntax.Span{Start: step.Start - 1, End: end}
		switch {
		case step.Name == "":
			r.fail(diag.Syntax, dotted, "expected a name after the dot")
		case step.Name == "*" && splat != nil:
			r.fail(diag.Syntax, dotted, "a reference takes only one splat")
		case step.Name == "*":
			splat = &syntax.Splat{Span: whole.Span, Source: expr}
			expr = &syntax.SplatItem{Span: dotted}
		case i > named && isIndex(step.Name):
			if _, chained := expr.(*syntax.Index); chained {
				r.dated(dotted, "Use brackets", "two dotted indexes in a row").replace(dotted, "["+step.Name+"]")
			}
			expr = &syntax.Index{Span: span, Source: expr, Key: &syntax.Literal{Span: step.Span, Value: cty.MustParseNumberVal(step.Name)}}
		default:
			r.noteName(step, i <= named || steps[0] == "module")
			expr = &syntax.GetAttr{Span: span, Source: expr, Name: step}
		}
	}
	if splat != nil {
		splat.Each = expr
		return splat
	}
	return expr
}

func isIndex(step string) bool {
	return len(step) <= limit.NumberLength && strings.Trim(step, "0123456789") == ""
}

// noteName notes a step that is no longer a name. A key can be quoted, but a declaration must be renamed.
func (r *textReader) noteName(step syntax.Ident, declared bool) {
	if IsName(step.Name) {
		return
	}
	note := r.dated(step.Span, "Use brackets", "the name %q, which does not start with a letter,", step.Name)
	if declared {
		note.Detail = "Rename the declaration and its references."
	} else {
		note.replace(syntax.Span{Start: step.Start - 1, End: step.End}, `["`+step.Name+`"]`)
	}
}
