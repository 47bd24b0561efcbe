// Package parse turns Terraform's native and JSON syntax into the syntax tree.
// It always gives a tree: broken text loses only the broken part.
//
// Package split cuts native HCL into top-level items. Package tolerant reads each, and
// builds a tree around any mistake. An item with a mistake or an unusual character also
// goes to hclsyntax (package strict), whose verdict stands.
// Package jsontree reads JSON, and a Guide says which of its keys are blocks.
package parse

import (
	"hash/maphash"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// Result is a parsed file. It is immutable, so goroutines may share it.
type Result struct {
	File        *syntax.File
	Diagnostics []diag.Diagnostic
	chunks      []chunk // of a native file, for reuse
}

// digestSeed differs between processes, so a digest must never be stored.
var digestSeed = maphash.MakeSeed()

// Template parses a file that templatefile reads.
func Template(path, text string) *Result {
	if refusal, ok := tooLarge(path, text); ok {
		return refusedTemplate(text, refusal)
	}
	template, diagnostics := readTemplate(path, text, 0)
	refusal, isRefused := NotUTF8(path, text) // templatefile allows it nowhere
	if cause, ok := NotText(path, text); ok && (isRefused || len(diagnostics) > 0) {
		refusal, isRefused = cause, true
	}
	if isRefused {
		return refusedTemplate(text, refusal)
	}
	return finish(&syntax.File{Path: path, Text: text, Body: &syntax.Body{}, Template: template}, diagnostics)
}

func refusedTemplate(text string, refusal diag.Diagnostic) *Result {
	result := refused(text, syntax.Native, refusal)
	whole := result.File.Body.Span
	result.File.Template = &syntax.Template{Span: whole, Parts: []syntax.Expr{&syntax.Bad{Span: whole}}}
	return result
}

// Expression parses text that holds one expression.
func Expression(path, text string) (syntax.Expr, []diag.Diagnostic) {
	if refusal, ok := tooLarge(path, text); ok {
		return &syntax.Bad{Span: syntax.Span{End: len(text)}}, []diag.Diagnostic{refusal}
	}
	return readExpression(path, text, 0)
}

// finish orders the diagnostics, and keeps only one about the encoding and a bounded number of the rest.
func finish(file *syntax.File, diagnostics []diag.Diagnostic) *Result {
	encodingFaults := 0
	diagnostics = slices.DeleteFunc(diag.Normalize(diagnostics), func(d diag.Diagnostic) bool {
		if d.Code != diag.Encoding {
			return false
		}
		encodingFaults++
		return encodingFaults > 1
	})
	if len(diagnostics) > limit.SyntaxErrors {
		rest := diag.Limit.At(
			file.Path,
			diagnostics[limit.SyntaxErrors].Span,
			"the file has more than %d syntax errors: the rest are not shown",
			limit.SyntaxErrors,
		)
		diagnostics = append(slices.Clone(diagnostics[:limit.SyntaxErrors]), rest)
		file.Partial = true
	}
	return NewResult(file, diagnostics)
}

// NewResult pairs a tree with its faults. Any token of a values file may be a secret, so no syntax error quotes one.
func NewResult(file *syntax.File, diagnostics []diag.Diagnostic) *Result {
	for i := range diagnostics {
		if d := &diagnostics[i]; d.Code == diag.Syntax && source.KindOf(filepath.Base(file.Path)).Role == source.Variables {
			d.Conceal()
		}
	}
	return &Result{File: file, Diagnostics: diagnostics}
}

// duplicates reports each attribute whose name an earlier one has.
func duplicates(path string, attributes []*syntax.Attribute) []diag.Diagnostic {
	if !mayRepeat(attributes) {
		return nil
	}
	var diagnostics []diag.Diagnostic
	seen := make(map[string]syntax.Span)
	for _, attribute := range attributes {
		if len(diagnostics) > limit.SyntaxErrors {
			break
		}
		if attribute.Value.Range().End == attribute.Name.End {
			continue // a bare word has its own error
		}
		if first, repeated := seen[attribute.Name.Name]; repeated {
			diagnostics = append(diagnostics, repeat(path, "argument", attribute.Name.Name, attribute.Name.Span, first))
		} else {
			seen[attribute.Name.Name] = attribute.Name.Span
		}
	}
	return diagnostics
}

// mayRepeat spares most bodies a map.
func mayRepeat(attributes []*syntax.Attribute) bool {
	const few = 16
	for i, attribute := range attributes {
		if i == few || slices.ContainsFunc(attributes[:i], func(a *syntax.Attribute) bool { return a.Name.Name == attribute.Name.Name }) {
			return true
		}
	}
	return false
}

func repeat(path, what, name string, again, first syntax.Span) diag.Diagnostic {
	diagnostic := diag.DuplicateArgument.At(path, again, "the %s %q is already set", what, name)
	diagnostic.Related = []diag.Related{{Location: syntax.Location{Path: path, Span: first}, Message: "first set here"}}
	return diagnostic
}

func moveDiagnostics(diagnostics []diag.Diagnostic, move func(syntax.Span) syntax.Span) []diag.Diagnostic {
	moved := slices.Clone(diagnostics)
	for i := range moved {
		moved[i].Span = move(moved[i].Span)
		moved[i].Related = slices.Clone(moved[i].Related)
		for j := range moved[i].Related {
			moved[i].Related[j].Span = move(moved[i].Related[j].Span)
		}
	}
	return moved
}
