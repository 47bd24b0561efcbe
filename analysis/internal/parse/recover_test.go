package parse

import (
	"fmt"
	"strings"
	"testing"

	"tfls/analysis/syntax"
)

func TestBrokenValueLosesNothingElse(t *testing.T) {
	for _, c := range [][2]string{
		{``, `?`},
		{`aws_vpc.main.`, `aws_vpc.main.`},
		{`a[*].`, `a<*.>`},
		{`a.*.`, `a<*.>`},
		{`a[`, `a[?]`},
		{`a[*`, `a<*>`},
		{`a["k`, `a['k']`},
		{`[for v in xs : v.]`, `[for ,v in xs:v.]`},
		{`[for v in xs : v.`, `[for ,v in xs:v.]`},
		{`[for v in `, `[for ,v in ?:?]`},
		{`{ for k, v in m : k => `, `[for k,v in m:k=>?]`},
		{`{ for k, v in m : k }`, `[for k,v in m:k=>?]`},
		{`f(a, `, `f(a,?)`},
		{`f(a b)`, `f(a,b)`},
		{`f(g(a.), b)`, `f(g(a.),b)`},
		{`f([{ k = (1`, `f([{'k':(1)}])`},
		{`f("abc)`, `f('abc)')`},
		{`f(a]`, `f(a,?)`},
		{`"${var.`, "lone`var.`"},
		{`"${var."`, "lone`var.`"},
		{`"a${var.}b"`, "`\"a\" var. \"b\"`"},
		{`"${`, "lone`?`"},
		{`"${f(a, }"`, "lone`f(a,?)`"},
		{`"${HOME:-x} ${b}"`, "`HOME \" \" b`"},
		{`"%{ if a }x"`, "`if a`\"x\"``"},
		{`"%{ for v in xs }${v.}%{ endfor }"`, "`for ,v in xs`v.``"},
		{`"%{ endif }"`, "`?`"},
		{`"abc`, `'abc'`},
		{`"a\qb"`, `'a\qb'`},
		{`'abc'`, `?`},
		{`${var.a}`, `?`},
		{`[1, 2`, `[1,2]`},
		{`[1,, 2]`, `[1,?,2]`},
		{`{`, `{}`},
		{`{ a = 1`, `{'a':1}`},
		{`{ a = 1, b }`, `{'a':1,'b':?}`},
		{`{ a = "x }`, `{'a':'x }'}`},
		{`a ? `, `(a ? ? : ?)`},
		{`a ? b`, `(a ? b : ?)`},
		{`a + `, `(a+?)`},
		{`provider::aws::`, `provider::aws::(?)`},
		{`1.2.3`, `?`},
		{`1)`, `1`},
		{`1,`, `1`},
		{"<<EOT\n    text", "<<`\"    text\\n\"`"},
		{"a\n    ? b\n    : c", `a`},
		{"\"one\ntwo\"", `'one'`},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			for _, after := range [][2]string{{"  y = 2\n  b {\n    z = 3\n  }\n", "; y=2; b{z=3}"}, {"", ""}} {
				text := "r \"a\" {\n  w = 1\n  x = " + c[0] + "\n" + after[0] + "}\n\nlocals {\n  l = 4\n}\n\nv \"n\" {}\n"
				result := Native("main.tf", strings.ReplaceAll(text, "\n", lineEnd), nil)
				checkSpans(t, result)
				want := "{r a{w=1; x=" + c[1] + after[1] + "}~; locals{l=4}; v n{}}"
				if got := strings.ReplaceAll(show(result.File.Body), `\r`, ""); got != want {
					t.Errorf("%q\n got %s\nwant %s", c[0], got, want)
				}
				line := 3 + strings.Count(c[0], "\n    ?")
				if got := faults(result); got != fmt.Sprint("syntax:", line) || result.File.Partial {
					t.Errorf("%q: got %s %q, partial %v", c[0], got, messages(result.Diagnostics), result.File.Partial)
				}
			}
		}
	}
}

