package report

import (
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

func reportOn(path, text string, span syntax.Span, summary string) *Report {
	return &Report{
		Diagnostics: []diag.Diagnostic{diag.Syntax.At(path, span, "%s", summary)},
		Text:        func(string) string { return text },
		Name:        func(path string) string { return path },
	}
}

func TestUnderline(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffa = BAD\r\n": "f:1:5: error: s [syntax]\n    1 | a = BAD\n      |     ^^^\n",
		"\n\t日本e\u0301 BAD": "f:2:6: error: s [syntax]\n    2 |     日本e\u0301 BAD\n      |           ^^^\n",
		"\x1b[2J\u202eBAD":  "f:1:6: error: s [syntax]\n    1 | \\u001b[2J\\u202eBAD\n      |                ^^^\n",
	} {
		var out strings.Builder
		span := syntax.Span{End: 3}.Shift(strings.Index(text, "BAD"))
		if err := reportOn("f", text, span, "s").WriteText(&out, TextOptions{}); err != nil || out.String() != want+"\n" {
			t.Errorf("got:\n%s\nwant:\n%s", out.String(), want)
		}
	}
}

func TestGitHubEscapes(t *testing.T) {
	var out strings.Builder
	err := reportOn("a,b:%.tf", "x\ny", syntax.Span{End: 3}, "100%\n::stop-commands::x").WriteGitHub(&out, true)
	want := "::error file=a%2Cb%3A%25.tf,line=1,endLine=2,title=tfls syntax::100%25%0A::stop-commands::x\n"
	if err != nil || out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

// A file may shrink between its check and its report, and a line may be a whole minified file.
func TestAnySpanGivesAShortReport(t *testing.T) {
	for _, text := range []string{"", "\ufeff", "é\r\n\xff\n", strings.Repeat("é", 50_000)} {
		offsets := []int{0, 1, 2, 3, 4, 6, 50_001, 200_000}
		for i, start := range offsets {
			for _, end := range offsets[i:] {
				var out strings.Builder
				r := reportOn("f", text, syntax.Span{Start: start, End: end}, "s")
				for _, err := range []error{r.WriteText(&out, TextOptions{}), r.WriteJSON(&out), r.WriteGitHub(&out, true), r.WriteSARIF(&out, "1")} {
					if err != nil || out.Len() > 10_000 {
						t.Fatalf("span %d-%d: %d bytes, %v", start, end, out.Len(), err)
					}
				}
			}
		}
	}
}
