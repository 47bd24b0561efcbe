package parse

import (
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/internal/parse/strict"
	"tfls/analysis/internal/parse/tolerant"
	"tfls/analysis/syntax"
)

// read parses text, which starts at base in its file. The tolerant parser is several times
// faster, so it may accept plain text alone. On all else hclsyntax has the last word, if it is safe.
func read[N any](
	path, text string, base int,
	strictly func(text string, base int) (N, *strict.Fault),
	tolerantly func(path, text string, base int) (N, []diag.Diagnostic),
) (N, []diag.Diagnostic) {
	node, diagnostics := tolerantly(path, text, base)
	if len(diagnostics) == 0 && isPlain(text) || !fitsHCLSyntax(text) {
		return node, diagnostics
	}
	valid, fault := strictly(text, base)
	if fault == nil {
		return valid, nil
	}
	if len(diagnostics) == 0 {
		diagnostic := diag.Syntax.At(path, fault.Span, "%s", fault.Summary)
		diagnostic.Detail = fault.Detail
		diagnostics = append(diagnostics, diagnostic)
	}
	return node, diagnostics
}

// isPlain reports whether text is printable ASCII, tabs and line ends, on which the two parsers
// are fuzzed to agree. It leaves out what hclsyntax's lexer treats by accident:
// a carriage return after a template's sign, and how far back a strip marker reaches.
func isPlain(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case c == '~' && i > 0 && text[i-1] == '{':
			return false
		case ' ' <= c && c <= '~', c == '\n', c == '\t':
		case c != '\r' || !strings.HasPrefix(text[i+1:], "\n") || i > 0 && (text[i-1] == '$' || text[i-1] == '%'):
			return false
		}
	}
	return true
}

// fitsHCLSyntax reports whether text is too small to pass any limit on depth. hclsyntax has
// none: it overflows the stack on deep text, and is quadratic in the lines of a template.
func fitsHCLSyntax(text string) bool {
	const largest = 32 << 10
	if len(text) > largest {
		return false
	}
	marks := 1
	for i := 0; i < len(text) && len(text) >= limit.Nesting; i++ {
		switch text[i] {
		case '(', '[', '{', '!', '-', '?', '+', '*', '/', '%', '<', '>', '=', '&', '|', '.', ':', '$', '\n':
			marks++
		}
	}
	return marks <= limit.Nesting
}

func readTemplate(path, text string, base int) (*syntax.Template, []diag.Diagnostic) {
	return read(path, text, base, strict.Template, tolerant.Template)
}

func readExpression(path, text string, base int) (syntax.Expr, []diag.Diagnostic) {
	return read(path, text, base, strict.Expression, tolerant.Expression)
}

func readBody(path, text string, base int) (*syntax.Body, []diag.Diagnostic) {
	if strings.HasPrefix(text, lexical.BOM) {
		return tolerantBody(path, text, base) // hclsyntax would forgive this second one too
	}
	return read(path, text, base, strict.Body, tolerantBody)
}

func tolerantBody(path, text string, base int) (*syntax.Body, []diag.Diagnostic) {
	body, diagnostics := tolerant.Body(path, text, base)
	syntax.Walk(body, func(node syntax.Node) bool {
		if body, ok := node.(*syntax.Body); ok {
			diagnostics = append(diagnostics, duplicates(path, body.Attributes)...)
		}
		_, isAttribute := node.(*syntax.Attribute)
		return !isAttribute
	})
	return body, diagnostics
}