func TestBrokenStructure(t *testing.T) {
	const later = "\nv \"n\" {}\n"
	for name, c := range map[string]struct{ text, tree, faults string }{
		"bare word":            {"r {\n  word\n  y = 2\n}" + later, "{r{word=?; y=2}~; v n{}}", "syntax:2"},
		"bare word at top":     {"reso" + later, "{reso=?; v n{}}~", "syntax:1"},
		"unclosed block":       {"r {\n  x = 1\n" + later, "{r{x=1}~; v n{}}", "syntax:1"},
		"unclosed, no label":   {"r {\n  x = 1\n\nlocals {\n  y = 2\n}\n", "{r{x=1}~; locals{y=2}}", "syntax:1"},
		"unclosed inner block": {"r {\n  b {\n    x = 1\n  y = 2\n}" + later, "{r{b{x=1}~; y=2}; v n{}}", "syntax:2"},
		"unclosed last inner":  {"r {\n  b {\n    x = 1\n}" + later, "{r{b{x=1}~}; v n{}}", "syntax:2"},
		"unclosed object":      {"r {\n  t = {\n    k = 1\n  y = 2\n}" + later, "{r{t={'k':1}; y=2}~; v n{}}", "syntax:2"},
		"surplus brace":        {"r {\n  x = 1\n  }\n  y = 2\n}" + later, "{r{x=1; y=2}~; v n{}}", "syntax:3"},
		"surplus at top":       {"r {\n  x = 1\n}\n}" + later, "{r{x=1}; v n{}}", "syntax:4"},
		"no opening brace":     {"r \"a\"\n  x = 1\n}" + later, "{r a{x=1}; v n{}}~", "syntax:1"},
		"no inner opening":     {"r {\n  b\n    x = 1\n  }\n  y = 2\n}" + later, "{r{b{x=1}; y=2}~; v n{}}", "syntax:2"},
		"brace on next line":   {"r \"a\"\n{\n  x = 1\n}" + later, "{r a{x=1}; v n{}}~", "syntax:1"},
		"unclosed label":       {"r \"a\" \"b {\n  x = 1\n}" + later, "{r a b{x=1}; v n{}}~", "syntax:1"},
		"half a header":        {"r \"aws_" + later, "{r aws_{}~; v n{}}~", "syntax:1"},
		"equals in header":     {"r \"a\" = {\n  x = 1\n}" + later, "{r a{x=1}; v n{}}~", "syntax:1"},
		"two on one line":      {"r { x = 1, y = 2 }" + later, "{r{x=1; y=2}~; v n{}}", "syntax:1"},
		"quoted name":          {"r {\n  \"x\" = 1\n  y = 2\n}" + later, "{r{y=2}~; v n{}}", "syntax:2"},
		"block in object":      {"r {\n  t = {\n    b {\n      k = 1\n    }\n  }\n}" + later, "{r{t={'b':{'k':1}}}~; v n{}}", "syntax:3"},
		"missing comma":        {"r {\n  x = [\n    1\n    2,\n  ]\n}" + later, "{r{x=[1,2]}~; v n{}}", "syntax:3"},
		"two mistakes":         {"r {\n  x = f(\n  y = \"a\n  z = 3\n}" + later, "{r{x=f(?); y='a'; z=3}~; v n{}}", "syntax:2 syntax:3"},
		"no indentation":       {"r {\nx = f(\nb {\ny = 2\n}\n}" + later, "{r{x=f(?); b{y=2}}~; v n{}}", "syntax:2"},
		"in a heredoc":         {"r {\n  x = <<E\n${var.\nE\n  y = 2\n}" + later, "{r{x=<<`var. \"\\n\"`; y=2}~; v n{}}", "syntax:3"},
		"header in a heredoc":  {"r {\n  w = (\n  x = <<E\np \"a\" {\n}\nE\n}" + later, "{r{w=(?); x=<<`\"p \\\"a\\\" {\\n}\\n\"`}~; v n{}}", "syntax:2"},
		"unclosed comment":     {"r {}\n/* gone" + later, "{r{}; v n{}}~", "syntax:2"},
		"variables file":       {"a = [1,\nb = \"x\nc = 3\n", "{a=[1,?]; b='x'; c=3}~", "syntax:1 syntax:2"},
		"repeated argument":    {"r {\n  x = 1\n  x = 2\n}" + later, "{r{x=1; x=2}; v n{}}", "duplicate-argument:3"},
		"repeated at top":      {"x = 1\nx = 2\n", "{x=1; x=2}", "duplicate-argument:2"},
	} {
		result := Native("main.tf", c.text, nil)
		checkSpans(t, result)
		if tree := show(result.File.Body); tree != c.tree || faults(result) != c.faults {
			t.Errorf("%s:\n got %s %s %q\nwant %s %s", name, tree, faults(result), messages(result.Diagnostics), c.tree, c.faults)
		}
	}
}

