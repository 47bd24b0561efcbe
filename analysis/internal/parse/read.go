package parse

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/strict"
	"tfls/analysis/syntax"
)

func faultAt(path string, fault *strict.Fault) []diag.Diagnostic {
	diagnostic := diag.Syntax.At(path, fault.Span, "%s", fault.Summary)
	diagnostic.Detail = fault.Detail
	return []diag.Diagnostic{diagnostic}
}

func readTemplate(path, text string, base int) (*syntax.Template, []diag.Diagnostic) {
	template, fault := strict.Template(text, base)
	if fault != nil {
		span := syntax.Span{End: len(text)}.Shift(base)
		return &syntax.Template{Span: span, Parts: []syntax.Expr{&syntax.Bad{Span: span}}, Lone: true}, faultAt(path, fault)
	}
	return template, nil
}

func readExpression(path, text string, base int) (syntax.Expr, []diag.Diagnostic) {
	expr, fault := strict.Expression(text, base)
	if fault != nil {
		return &syntax.Bad{Span: syntax.Span{End: len(text)}.Shift(base)}, faultAt(path, fault)
	}
	return expr, nil
}
