package hcl1

import (
	"strings"

	"github.com/hashicorp/hcl/hcl/token"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// group is a file or a pair of braces. HCL 1 does not tell a block's body from a map.
type group struct {
	syntax.Span
	items        []*item
	top, partial bool
	inValue      bool // it follows an equals sign, so it is a map, and any mistake fails the whole value
}

// item is `key = value` or `key key... { group }`. A half-typed one has neither value nor group.
type item struct {
	syntax.Span
	keys  []key
	value syntax.Expr
	group *group
	comma int // the offset of a comma after it, or 0
}

type key struct {
	syntax.Ident
	written syntax.Span // with any quotes
	expr    syntax.Expr
}

func (k key) quoted() bool { return k.written != k.Span }

// items fills a group, up to its closing brace. Owner is the type of the top-level block whose body it is.
func (p *parser) items(g *group, owner string) {
	for p.next.kind != token.EOF && (g.top || p.next.kind != token.RBRACE) {
		it := p.item(g, owner)
		if p.failure != nil && g.inValue {
			return
		}
		if p.failure != nil {
			p.skipItem(g, it)
		}
		if len(it.keys) > 0 {
			g.items = append(g.items, it)
		}
		if p.next.kind == token.COMMA {
			it.comma = p.take().Start
		}
		if p.mistakes > limit.SyntaxErrors {
			p.File.Partial, g.partial = true, true
			p.seek(len(p.text))
		}
	}
}

// skipItem reports a broken header, keeps the keys on its first line, and goes on after that line.
func (p *parser) skipItem(g *group, it *item) {
	failure := *p.failure
	p.failure, g.partial = nil, true
	p.mistakes++
	resume := p.lineEnd(it.Start)
	for len(it.keys) > 0 && it.keys[len(it.keys)-1].written.End > resume {
		it.keys = it.keys[:len(it.keys)-1]
	}
	if n := len(it.keys); n > 0 {
		it.End = it.keys[n-1].written.End
		if failure.Span.Start >= resume {
			failure.Span = it.Span
		}
	}
	if end, balanced := extent(p.text, it.Start); balanced && end > it.Start {
		resume = end
	} else if failure.Code == diag.Limit {
		resume, p.File.Partial = len(p.text), true
	}
	p.report(failure)
	p.seek(max(resume, it.Start+1))
}

func (p *parser) item(g *group, owner string) *item {
	it := &item{Span: syntax.Span{Start: p.next.Start, End: p.next.Start}}
	for p.failure == nil && (p.next.kind == token.IDENT || p.next.kind == token.STRING) {
		if len(it.keys) > 0 && p.next.kind == token.IDENT && !p.onOneLine(p.end, p.next.Start) {
			break // the word before is half typed, and this one starts the next item
		}
		it.keys = append(it.keys, p.key())
	}
	if p.failure != nil || len(it.keys) == 0 {
		p.expected("a name")
		return it
	}
	name, header, outer := it.keys[0].Name, p.end, p.plain
	defer func() { p.plain = outer }()
	p.plain = outer || g.top && (name == "variable" || name == "terraform") || owner == "output" && name == "description"
	owner = ""
	if g.top {
		owner = name
	}
	switch {
	case p.next.kind == token.LBRACE:
		p.joinLines(it, header, " ")
		it.group = p.group(g.inValue, owner)
	case p.next.kind != token.ASSIGN || len(it.keys) > 1:
		p.expected(`"=" or "{"`)
	default:
		p.assignment(g, it, header)
	}
	it.End = max(it.End, p.end)
	return it
}

func (p *parser) assignment(g *group, it *item, header int) {
	equals := p.take().End
	switch {
	case g.top && !p.Values && p.next.kind == token.LBRACE:
		p.dated(it.keys[0].written, "Remove the equals sign", "the %s block is written as an argument", it.keys[0].Name).
			replace(syntax.Span{Start: header, End: p.next.Start}, " "+p.takeComments(header, p.next.Start))
		it.group = p.group(false, "")
	case g.inValue:
		p.joinLines(it, header, " = ")
		it.value = p.value()
	default:
		it.value = p.argumentValue(it, header, equals)
		it.End = it.value.Range().End
		if _, broken := it.value.(*syntax.Bad); broken {
			g.partial = true
		}
	}
}

func (p *parser) key() key {
	taken := p.take()
	k := key{Ident: syntax.Ident{Span: taken.Span, Name: p.source(taken.Span)}, written: taken.Span}
	if taken.kind == token.IDENT {
		k.expr = &syntax.Literal{Span: taken.Span, Value: cty.StringVal(k.Name)}
		return k
	}
	k.Span, k.expr = syntax.Span{Start: taken.Start + 1, End: taken.End - 1}, p.quoted(taken.Span)
	if name, literal := syntax.StringOf(k.expr); literal {
		k.Name = name
	} else {
		k.Name = p.source(k.Span)
	}
	return k
}

func (p *parser) group(inValue bool, owner string) *group {
	defer func() { p.depth-- }()
	if !p.descend(p.next.Start) {
		return nil
	}
	open := p.take().Span
	g := &group{Span: open, inValue: inValue}
	p.items(g, owner)
	switch {
	case p.failure != nil:
	case p.next.kind == token.RBRACE:
		g.End = p.take().End
	case inValue:
		p.fail(diag.Syntax, open, "this brace is never closed")
	default:
		if !p.File.Partial {
			p.report(diag.Syntax.At(p.path, open, "this brace is never closed"))
		}
		g.End, g.partial, p.File.Partial, p.end = len(p.text), true, true, len(p.text)
	}
	return g
}

// argumentValue reads a value in a body. What HCL 1 refuses is read again as a modern
// expression, which names the mistake and gives the editor a tree for half-typed text.
func (p *parser) argumentValue(it *item, header, equals int) syntax.Expr {
	start, before := p.next.Start, len(p.Dated)
	p.joinLines(it, header, " = ")
	joined := len(p.Dated)
	value := p.value()
	if p.failure == nil && !p.canFollowValue() {
		p.expected("the end of the argument")
	}
	if p.failure == nil {
		if p.Mixed && len(p.Dated) > joined {
			if _, faults := parse.Expression(p.path, p.source(value.Range())+"\n"); len(faults) == 0 {
				p.Dated = p.Dated[:joined]
			}
		}
		return value
	}
	failure := *p.failure
	p.failure, p.Dated = nil, p.Dated[:before]
	end, balanced := extent(p.text, start)
	switch {
	case !p.onOneLine(equals, start) || end == start && balanced:
		p.mistakes++
		p.report(diag.Syntax.At(p.path, syntax.Span{Start: equals - 1, End: equals}, "expected a value after the equals sign"))
		p.seek(equals)
		return &syntax.Bad{Span: syntax.Span{Start: equals, End: equals}}
	case !balanced:
		end = p.lineEnd(start)
	}
	p.seek(end)
	return p.modernValue(syntax.Span{Start: start, End: end}, failure)
}

func (p *parser) canFollowValue() bool {
	switch p.next.kind {
	case token.COMMA, token.RBRACE, token.IDENT, token.STRING, token.EOF:
		return true
	}
	return !p.onOneLine(p.end, p.next.Start)
}

func (p *parser) modernValue(span syntax.Span, failure diag.Diagnostic) syntax.Expr {
	text := p.source(span)
	if strings.HasPrefix(text, "<<") {
		text += "\n"
	}
	value, faults := parse.Expression(p.path, text)
	value = syntax.Remap(value, func(s syntax.Span) syntax.Span {
		return syntax.Span{Start: min(s.Start+span.Start, span.End), End: min(s.End+span.Start, span.End)}
	})
	if len(faults) > 0 || failure.Code == diag.Limit {
		p.mistakes++
		if !span.Covers(failure.Span) {
			failure.Span = span
		}
		p.report(failure)
		return value
	}
	d := diag.NotInLegacy.At(p.path, span, "this expression needs Terraform 0.12 or later, but the module is for 0.11")
	d.Detail = `In 0.11 a value is a literal, a list or a map. References, calls and operators stand inside "${...}", which has no for, [...] or {...}.`
	if span.Covers(failure.Span) && failure.Span.Start > span.Start {
		d.Span = failure.Span
	}
	if wrapped := `"${` + text + `}"`; !p.plain && !p.Mixed && isInterpolation(wrapped) && text != "null" {
		d.Fixes = []diag.Fix{
			{Title: `Wrap in "${...}"`, Edits: []syntax.Edit{{Location: syntax.Location{Path: p.path, Span: span}, Text: wrapped}}},
		}
	}
	p.report(d)
	return value
}

func isInterpolation(quoted string) bool {
	p := &parser{text: quoted}
	p.quoted(syntax.Span{End: len(quoted)})
	return p.failure == nil
}
