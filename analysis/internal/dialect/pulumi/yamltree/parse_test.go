package yamltree

import (
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
)

var scalars = []struct{ source, written string }{
	{"x ${name} y", "name"},
	{"é😀 ${name}", "name"},
	{"one\n   two ${name}", "name"},
	{"'it''s ${name}'", "name"},
	{"'${name}'''", "name"},
	{`"\t\"\u00e9\x20\\ ${name}\n"`, "name"},
	{`"${n\x61me}"`, `n\x61me`},
	{"\"one \\\n   two\n\n  ${name} \"", "name"},
	{"| # name\n  one\n    ${name}", "name"},
	{">-\n  one\n  two\n\n  # ${name}", "name"},
	{"|2+\n    deep ${name}", "name"},
}

func TestScalarsHaveExactRanges(t *testing.T) {
	for _, scalar := range scalars {
		for _, newline := range []string{"\n", "\r\n"} {
			for _, before := range []string{"é: ", "\ufeffé: ", "a: \"\u2028\"\né: !!str &a "} {
				text := strings.ReplaceAll(before+scalar.source+"\n\nlast: 1\n", "\n", newline)
				file := Parse("f", text)
				node := file.Root.Get("é")
				if node == nil {
					t.Fatalf("%q: %v", text, file.Diagnostics)
				}
				if got, want := text[node.Start:node.End], strings.ReplaceAll(scalar.source, "\n", newline); got != want {
					t.Errorf("%q: the scalar spans %q", text, got)
				}
				at := strings.LastIndex(node.Text, "name")
				place := node.Place(at, at+len("name"))
				if got := text[place.Start:place.End]; got != scalar.written || text[place.End] != '}' {
					t.Errorf("%q: the name spans %q at %d", text, got, place.Start)
				}
			}
		}
	}
}

func TestCollectionsHaveExactRanges(t *testing.T) {
	for _, source := range []string{"[]", "{ }", "[1, [2] , # ]\n  ]", "{a: , b}", "{a: 'x'}", "[a: b]", "- 1\n  - x: y", "b:\n    c: [1]"} {
		text := "a:\n  " + source + " # end\nz: 1"
		if node := Parse("f", text).Root.Get("a"); text[node.Start:node.End] != source {
			t.Errorf("%q spans %q", source, text[node.Start:node.End])
		}
	}
}

func TestScalarKinds(t *testing.T) {
	for source, want := range map[string]Node{
		"~": {Kind: Null}, "": {Kind: Null}, "True": {Kind: Bool, Number: 1}, "yes": {Kind: String}, "'1'": {Kind: String},
		"0x10": {Kind: Number, Number: 16}, "010": {Kind: Number, Number: 8}, "-2.5": {Kind: Number, Number: -2.5},
		"2012-10-17": {Kind: String}, "!!str 1": {Kind: String},
	} {
		if got := Parse("f", "a: "+source).Root.Get("a"); got.Kind != want.Kind || got.Number != want.Number {
			t.Errorf("%q is kind %d, number %v", source, got.Kind, got.Number)
		}
	}
}

var brokenLines = []string{"half", "k: [1, 2", "k: {x: 1", "k: 'open", "k: \"open", "k: [${x}]", "k: a: b", "\tk: 1", "k: *nowhere", "k: \x01", "k: \xff", "k: @x"}

func TestABrokenLineHidesNothingElse(t *testing.T) {
	for _, line := range brokenLines {
		before := "a:\n  b: 1\n"
		file := Parse("f", before+"  "+line+"\n  c: 2\nd: 3\n")
		if a := file.Root.Get("a"); a.Get("b") == nil || a.Get("c") == nil || file.Root.Get("d") == nil {
			t.Errorf("%q hides its neighbours", line)
			continue
		}
		if len(file.Diagnostics) != 1 || strings.Count(file.Text[:file.Diagnostics[0].Span.Start], "\n") != 2 {
			t.Errorf("%q: %+v", line, file.Diagnostics)
		}
		if !file.Broken(file.Root.Get("a").Span) || file.Broken(file.Root.Get("d").Span) {
			t.Errorf("%q: gaps %v", line, file.Gaps)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, text := range []string{
		"a: " + strings.Repeat("x", limit.YAMLSize),
		"a: " + strings.Repeat("[", limit.Nesting+5) + strings.Repeat("]", limit.Nesting+5),
		"a: " + strings.Repeat("[", 100_000),
	} {
		if found := Parse("f", text).Diagnostics; len(found) != 1 || found[0].Code != diag.Limit {
			t.Errorf("%.20q: %.200v", text, found)
		}
	}
	if file := Parse("f", "a: 1\n"+strings.Repeat("k: a: b\n", 1000)); file.Root.Get("a") == nil {
		t.Error("too many errors hide what precedes them")
	}
}

func FuzzParse(f *testing.F) {
	for _, scalar := range scalars {
		f.Add("a: " + scalar.source)
	}
	for _, line := range brokenLines {
		f.Add("a:\n  - " + line + "\nb: &x [1]\nc: *x")
	}
	f.Fuzz(func(t *testing.T, text string) {
		var visit func(*Node)
		visit = func(n *Node) {
			if n == nil {
				return
			}
			if place := n.Place(0, len(n.Text)); n.Start > n.End || n.End > len(text) || n.Kind == String && place.End > len(text) {
				t.Fatalf("a node spans %v and its text %v", n.Span, place)
			}
			visit(n.Key)
			for _, item := range n.Items {
				visit(item)
			}
		}
		visit(Parse("f", text).Root)
	})
}
