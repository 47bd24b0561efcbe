package parse

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/syntax"
)

type testGuide struct{}

func (testGuide) Labels(key string) (int, bool) {
	count, ok := map[string]int{"resource": 2, "variable": 1, "provisioner": 1, "locals": 0, "rule": 0}[key]
	return count, ok
}

func (g testGuide) Inside(_ string, _ []string, provider string) Guide {
	if provider == "unknown" {
		return nil
	}
	return g
}

func (testGuide) Reading(key string) Reading {
	return map[string]Reading{"refs": AsExpression, "default": AsLiteral, "aws": AsRequirement}[key]
}

func parseJSON(text string) *Result { return JSON("main.tf.json", text, testGuide{}) }

const jsonSample = `{
  "//": "comment",
  "resource": {
    "t": [
      {
        "a": {
          "x": "\n\"\u00e9\ud83d\ude00 ${f(\"k\", var.y)}",
          "refs": ["a.b[0]"],
          "rule": [{"n": -1.5e3}, null],
          "m": {"${k}": true}
        }
      }
    ]
  }
}
`

func TestJSONShapes(t *testing.T) {
	for _, c := range [][3]string{
		{`{}`, `{}`, ``},
		{`[{"locals": {"a": 1}}, {"locals": {"a": 2}}]`, `{locals{a=1}; locals{a=2}}`, ``},
		{`{"resource": [{"t": [{"a": [{}, {}]}, {"b": {}}]}], "resource": {"t": {"c": {}}}}`, `{resource t a{}; resource t a{}; resource t b{}; resource t c{}}`, ``},
		{`{"provisioner": [{"a": {}}, {"b": {}}, {"a": {}}]}`, `{provisioner a{}; provisioner b{}; provisioner a{}}`, ``},
		{`{"//": "${", "variable": {"//": {"//": 1, "m": {"//": 2}}}}`, `{variable //{m={'//':2}}}`, ``},
		{`{"variable": {"a": null, "b": [], "c": [null]}}`, `{variable c{}}`, ``},
		{`{"resource": {}}`, `{}`, `syntax:1`},
		{`{"resource": {"t": null}}`, `{resource t{}~}`, `syntax:1`},
		{`{"variable": []}`, `{}`, `syntax:1`},
		{`{"rule": "${x}"}`, `{rule{}~}`, `syntax:1`},
		{`null`, `{}`, `syntax:1`},
		{`"a"`, `{}~`, `syntax:1`},
		{``, `{}~`, `syntax:1`},
		{"\ufeff{\"a\": 1}", `{a=1}`, `encoding:1`},
		{"{\"a\": 1,\n\"a\": 2}", `{a=1; a=2}`, `duplicate-argument:2`},
		{"{\"a\": {\"k\": 1,\n\"k\": 2}}", `{a={'k':1,'k':2}}`, `duplicate-argument:2`},
		{`{"rule": {"provider": "unknown", "b": {"c": {}, "c": {}}, "b": {}}}`, `{rule{provider='unknown'; b={'c':{},'c':{}}; b={}}}`, ``},
		{`{"a": "${x}", "b": "${x} ", "c": "$${x}", "d": "\u0024{x}", "e": "a\\b"}`, "{a=lone`x`; b=`x \" \"`; c='${x}'; d=lone`x`; e='a\\b'}", ``},
		{`{"default": {"${k}": ["${v}"]}}`, `{default={'${k}':['${v}']}}`, ``},
		{`{"refs": {"aws.a": ["list(string)", "a[\"k\"]"]}}`, `{refs={aws.a:[list(string),a['k']]}}`, ``},
		{`{"refs": ["${a.b}"]}`, `{refs=[?]}`, `syntax:1`},
		{`{"aws": {"source": "a/${b}", "configuration_aliases": ["aws.x"]}}`, `{aws={'source':'a/${b}','configuration_aliases':[aws.x]}}`, ``},
		{`{"a": "\n\n${var."}`, "{a=`\"\\n\\n\" var.`}", `syntax:1`},
	} {
		result := parseJSON(c[0])
		checkSpans(t, result)
		if tree := show(result.File.Body); tree != c[1] || faults(result) != c[2] {
			t.Errorf("%s\n got %s %q\nwant %s %s", c[0], tree, messages(result.Diagnostics), c[1], c[2])
		}
	}
}

