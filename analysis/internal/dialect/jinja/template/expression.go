package template

import (
	"strings"

	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// nest counts one level of brackets, and returns the function that leaves it.
func (p *parser) nest() func() {
	p.depth++
	if p.depth > limit.JinjaNesting {
		p.exceed()
	}
	return func() { p.depth-- }
}

// link counts one operator: a long chain makes as deep a tree as brackets do.
func (p *parser) link() {
	p.links++
	if p.links > limit.Chain {
		p.exceed()
	}
}

func (p *parser) exceed() {
	if !p.failed {
		p.fail(p.token.Span, "this Jinja expression is too deep to check")
		p.Faults[len(p.Faults)-1].Limit = true
	}
}

// tuple reads one element, or several with commas between them.
func (p *parser) tuple(element func() Expr) Expr {
	start := p.token.Start
	first := element()
	if !p.is(",") {
		return first
	}
	items := []Expr{first}
	for p.accept(",") && p.token.kind != endOfTag && !p.is(")", "in") {
		items = append(items, element())
	}
	return &Sequence{p.from(start), items, true}
}

// list reads elements with commas between them, and the closing bracket.
func (p *parser) list(closer string, element func()) {
	for !p.failed && !p.is(closer) {
		element()
		if !p.accept(",") {
			break
		}
	}
	p.expect(closer)
}

func (p *parser) expression() Expr {
	defer p.nest()()
	start := p.token.Start
	expr := p.or()
	for p.accept("if") {
		p.link()
		conditional := &Conditional{Then: expr, Condition: p.or()}
		if p.accept("else") {
			conditional.Else = p.expression()
		}
		conditional.Span, expr = p.from(start), conditional
	}
	return expr
}

func (p *parser) binary(operand func() Expr, ops ...string) Expr {
	start := p.token.Start
	left := operand()
	for p.is(ops...) {
		op := p.advance().text
		p.link()
		right := operand()
		left = &Binary{p.from(start), op, left, right}
	}
	return left
}

func (p *parser) or() Expr      { return p.binary(p.and, "or") }
func (p *parser) and() Expr     { return p.binary(p.not, "and") }
func (p *parser) sum() Expr     { return p.binary(p.concat, "+", "-") }
func (p *parser) concat() Expr  { return p.binary(p.product, "~") }
func (p *parser) product() Expr { return p.binary(p.power, "*", "/", "//", "%") }
func (p *parser) power() Expr   { return p.binary(p.filtered, "**") }

func (p *parser) not() Expr {
	start := p.token.Start
	if !p.accept("not") {
		return p.comparison()
	}
	defer p.nest()()
	operand := p.not()
	return &Unary{p.from(start), "not", operand}
}

func (p *parser) comparison() Expr {
	start := p.token.Start
	left := p.sum()
	var chain Expr
	for p.is("==", "!=", "<", "<=", ">", ">=", "in") || p.is("not") && p.peek().text == "in" {
		op := p.advance().text
		if op == "not" {
			op += " " + p.advance().text
		}
		p.link()
		right := p.sum()
		var comparison Expr = &Binary{p.from(left.Range().Start), op, left, right}
		if chain != nil {
			comparison = &Binary{p.from(start), "and", chain, comparison}
		}
		chain, left = comparison, right
	}
	if chain == nil {
		return left
	}
	return chain
}

func (p *parser) filtered() Expr { return p.filters(p.signed()) }

func (p *parser) signed() Expr {
	if !p.is("-", "+") {
		return p.postfix(p.primary())
	}
	defer p.nest()()
	sign := p.advance()
	operand := p.signed()
	return &Unary{p.from(sign.Start), sign.text, operand}
}

func (p *parser) filters(expr Expr) Expr {
	for {
		switch {
		case p.accept("|"):
			expr = p.filter(expr)
		case p.accept("is"):
			expr = p.test(expr)
		case p.is("("):
			expr = p.call(expr)
		default:
			return expr
		}
		p.link()
	}
}

func (p *parser) filter(source Expr) *Filter {
	filter := &Filter{Source: source, Name: p.name()}
	for p.accept(".") {
		p.link()
		filter.Name += "." + p.name()
	}
	if p.is("(") {
		filter.Arguments = p.arguments()
	}
	filter.Span = p.from(source.Range().Start)
	return filter
}

func (p *parser) test(source Expr) Expr {
	negated := p.accept("not")
	test := p.filter(source)
	test.Test = true
	startsValue := p.token.kind == word || p.token.kind == number || p.token.kind == quoted || p.is("[", "{")
	if p.previous.text != ")" && startsValue && !p.is("else", "or", "and", "if") {
		test.Arguments = []Argument{{Value: p.postfix(p.primary())}}
		test.Span = p.from(test.Start)
	}
	if negated {
		return &Unary{test.Span, "not", test}
	}
	return test
}

func (p *parser) call(function Expr) Expr {
	arguments := p.arguments()
	return &Call{p.from(function.Range().Start), function, arguments}
}

func (p *parser) arguments() (arguments []Argument) {
	p.expect("(")
	p.list(")", func() {
		var name string
		if p.is("*", "**") {
			name = p.advance().text
		} else if p.token.kind == word && p.peek().text == "=" {
			name = p.advance().text
			p.advance()
		}
		arguments = append(arguments, Argument{name, p.expression()})
	})
	return arguments
}

func (p *parser) postfix(expr Expr) Expr {
	for {
		switch {
		case p.accept("."):
			expr = p.attribute(expr)
		case p.accept("["):
			expr = p.subscript(expr)
		case p.is("("):
			expr = p.call(expr)
		default:
			return expr
		}
		p.link()
	}
}

func (p *parser) attribute(source Expr) Expr {
	start := source.Range().Start
	if p.token.kind == number {
		key := p.primary()
		return &Item{p.from(start), source, key}
	}
	name := syntax.Ident{Span: syntax.Span{Start: p.previous.End, End: p.previous.End}}
	if p.token.kind == word {
		name = syntax.Ident{Span: p.token.Span, Name: p.token.text}
	}
	p.noteVariable(source, name)
	p.name()
	return &Attribute{p.from(start), source, name.Name}
}

func (p *parser) noteVariable(source Expr, name syntax.Ident) {
	if root, ok := source.(*Name); ok && root.Name == "var" && !p.shadowed {
		p.Variables = append(p.Variables, Variable{root.Span, name})
	}
}

func (p *parser) subscript(source Expr) Expr {
	var bounds [3]Expr
	colons, first := 0, p.token
	for {
		if !p.is(":") && (colons == 0 || !p.is("]")) {
			bounds[colons] = p.tuple(p.expression)
		}
		if colons == 2 || !p.accept(":") {
			break
		}
		colons++
	}
	if colons == 0 && first.kind == quoted && p.previous == first {
		inside := syntax.Span{Start: first.Start + 1, End: first.End - 1}
		p.noteVariable(source, syntax.Ident{Span: inside, Name: p.Text[inside.Start:inside.End]})
	}
	p.expect("]")
	if colons == 0 {
		return &Item{p.from(source.Range().Start), source, bounds[0]}
	}
	return &Slice{p.from(source.Range().Start), source, bounds}
}

func (p *parser) primary() Expr {
	first := p.token
	switch {
	case first.kind == word:
		return named(p.advance())
	case first.kind == number:
		value, ok := numberValue(p.advance().text)
		return constant(first.Span, value, ok)
	case first.kind == quoted:
		return p.strings()
	case p.accept("("):
		if p.accept(")") {
			return &Sequence{p.from(first.Start), nil, true}
		}
		inner := p.tuple(p.expression)
		p.expect(")")
		return &Paren{p.from(first.Start), inner}
	case p.accept("["):
		var items []Expr
		p.list("]", func() { items = append(items, p.expression()) })
		return &Sequence{p.from(first.Start), items, false}
	case p.accept("{"):
		return p.dict(first.Start)
	}
	p.expected("an expression")
	return &Opaque{first.Span}
}

func named(name token) Expr {
	switch name.text {
	case "true", "True":
		return &Constant{name.Span, true}
	case "false", "False":
		return &Constant{name.Span, false}
	case "none", "None":
		return &Constant{name.Span, nil}
	}
	return &Name{name.Span, name.text}
}

func constant(span syntax.Span, value any, known bool) Expr {
	if !known {
		return &Opaque{span}
	}
	return &Constant{span, value}
}

// strings joins neighbouring string literals.
func (p *parser) strings() Expr {
	start, known := p.token.Start, true
	var joined strings.Builder
	for p.token.kind == quoted {
		value, ok := stringValue(p.advance().text)
		joined.WriteString(value)
		known = known && ok
	}
	return constant(p.from(start), joined.String(), known)
}

func (p *parser) dict(start int) Expr {
	dict := &Dict{}
	p.list("}", func() {
		dict.Keys = append(dict.Keys, p.expression())
		p.expect(":")
		dict.Values = append(dict.Values, p.expression())
	})
	dict.Span = p.from(start)
	return dict
}
