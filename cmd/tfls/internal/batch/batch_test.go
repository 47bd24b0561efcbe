package batch

import (
	"context"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

type checkerFunc func(dir string) []diag.Diagnostic

func (f checkerFunc) Check(_ context.Context, dir string) (*analysis.Report, error) {
	return &analysis.Report{Diagnostics: f(dir), Stats: analysis.Stats{Files: 1}}, nil
}

func TestPanicLosesOneFolder(t *testing.T) {
	checker := checkerFunc(func(dir string) []diag.Diagnostic {
		if dir == "b" {
			panic("broken")
		}
		return []diag.Diagnostic{diag.Syntax.At(dir, syntax.Span{}, "own"), diag.Syntax.At("shared", syntax.Span{}, "shared")}
	})
	result := Merge(Check(t.Context(), checker, []string{"a", "b", "c"}, Options{Least: diag.Error}), strings.ToUpper)
	if len(result.Diagnostics) != 3 || result.Stats.Files != 2 {
		t.Errorf("got %+v", result)
	}
	if len(result.Failures) != 1 || !strings.HasPrefix(result.Failures[0].Error(), "cannot check B: internal error: broken") {
		t.Errorf("the failures are %v", result.Failures)
	}
}

// replacer is a project of one file, which all folders share. It fixes the first of its letters that has a rule.
type replacer struct {
	text  string
	rules map[rune]string
}

func (r replacer) Text(string) (string, bool) { return r.text, true }

func (r replacer) Check(context.Context, string) (*analysis.Report, error) {
	report := &analysis.Report{}
	if strings.Contains(r.text, "!") {
		report.Diagnostics = append(report.Diagnostics, diag.Syntax.At("file", syntax.Span{}, "broken"))
	}
	return report, nil
}

func (r replacer) SafeFixes(context.Context, []diag.Diagnostic) []diag.Fix {
	for i, letter := range r.text {
		if text, ok := r.rules[letter]; ok {
			return []diag.Fix{{Edits: []syntax.Edit{{Location: syntax.Location{Path: "file", Span: syntax.Span{Start: i, End: i + 1}}, Text: text}}}}
		}
	}
	return nil
}

func TestFix(t *testing.T) {
	for want, rules := range map[string]map[rune]string{
		"ccx":                   {'a': "bb", 'b': "c"},
		"do not come to an end": {'a': "b", 'b': "a"},
		"leave a syntax error":  {'a': "!"},
	} {
		fixes, err := Fix(t.Context(), []string{"one", "two"}, func(texts map[string]string) Fixer {
			if text, held := texts["file"]; held {
				return replacer{text, rules}
			}
			return replacer{"ax", rules}
		})
		if err != nil && (!strings.Contains(err.Error(), want) || len(fixes.Changes) > 0) || err == nil && (fixes.Changes[0].After != want || fixes.Count != 3) {
			t.Errorf("got %+v, %v; want %s", fixes, err, want)
		}
	}
}
