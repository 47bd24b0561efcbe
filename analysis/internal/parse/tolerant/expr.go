package tolerant

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

func (p *parser) expression() syntax.Expr {
	p.deeper()
	outer := p.height
	p.height = 0
	expr := p.binary(1)
	if p.accept("?") {
		conditional := &syntax.Conditional{Condition: expr, Then: p.expression()}
		if p.expect(":") {
			conditional.Else = p.expression()
		} else {
			conditional.Else = p.gap()
		}
		conditional.Span = p.since(expr)
		expr = conditional
	}
	p.height = max(outer, p.height)
	p.depth--
	return expr
}

// precedence is zero for what is not a binary operator.
func precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=":
		return 3
	case "<", "<=", ">", ">=":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "%":
		return 6
	}
	return 0
}

func (p *parser) binary(weakest int) syntax.Expr {
	left := p.operand()
	for level := precedence(p.peek().text); level >= weakest; level = precedence(p.peek().text) {
		operator := strings.Clone(p.take().text)
		right := p.binary(level + 1)
		left = &syntax.Binary{Span: p.since(left), Op: operator, Left: left, Right: right}
		p.taller()
	}
	return left
}

func (p *parser) operand() syntax.Expr {
	outer := p.height
	p.height = 0
	expr := p.accesses(p.term())
	p.height = max(outer, p.height)
	return expr
}

func (p *parser) term() syntax.Expr {
	next := p.peek()
	switch next.kind {
	case name:
		return p.word()
	case number:
		return p.number()
	case quote:
		return p.quoted()
	case heredoc:
		return p.heredoc()
	}
	switch next.text {
	case "(":
		start := p.open(")", false)
		inner := p.expression()
		p.close()
		return &syntax.Paren{Span: p.span(start, p.at), Inner: inner}
	case "[":
		return p.tuple()
	case "{":
		return p.object()
	case "-", "!":
		p.take()
		p.deeper()
		operand := p.operand()
		p.depth--
		return &syntax.Unary{Span: p.span(next.start, p.at), Op: strings.Clone(next.text), Operand: operand}
	}
	p.expected("an expression")
	return p.gap()
}

func (p *parser) word() syntax.Expr {
	word := p.ident("")
	if next := p.peek(); next.text == "(" || next.text == "::" {
		return p.call(word)
	}
	switch word.Name {
	case "true", "false":
		return &syntax.Literal{Span: word.Span, Value: cty.BoolVal(word.Name == "true")}
	case "null":
		return &syntax.Literal{Span: word.Span, Value: cty.NullVal(cty.DynamicPseudoType)}
	}
	return &syntax.Name{Span: word.Span, Name: word.Name}
}

func (p *parser) number() syntax.Expr {
	digits := p.take()
	span := p.span(digits.start, p.at)
	if excess := lexical.NumberExcess(digits.text); excess != "" {
		p.report(diag.Limit, digits.start, p.at, "%s", excess)
		return &syntax.Bad{Span: span}
	}
	value, err := lexical.ParseNumber(digits.text)
	if err != nil {
		p.fail(digits.start, p.at, "%.40q is not a number: text needs quotes", digits.text)
		return &syntax.Bad{Span: span}
	}
	return &syntax.Literal{Span: span, Value: value}
}

func (p *parser) accesses(expr syntax.Expr) syntax.Expr {
	for {
		switch next := p.peek(); next.text {
		case ".":
			p.take()
			if p.accept("*") {
				expr = p.attributeSplat(expr, next.start)
			} else {
				expr = p.afterDot(expr)
			}
		case "[":
			expr = p.index(expr)
		default:
			return expr
		}
		p.taller()
	}
}

func (p *parser) afterDot(source syntax.Expr) syntax.Expr {
	next := p.peek()
	if next.kind != number {
		attribute := p.ident("an attribute name")
		return &syntax.GetAttr{Span: p.since(source), Source: source, Name: attribute}
	}
	key := p.number()
	if strings.Contains(next.text, ".") {
		p.fail(next.start, p.at, "two indexes in a row need brackets, as in [0][1]")
		key = &syntax.Bad{Span: key.Range()}
	}
	return &syntax.Index{Span: p.since(source), Source: source, Key: key}
}

// attributeSplat reads what follows `.*`, which takes in only accesses with a dot.
func (p *parser) attributeSplat(source syntax.Expr, start int) syntax.Expr {
	var each syntax.Expr = &syntax.SplatItem{Span: p.span(start, p.at)}
	for p.accept(".") {
		each = p.afterDot(each)
		p.taller()
	}
	return &syntax.Splat{Span: p.since(source), Source: source, Each: each}
}

