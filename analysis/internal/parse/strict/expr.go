package strict

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpNegate: "-",
	hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%",
}

func (l *lowerer) expr(expr hclsyntax.Expression) syntax.Expr {
	if expr == nil {
		return nil
	}
	span := l.spanOf(expr.Range())
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return l.literal(e.Val, e.SrcRange.Start.Byte, e.SrcRange.End.Byte)
	case *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr:
		return l.quoted(e)
	case *hclsyntax.ScopeTraversalExpr:
		root := &syntax.Name{Span: l.spanOf(e.Traversal[0].SourceRange()), Name: e.Traversal.RootName()}
		return l.traversal(root, e.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return l.traversal(l.expr(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return &syntax.Index{Span: span, Source: l.expr(e.Collection), Key: l.expr(e.Key)}
	case *hclsyntax.SplatExpr:
		return &syntax.Splat{Span: span, Source: l.expr(e.Source), Each: l.expr(e.Each)}
	case *hclsyntax.AnonSymbolExpr:
		return &syntax.SplatItem{Span: span}
	case *hclsyntax.FunctionCallExpr:
		name := syntax.Ident{Span: l.spanOf(e.NameRange), Name: e.Name}
		return &syntax.Call{Span: span, Name: name, Args: lowerAll(e.Args, l.expr), Expand: e.ExpandFinal}
	case *hclsyntax.UnaryOpExpr:
		return &syntax.Unary{Span: span, Op: operators[e.Op], Operand: l.expr(e.Val)}
	case *hclsyntax.BinaryOpExpr:
		return &syntax.Binary{Span: span, Op: operators[e.Op], Left: l.expr(e.LHS), Right: l.expr(e.RHS)}
	case *hclsyntax.ConditionalExpr:
		return &syntax.Conditional{Span: span, Condition: l.expr(e.Condition), Then: l.expr(e.TrueResult), Else: l.expr(e.FalseResult)}
	case *hclsyntax.ParenthesesExpr:
		return &syntax.Paren{Span: span, Inner: l.expr(e.Expression)}
	case *hclsyntax.TupleConsExpr:
		return &syntax.Tuple{Span: span, Elements: lowerAll(e.Exprs, l.expr)}
	case *hclsyntax.ObjectConsExpr:
		return &syntax.Object{Span: span, Items: lowerAll(e.Items, l.item)}
	case *hclsyntax.ForExpr:
		key, value := l.loopVariables(e, e.OpenRange.End.Byte)
		return &syntax.For{
			Span: span, KeyVar: key, ValueVar: value, Collection: l.expr(e.CollExpr),
			Key: l.expr(e.KeyExpr), Value: l.expr(e.ValExpr), Filter: l.expr(e.CondExpr), Group: e.Group,
		}
	}
	return &syntax.Bad{Span: span}
}

func (l *lowerer) literal(value cty.Value, start, end int) syntax.Expr {
	if value.Type() == cty.Number {
		if excess := lexical.NumberExcess(l.text[start:end]); excess != "" {
			l.fault = &Fault{Span: l.span(start, end), Summary: excess}
		}
	}
	return &syntax.Literal{Span: l.span(start, end), Value: value}
}

func (l *lowerer) item(item hclsyntax.ObjectConsItem) syntax.Item {
	key := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped
	switch key.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.LiteralValueExpr:
		if name := hcl.ExprAsKeyword(key); name != "" {
			return syntax.Item{Key: &syntax.Literal{Span: l.spanOf(key.Range()), Value: cty.StringVal(name)}, Value: l.expr(item.ValueExpr)}
		}
	}
	return syntax.Item{Key: l.expr(key), Value: l.expr(item.ValueExpr)}
}

func (l *lowerer) traversal(source syntax.Expr, steps hcl.Traversal) syntax.Expr {
	for _, step := range steps {
		end := step.SourceRange().End.Byte
		span := syntax.Span{Start: source.Range().Start, End: l.base + end}
		switch step := step.(type) {
		case hcl.TraverseAttr:
			name := syntax.Ident{Span: l.span(end-len(step.Name), end), Name: step.Name}
			source = &syntax.GetAttr{Span: span, Source: source, Name: name}
		case hcl.TraverseIndex:
			source = &syntax.Index{Span: span, Source: source, Key: l.constantKey(step)}
		}
	}
	return source
}

// constantKey finds the place of a key, which hclsyntax folds into its traversal.
func (l *lowerer) constantKey(step hcl.TraverseIndex) syntax.Expr {
	start, end := lexical.SkipTrivia(l.text, step.SrcRange.Start.Byte+1), step.SrcRange.End.Byte
	if l.text[step.SrcRange.Start.Byte] == '[' {
		end--
		if strings.IndexByte(" \t\n/", l.text[end-1]) >= 0 {
			if key, fault := Expression(l.text[start:end], l.base+start); fault == nil {
				return key
			}
		}
	}
	return l.literal(step.Key, start, end)
}

// loopVariables finds the places of the names after `for`, which hclsyntax does not record.
func (l *lowerer) loopVariables(loop *hclsyntax.ForExpr, at int) (key, value syntax.Ident) {
	next := func(word string) syntax.Ident {
		start := lexical.SkipTrivia(l.text, at)
		at = min(start+len(word), len(l.text))
		return syntax.Ident{Span: l.span(start, at), Name: word}
	}
	next("for")
	if loop.KeyVar != "" {
		key = next(loop.KeyVar)
		next(",")
	}
	return key, next(loop.ValVar)
}

func (l *lowerer) quoted(expr hclsyntax.Expression) syntax.Expr {
	heredoc := l.text[expr.Range().Start.Byte] == '<'
	if plain, ok := expr.(*hclsyntax.TemplateExpr); ok && !heredoc && plain.IsStringLiteral() {
		return &syntax.Literal{Span: l.spanOf(plain.SrcRange), Value: plain.Parts[0].(*hclsyntax.LiteralValueExpr).Val}
	}
	template := l.template(expr)
	template.Heredoc = heredoc
	return template
}

func (l *lowerer) template(expr hclsyntax.Expression) *syntax.Template {
	template := &syntax.Template{Span: l.spanOf(expr.Range())}
	switch e := expr.(type) {
	case *hclsyntax.TemplateWrapExpr:
		template.Parts, template.Lone = []syntax.Expr{l.expr(e.Wrapped)}, true
	case *hclsyntax.TemplateExpr:
		for _, part := range e.Parts {
			if lowered := l.part(part); lowered != nil {
				template.Parts = append(template.Parts, lowered)
			}
		}
	}
	return template
}

// part returns nil for text that is empty, or that strip markers have emptied.
func (l *lowerer) part(part hclsyntax.Expression) syntax.Expr {
	span, source := l.spanOf(part.Range()), l.text[part.Range().Start.Byte:]
	switch e := part.(type) {
	case *hclsyntax.LiteralValueExpr:
		if e.Val.Type() != cty.String {
			break
		}
		if e.Val.AsString() == "" {
			return nil
		}
		return &syntax.Text{Span: span, Value: e.Val.AsString()}
	case *hclsyntax.ConditionalExpr:
		if !strings.HasPrefix(source, "%{") {
			break
		}
		directive := &syntax.TemplateIf{Span: span, Condition: l.expr(e.Condition), Then: l.template(e.TrueResult)}
		if otherwise := l.template(e.FalseResult); len(otherwise.Parts) > 0 {
			directive.Else = otherwise
		}
		return directive
	case *hclsyntax.TemplateJoinExpr:
		loop := e.Tuple.(*hclsyntax.ForExpr)
		at := loop.OpenRange.Start.Byte + len("%{")
		if l.text[at] == '~' {
			at++
		}
		key, value := l.loopVariables(loop, at)
		return &syntax.TemplateFor{Span: span, KeyVar: key, ValueVar: value, Collection: l.expr(loop.CollExpr), Body: l.template(loop.ValExpr)}
	}
	return l.expr(part)
}
