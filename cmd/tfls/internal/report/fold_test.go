package report

import (
	"fmt"
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// longReport has one warning in 300 folders, then 200 errors that all differ, and last one error of another code.
func longReport() *Report {
	r := reportOn("z/main.tf", "x", syntax.Span{End: 1}, "the last")
	for i := range 300 {
		r.Diagnostics = append(r.Diagnostics, diag.Deprecated.At(fmt.Sprintf("a%d/main.tf", i), syntax.Span{End: 1}, "old"))
	}
	for i := range 200 {
		r.Diagnostics = append(r.Diagnostics, diag.UndeclaredName.At(fmt.Sprintf("b%d/main.tf", i), syntax.Span{End: 1}, "no %d ##[x]", i))
	}
	r.Diagnostics = diag.Normalize(r.Diagnostics)
	return r
}

func expectCounts(t *testing.T, output string, counts map[string]int) {
	t.Helper()
	for text, want := range counts {
		if got := strings.Count(output, text); got != want {
			t.Errorf("%q comes %d times, want %d", text, got, want)
		}
	}
}

func TestLongReportFitsAScreen(t *testing.T) {
	var out strings.Builder
	if err := longReport().WriteText(&out, TextOptions{Fold: true}); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(out.String(), "\n"); lines > 60 || !strings.HasPrefix(out.String(), "b0/main.tf:1:1: error") {
		t.Errorf("want errors first and at most 60 lines, got %d:\n%s", lines, out.String())
	}
	expectCounts(t, out.String(), map[string]int{
		"warning: old (300 times in 300 folders) [deprecated]": 1,
		"the last":                           1,
		"[undeclared-name]":                  48,
		"Other errors: 152 undeclared-name.": 1,
		"--no-fold":                          1,
	})
}

func TestUnfoldedReportListsAll(t *testing.T) {
	var text, github strings.Builder
	if err := longReport().WriteText(&text, TextOptions{}); err != nil {
		t.Fatal(err)
	}
	expectCounts(t, text.String(), map[string]int{": error: ": 201, ": warning: ": 300})
	if err := longReport().WriteGitHub(&github, false); err != nil {
		t.Fatal(err)
	}
	expectCounts(t, github.String(), map[string]int{"::error ": 201, "::warning ": 300})
}

func TestGitHubGetsNoMoreThanItShows(t *testing.T) {
	var out strings.Builder
	if err := longReport().WriteGitHub(&out, true); err != nil {
		t.Fatal(err)
	}
	annotations, log, _ := strings.Cut(out.String(), "::group::")
	if strings.LastIndex(annotations, "::error ") > strings.Index(annotations, "::warning ") {
		t.Errorf("a warning comes before an error:\n%s", annotations)
	}
	expectCounts(t, annotations, map[string]int{"::error ": 10, "::warning ": 2, "the last": 1, "192 more errors": 1})
	expectCounts(t, log, map[string]int{": error: ": 192, ": warning: ": 299, "##[": 0})
}

func TestSARIFDoublesBraces(t *testing.T) {
	var out strings.Builder
	if err := reportOn("f", "x", syntax.Span{End: 1}, "object({0})").WriteSARIF(&out, "1"); err != nil {
		t.Fatal(err)
	}
	expectCounts(t, out.String(), map[string]int{`"object({{0}})"`: 1})
}