func TestJSONSpansAreExactAfterEscapes(t *testing.T) {
	var spanned []string
	syntax.Walk(parseJSON(jsonSample).File.Body.Blocks[0].Body.Attribute("x").Value, func(node syntax.Node) bool {
		spanned = append(spanned, jsonSample[node.Range().Start:node.Range().End])
		return true
	})
	const want = `"\n\"\u00e9\ud83d\ude00 ${f(\"k\", var.y)}"|\n\"\u00e9\ud83d\ude00 |f(\"k\", var.y)|\"k\"|var.y|var`
	if got := strings.Join(spanned, "|"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestBrokenJSON(t *testing.T) {
	for _, c := range [][3]string{
		{`"x": 1`, `x=1`, "syntax:4"},
		{`"x": 1,,`, `x=1`, "syntax:4"},
		{`"x": [1,],`, `x=[1]`, "syntax:4"},
		{`"x": [1,`, `x=[1]`, "syntax:4"},
		{`"x": {"k": 1,`, `x={'k':1}`, "syntax:4"},
		{`"x": "abc`, `x='abc'`, "syntax:4"},
		{`"x": "${var.`, "x=lone`var.`", "syntax:4"},
		{`"x": "\q",`, `x='\q'`, "syntax:4"},
		{`"x": ,`, `x=?`, "syntax:4"},
		{`"x":`, `x=?`, "syntax:4"},
		{`"x"`, `x=?`, "syntax:4"},
		{`"x",`, `x=?`, "syntax:4"},
		{`"x`, `x=?`, "syntax:4"},
		{`x: 1,`, `x=1`, "syntax:4"},
		{`"x": tru,`, `x=?`, "syntax:4"},
		{`"x": 1, // why`, `x=1`, "syntax:4"},
		{"\"rule\": {\n        \"k\": 1", `rule{k=1}~`, "syntax:4"},
	} {
		result := parseJSON("{\n  \"variable\": {\n    \"a\": {\n      " + c[0] + "\n      \"y\": 2\n    },\n    \"b\": {}\n  }\n}\n")
		checkSpans(t, result)
		tree := strings.Replace(show(result.File.Body), "y=2}~", "y=2}", 1)
		if want := "{variable a{" + c[1] + "; y=2}; variable b{}}"; tree != want || faults(result) != c[2] {
			t.Errorf("%s\n got %s %q\nwant %s %s", c[0], tree, messages(result.Diagnostics), want, c[2])
		}
	}
}

func TestPlaceholderIsFoundInJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"|"}`:                                  "Attribute",
		`{"resource": {"|"}}`:                    "Block",
		`{"resource": {"|": {"a": {}}}}`:         "Block",
		`{"resource": {"|": {}}}`:                "Block",
		`{"resource": {"t": {"a": {"|`:           "Block Attribute",
		`{"rule": {"a": 1 "|" "b": 2}}`:          "Block Attribute",
		`{"rule": {"a": {"|"}}}`:                 "Block Attribute Object Literal",
		`{"rule": {"a": "\"${f(var.|"}}`:         "Block Attribute Template Call GetAttr",
		`{"rule": {"a": "${[for v in xs : v.|"}`: "Block Attribute Template For GetAttr",
		`{"rule": {"refs": ["a.|"]}}`:            "Block Attribute Tuple GetAttr",
	} {
		if got := pathToPlaceholder(t, text, parseJSON); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestJSONDigest(t *testing.T) {
	digest := func(text string) uint64 { return parseJSON(text).File.Body.Blocks[0].Digest }
	base := digest(`{"resource": {"t": {"a": {}}}}`)
	if base == 0 || base != digest(`  {"resource": {"t": {"a": {}}}}`) {
		t.Error("a shift changed the digest")
	}
	if base == digest(`{"resource": {"u": {"a": {}}}}`) || base == digest(`{"resource": {"t":  {"a": {}}}}`) {
		t.Error("a changed or moved label kept the digest")
	}
}

// checkJSON compares what is valid with encoding/json, and literal values with hcl's own JSON parser.
func checkJSON(t *testing.T, text string) {
	t.Helper()
	checkSpans(t, parseJSON(text))
	root, diagnostics := jsontree.Parse("", text, 0)
	if hitsLimit(diagnostics) {
		return
	}
	if json.Valid([]byte(text)) != (len(diagnostics) == 0) {
		t.Fatalf("%.300q: encoding/json disagrees with %q", text, messages(diagnostics))
	}
	if theirs, faults := hcljson.ParseExpression([]byte(text), ""); !faults.HasErrors() && len(diagnostics) == 0 {
		checkJSONValue(t, (&jsonLowerer{}).expr(&root, AsLiteral, false), theirs)
	}
}

func checkJSONValue(t *testing.T, ours syntax.Expr, theirs hcl.Expression) {
	t.Helper()
	if r := theirs.Range(); ours.Range() != (syntax.Span{Start: r.Start.Byte, End: r.End.Byte}) {
		t.Fatalf("%s spans %v, but in hcl %v", show(ours), ours.Range(), r)
	}
	switch ours := ours.(type) {
	case *syntax.Tuple:
		elements, _ := hcl.ExprList(theirs)
		for i, element := range elements {
			checkJSONValue(t, ours.Elements[i], element)
		}
	case *syntax.Object:
		pairs, _ := hcl.ExprMap(theirs)
		for i, pair := range pairs {
			checkJSONValue(t, ours.Items[i].Key, pair.Key)
			checkJSONValue(t, ours.Items[i].Value, pair.Value)
		}
	default:
		if value, _ := theirs.Value(nil); show(ours) != showValue(value) {
			t.Fatalf("got %s, but hcl %#v", show(ours), value)
		}
	}
}

func TestRandomJSONEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for end := range len(jsonSample) {
		checkJSON(t, jsonSample[:end])
		for range 5 {
			checkJSON(t, mutate(random, jsonSample))
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(jsonSample)
	f.Add(`[{"aws": {"configuration_aliases": ["a."]}, "variable": {"v": {"default": "\ud800${"}}}]`)
	f.Fuzz(checkJSON)
}
