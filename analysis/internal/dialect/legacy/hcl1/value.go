package hcl1

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/hcl/token"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

func (p *parser) value() syntax.Expr {
	switch p.next.kind {
	case token.STRING:
		return p.quoted(p.take().Span)
	case token.HEREDOC:
		return p.heredoc(p.take().Span)
	case token.BOOL:
		span := p.take().Span
		return &syntax.Literal{Span: span, Value: cty.BoolVal(p.source(span) == "true")}
	case token.NUMBER:
		return p.integer(p.take().Span)
	case token.FLOAT:
		return p.float(p.take().Span)
	case token.LBRACK:
		return p.list()
	case token.LBRACE:
		if g := p.group(true, ""); p.failure == nil {
			return p.object(g)
		}
	}
	return p.expected("a value")
}

func (p *parser) integer(span syntax.Span) syntax.Expr {
	written := p.source(span)
	n, err := strconv.ParseInt(written, 0, 64)
	if err != nil {
		return p.fail(diag.Syntax, span, "this number does not fit in 64 bits")
	}
	decimal := strconv.FormatInt(n, 10)
	if today, err := strconv.ParseInt(written, 10, 64); err != nil {
		p.dated(span, "Write "+decimal, "the hexadecimal number %s", written).replace(span, decimal)
	} else if today != n {
		p.changed(span, "the octal number "+written+" was "+decimal, decimal)
	}
	return &syntax.Literal{Span: span, Value: cty.NumberIntVal(n)}
}

func (p *parser) float(span syntax.Span) syntax.Expr {
	written := p.source(span)
	n, err := strconv.ParseFloat(written, 64)
	if err != nil || len(written) > limit.NumberLength {
		return p.fail(diag.Syntax, span, "this is not a number that Terraform 0.11 can hold")
	}
	decimal := strconv.FormatFloat(n, 'f', -1, 64)
	if strings.HasPrefix(written, ".") || strings.HasSuffix(written, ".") {
		p.dated(span, "Write "+decimal, "a number with no digit on one side of its point").replace(span, decimal)
	}
	return &syntax.Literal{Span: span, Value: cty.MustParseNumberVal(decimal)}
}

func (p *parser) list() syntax.Expr {
	defer func() { p.depth-- }()
	list := &syntax.Tuple{Span: p.take().Span}
	separated, afterList := true, false
	for p.descend(list.Start); p.failure == nil && p.next.kind != token.RBRACK; {
		switch {
		case p.next.kind == token.COMMA:
			if comma := p.take().Span; separated {
				p.dated(comma, "Remove the comma", "a comma with no element before it").replace(comma, "")
			}
			separated = true
			continue
		case !separated && !afterList:
			return p.expected(`"," or "]"`)
		case !separated:
			p.dated(p.next.Span, "Add the comma", "a list's elements with no comma between them").insert(p.end, ",")
		}
		separated, afterList = false, p.next.kind == token.LBRACK
		list.Elements = append(list.Elements, p.value())
	}
	if p.failure == nil {
		list.End = p.take().End
	}
	return list
}