// pathToPlaceholder names the nodes that lead to a word put in at the | of text.
func pathToPlaceholder(t *testing.T, text string, parse func(string) *Result) string {
	t.Helper()
	const word = "placeholder"
	result := parse(strings.Replace(text, "|", word, 1))
	checkSpans(t, result)
	path := syntax.PathTo(result.File.Body, strings.Index(text, "|")+1)
	if !strings.Contains(show(path[len(path)-1]), word) {
		t.Errorf("%q: the placeholder is not in %s", text, show(path[len(path)-1]))
	}
	var names []string
	for _, node := range path {
		if name := strings.TrimPrefix(fmt.Sprintf("%T", node), "*syntax."); name != "Body" {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func TestPlaceholderIsFound(t *testing.T) {
	for text, want := range map[string]string{
		"|":                                       "Attribute",
		"r |":                                     "Block",
		"r \"|":                                   "Block",
		"r \"a\" \"|\"":                           "Block",
		"r \"|\" {\n}":                            "Block",
		"r { | }":                                 "Block Attribute",
		"r {\n|\n  y = 1\n}":                      "Block Attribute",
		"r {\n  b {\n    |":                       "Block Block Attribute",
		"r {\n  dynamic \"|\n  y = 1\n}":          "Block Block",
		"r {\n  x = { | }\n}":                     "Block Attribute Object Literal",
		"r {\n  x = {\n    |\n    k = 1\n  }\n}":  "Block Attribute Object Literal",
		"r {\n  x = f({ k = 1, |\n}":              "Block Attribute Call Object Literal",
		"r {\n  x = f(a, var.|\n  y = 1\n}":       "Block Attribute Call GetAttr",
		"r {\n  x = f(\n    a,\n    |\n}":         "Block Attribute Call Name",
		"r {\n  x = [for v in |\n}":               "Block Attribute For Name",
		"r {\n  x = [for v in xs : { k = v.|\n}":  "Block Attribute For Object GetAttr",
		"r {\n  x = { for k, v in m : v.| }\n}":   "Block Attribute For GetAttr",
		"r {\n  x = [for v in xs : v if v.|\n}":   "Block Attribute For GetAttr",
		"r {\n  x = a ? |\n}":                     "Block Attribute Conditional Name",
		"r {\n  x = provider::aws::|\n}":          "Block Attribute Call",
		"r {\n  x = \"a${var.|\n}":                "Block Attribute Template GetAttr",
		"r {\n  x = \"a${f(var.|\"\n}":            "Block Attribute Template Call GetAttr",
		"r {\n  x = \"%{ for v in xs }${v.|\n}":   "Block Attribute Template TemplateFor Template GetAttr",
		"r {\n  x = <<E\n  ${var.|\n  more\nE\n}": "Block Attribute Template GetAttr",
		"r {\n  x = <<E\n    ${var.|\n}":          "Block Attribute Template GetAttr",
		"r {\n  w = (\n  x = a[|\n}":              "Block Attribute Index Name",
	} {
		for _, rest := range []string{"", "\n", "\n\nv \"n\" {\n  z = 1\n}\n"} {
			if got := pathToPlaceholder(t, text+rest, func(text string) *Result { return Native("main.tf", text, nil) }); got != want {
				t.Errorf("%q: got %s, want %s", text+rest, got, want)
			}
		}
	}
}

func TestFileIsPartialOnlyIfADeclarationMayBeLost(t *testing.T) {
	for text, want := range map[string]bool{
		"locals {\n  a = var.\n}\n":                    false,
		"locals {\n  \"a\" = 1\n}\n":                   true,
		"variable \"a {\n}\n":                          true,
		`{"variable": {"a": {"default": 1,}}}`:         false,
		`{"variable": {"a": {"default": 1, "b": {}}}`:  true,
		`{"locals": {"a": "x, "b": 1}, "variable": 1}`: true,
	} {
		result := parseNative(text)
		if text[0] == '{' {
			result = parseJSON(text)
		}
		if result.File.Partial != want || len(result.Diagnostics) == 0 {
			t.Errorf("%q: got %v with %q", text, result.File.Partial, messages(result.Diagnostics))
		}
	}
}
