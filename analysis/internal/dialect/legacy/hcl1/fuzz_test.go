package hcl1

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	reference "github.com/hashicorp/hcl/hcl/parser"
	"golang.org/x/tools/txtar"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// FuzzParse holds that every span is in the text, and that what is read with no fault is HCL 1 to hashicorp/hcl too.
func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("../../../../../testdata/upgrade/*.txtar")
	for _, path := range paths {
		archive, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range txtar.Parse(archive).Files {
			f.Add(string(file.Data))
		}
	}
	for _, text := range []string{`a = "${b.*.c[0]}"`, "a { b = <<-E\n x\n E\n}", `a = "${`, "a = [", "a {\nb\nc = 1", `"a" "b" {c=-0x1}`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole := syntax.Span{End: len(text)}
		inText := func(span syntax.Span) {
			if !whole.Covers(span) || span.End < span.Start {
				t.Fatalf("%v is no span of the text", span)
			}
		}
		for _, options := range []Options{{}, {Values: true}, {Mixed: true}} {
			result := Parse("main.tf", text, options)
			syntax.Walk(result.File.Body, func(node syntax.Node) bool {
				inText(node.Range())
				return true
			})
			for _, d := range append(result.Dated, result.Diagnostics...) {
				inText(d.Span)
				for _, fix := range d.Fixes {
					for _, edit := range fix.Edits {
						inText(edit.Span)
					}
				}
			}
			if len(result.Diagnostics) == 0 && !strings.Contains(text, "\r") {
				if _, err := reference.Parse([]byte(strings.TrimPrefix(text, "\ufeff"))); err != nil {
					t.Fatalf("accepted, but hashicorp/hcl says %v", err)
				}
			}
		}
	})
}

func TestDepthAndLengthAreBounded(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("a {\n", 2*limit.Nesting),
		"a = " + strings.Repeat("[", 2*limit.Nesting),
		"a = " + strings.Repeat("{ a = ", 2*limit.Nesting),
		`a = "${` + strings.Repeat("(", 2*limit.Nesting) + `}"`,
		`a = "${` + strings.Repeat("!", 2*limit.Nesting) + `a}"`,
		`a = "${` + strings.Repeat("1+", 2*limit.Chain) + `1}"`,
		`a = "${` + strings.Repeat("a.", 2*limit.Chain) + `a}"`,
		strings.Repeat("?\n", 2*limit.SyntaxErrors),
	} {
		found := Parse("main.tf", text, Options{}).Diagnostics
		if len(found) == 0 || len(found) > limit.SyntaxErrors+1 || found[0].Code != diag.Limit && found[len(found)-1].Code != diag.Limit {
			t.Errorf("%.20s...: got %.300v", text, found)
		}
	}
}

func TestSpansAreExact(t *testing.T) {
	text := "\ufeffa \"é\" {\r\n  b = \"x\\n${f(c.d.*.e, g.h.0[1])}\"\r\n}\r\n"
	var got []string
	syntax.Walk(Parse("main.tf", text, Options{}).File.Body.Blocks[0].Body.Attributes[0].Value, func(node syntax.Node) bool {
		got = append(got, text[node.Range().Start:node.Range().End])
		return true
	})
	const want = `"x\n${f(c.d.*.e, g.h.0[1])}"|x\n|f(c.d.*.e, g.h.0[1])|c.d.*.e|c.d|c|.*.e|.*|g.h.0[1]|g.h.0|g.h|g|0|1`
	if strings.Join(got, "|") != want {
		t.Errorf("got %s", strings.Join(got, "|"))
	}
}

func TestHalfTypedItemHidesNothing(t *testing.T) {
	for _, broken := range []string{"b", "b =", `b = "${var.`, `b = "${var.}"`, "b = [", "b = f(", `b "c"`, "?"} {
		result := Parse("main.tf", "a {\n  "+broken+"\n  z = 1\n}\nlast {}\n", Options{})
		if body := result.File.Body; len(result.Diagnostics) != 1 || body.Block("last") == nil || body.Blocks[0].Body.Attribute("z") == nil {
			t.Errorf("%s: got %v", broken, result.Diagnostics)
		}
	}
}
