package parse

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

func (l *jsonLowerer) expr(value *jsontree.Value, reading Reading, mayBeBlock bool) syntax.Expr {
	switch value.Kind {
	case jsontree.Null:
		return &syntax.Literal{Span: value.Span, Value: cty.NullVal(cty.DynamicPseudoType)}
	case jsontree.Bool:
		return &syntax.Literal{Span: value.Span, Value: cty.BoolVal(value.Raw == "true")}
	case jsontree.Number:
		if number, err := lexical.ParseNumber(value.Raw); err == nil {
			return &syntax.Literal{Span: value.Span, Value: number}
		}
	case jsontree.String:
		return l.quoted(value, reading)
	case jsontree.Array:
		tuple := &syntax.Tuple{Span: value.Span}
		for i := range value.Items {
			tuple.Elements = append(tuple.Elements, l.expr(&value.Items[i], reading, mayBeBlock))
		}
		return tuple
	case jsontree.Object:
		return l.object(value, reading, mayBeBlock)
	}
	return &syntax.Bad{Span: value.Span}
}

func (l *jsonLowerer) object(value *jsontree.Value, reading Reading, mayBeBlock bool) syntax.Expr {
	object := &syntax.Object{Span: value.Span, Items: make([]syntax.Item, 0, len(value.Items)/2)}
	seen := map[string]syntax.Span{}
	for i := 0; i < len(value.Items); i += 2 {
		key, inner := l.quoted(&value.Items[i], reading), reading
		name, constant := syntax.StringOf(key)
		switch {
		case reading == AsRequirement && name == "configuration_aliases":
			inner = AsExpression
		case mayBeBlock && name == "//":
			inner = AsLiteral
		}
		object.Items = append(object.Items, syntax.Item{Key: key, Value: l.expr(&value.Items[i+1], inner, mayBeBlock)})
		// Terraform reads a requirement pair by pair, and never as a value.
		if !constant || mayBeBlock || reading == AsRequirement || value.Items[i+1].Kind == jsontree.Bad {
			continue
		}
		if first, repeated := seen[name]; repeated {
			l.diagnostics = append(l.diagnostics, repeat(l.path, "key", name, key.Range(), first))
		} else {
			seen[name] = key.Range()
		}
	}
	return object
}

func (l *jsonLowerer) quoted(value *jsontree.Value, reading Reading) syntax.Expr {
	text, offsets := value.Decode()
	switch {
	case reading == AsExpression && strings.HasPrefix(strings.TrimSpace(text), "${"):
		if !value.Broken {
			l.report(diag.Syntax, value.Span, "this string is read as a bare expression: write it without ${ and }")
		}
		return &syntax.Bad{Span: value.Span}
	case reading == AsExpression:
		return withKeywordAsName(embedded(l, value, text, offsets, readExpression), text)
	case reading == AsTemplate && (strings.Contains(text, "${") || strings.Contains(text, "%{")):
		template := embedded(l, value, text, offsets, readTemplate)
		template.Span = value.Span
		var constant bool
		text, constant = syntax.StringOf(template)
		if !constant {
			return template
		}
	}
	return &syntax.Literal{Span: value.Span, Value: cty.StringVal(text)}
}

// withKeywordAsName reads a reference whose first word is null, true or false, as the name of a provider may be.
func withKeywordAsName(expr syntax.Expr, text string) syntax.Expr {
	step, ok := expr.(*syntax.GetAttr)
	if !ok {
		return expr
	}
	if keyword, ok := step.Source.(*syntax.Literal); ok {
		if word, _, _ := strings.Cut(text, "."); word == "null" || word == "true" || word == "false" {
			step.Source = &syntax.Name{Span: keyword.Span, Name: word}
		}
	}
	return step
}

// embedded parses the decoded text of a string, and maps all places back to the bytes of the file.
func embedded[N syntax.Node](
	l *jsonLowerer,
	value *jsontree.Value,
	text string,
	offsets []int32,
	read func(path, text string, base int) (N, []diag.Diagnostic),
) N {
	base := 0
	if offsets == nil {
		base = value.Content().Start
	}
	node, diagnostics := read(l.path, text, base)
	if offsets != nil {
		move := func(span syntax.Span) syntax.Span {
			return syntax.Span{Start: int(offsets[span.Start]), End: int(offsets[span.End])}
		}
		node, diagnostics = syntax.Remap(node, move), moveDiagnostics(diagnostics, move)
	}
	if !value.Broken {
		l.diagnostics = append(l.diagnostics, diagnostics...)
	}
	return node
}