func (p *parser) index(source syntax.Expr) syntax.Expr {
	// hclsyntax looks for the star and its bracket before it starts to ignore line ends.
	start := p.open("]", p.top().lines)
	if p.accept("*") {
		p.close()
		p.deeper()
		each := p.accesses(&syntax.SplatItem{Span: p.span(start, p.at)})
		p.depth--
		return &syntax.Splat{Span: p.since(source), Source: source, Each: each}
	}
	p.top().lines, p.peeked = false, false
	key := p.expression()
	p.close()
	return &syntax.Index{Span: p.since(source), Source: source, Key: key}
}

func (p *parser) call(function syntax.Ident) syntax.Expr {
	names := []string{function.Name}
	for p.accept("::") {
		names = append(names, p.ident("a function name").Name)
		p.taller()
	}
	function.Span, function.Name = p.from(function.Span), strings.Join(names, "::")
	call := &syntax.Call{Name: function}
	if p.peek().text != "(" {
		p.expected(`"("`)
		call.Span, call.Args = function.Span, []syntax.Expr{p.gap()}
		return call
	}
	p.open(")", false)
	call.Args = p.elements()
	if len(call.Args) > 0 && p.text[p.last] != ',' {
		call.Expand = p.accept("...")
	}
	p.close()
	call.Span = p.from(function.Span)
	return call
}

// elements reads the expressions of a call or tuple. Where the bracket is left
// open before another could start, the last is Bad.
func (p *parser) elements() []syntax.Expr {
	var elements []syntax.Expr
	for !p.atClose() {
		before := p.at
		elements = append(elements, p.expression())
		if p.atClose() || p.peek().text == "..." && p.top().closer == ")" {
			return elements
		}
		if p.peek().text != "," {
			p.expected(`"," or "` + p.top().closer + `"`)
		}
		if p.accept(",") {
			continue
		}
		if p.at == before {
			elements = elements[:len(elements)-1]
			p.skip()
		}
	}
	if p.peek().text != p.top().closer {
		elements = append(elements, p.gap())
	}
	return elements
}

func (p *parser) tuple() syntax.Expr {
	start := p.open("]", false)
	if p.accept("for") {
		return p.loop(start)
	}
	elements := p.elements()
	p.close()
	return &syntax.Tuple{Span: p.span(start, p.at), Elements: elements}
}

func (p *parser) object() syntax.Expr {
	start := p.open("}", false)
	if p.accept("for") {
		return p.loop(start)
	}
	p.top().lines, p.peeked = true, false
	object := &syntax.Object{}
	for p.skipLineEnds(); !p.atClose(); p.skipLineEnds() {
		before := p.at
		if item := p.objectItem(); p.at > before {
			object.Items = append(object.Items, item)
		}
		if next := p.peek(); next.kind != newline && !p.atClose() && !p.accept(",") {
			p.expected(`a line end, "," or "}"`)
			if p.at == before || next.kind != name && next.kind != quote {
				p.skipLine()
			}
		}
	}
	p.close()
	object.Span = p.span(start, p.at)
	return object
}

func (p *parser) objectItem() syntax.Item {
	first := p.peek()
	if rest := p.text[first.start:]; p.quiet && first.indent >= 0 && (lexical.StartsArgument(rest) || startsQuotedKey(rest)) {
		p.quiet = false
	}
	key := p.expression()
	if first.kind == name && p.at == first.end() {
		key = &syntax.Literal{Span: key.Range(), Value: cty.StringVal(strings.Clone(first.text))}
	}
	if p.accept("=") || p.accept(":") {
		return syntax.Item{Key: key, Value: p.expression()}
	}
	p.expected(`"=" and a value`)
	item := syntax.Item{Key: key, Value: p.gap()}
	if p.peek().text == "{" {
		item.Value = p.expression() // a block's syntax where an object's is needed
	}
	return item
}

// loop reads a for expression, from after its keyword.
func (p *parser) loop(start int) syntax.Expr {
	loop := &syntax.For{}
	loop.KeyVar, loop.ValueVar, loop.Collection = p.loopHeader()
	p.expect(":")
	loop.Value = p.expression()
	if p.top().closer == "}" {
		loop.Key = loop.Value
		p.expect("=>")
		loop.Value = p.expression()
		loop.Group = p.accept("...")
	} else if next := p.peek(); next.text == "=>" {
		p.fail(next.start, next.end(), `a for expression with "=>" builds an object, so it needs braces instead of brackets`)
		p.take()
		loop.Key, loop.Value = loop.Value, p.expression()
	}
	if p.accept("if") {
		loop.Filter = p.expression()
	}
	p.close()
	loop.Span = p.span(start, p.at)
	return loop
}

func (p *parser) loopHeader() (key, value syntax.Ident, collection syntax.Expr) {
	value = p.ident("a variable name")
	if p.accept(",") {
		key, value = value, p.ident("a variable name")
	}
	p.expect("in")
	return key, value, p.expression()
}
