package format

import (
	"slices"
	"strings"
	"testing"

	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// cases are also put to the real terraform fmt, by the oracle test.
var cases = map[string]struct{ text, want string }{
	"alignment":            {"a=1\nlong   =[ 1,2 ]\n", "a    = 1\nlong = [1, 2]\n"},
	"indentation":          {"x {\n\ty {\nz = 1 \n}\n   }\n", "x {\n  y {\n    z = 1\n  }\n}\n"},
	"lone interpolation":   {"a = \"${var.x}\"\n", "a = var.x\n"},
	"nested template":      {"a = \"${f(\"${x}y\")}\"\n", "a = f(\"${x}y\")\n"},
	"strip markers":        {"a = \"${~ x ~}\"\n", "a = x\n"},
	"two interpolations":   {"a = \"${x}${y}\"\nb = \"${x}-${y}\"\n", "a = \"${x}${y}\"\nb = \"${x}-${y}\"\n"},
	"inside a list":        {"a = [\"${x}\"]\n", "a = [\"${x}\"]\n"},
	"between operands":     {"a = \"${x}\" == \"${y}\"\n", "a = \"${x}\" == \"${y}\"\n"},
	"over several lines":   {"a = \"${\nx ?\n1 : 2\n}\"\n", "a = (x ?\n1 : 2)\n"},
	"already in brackets":  {"a = \"${(\nx\n)}\"\n", "a = (\n  x\n)\n"},
	"labels":               {"resource a \"b\" {}\n", "resource \"a\" \"b\" {}\n"},
	"quoted types":         {"variable \"a\" {\n  type = \"map\"\n}\nvariable \"b\" {\n  type = \"string\"\n}\n", "variable \"a\" {\n  type = map(string)\n}\nvariable \"b\" {\n  type = string\n}\n"},
	"bare collection":      {"variable \"a\" {\n  type = set\n}\n", "variable \"a\" {\n  type = set(any)\n}\n"},
	"type outside one":     {"x {\n  variable \"a\" {\n    type = \"map\"\n  }\n}\n", "x {\n  variable \"a\" {\n    type = \"map\"\n  }\n}\n"},
	"heredoc and comments": {"a=<<E\n  ${ x }  y\nE\n#  é  😀\nb=1    # c\n", "a = <<E\n  ${x}  y\nE\n#  é  😀\nb = 1 # c\n"},
	"CRLF stays":           {"a=\"${\r\nx}\"\r\nbb=2\r\n", "a  = x\r\nbb = 2\r\n"},
	"the BOM goes":         {"\ufeffa = 1\n", "a = 1\n"},
	"no final newline":     {"a=1", "a = 1"},
	"empty":                {"", ""},
}

func apply(text string, edits []syntax.Edit) string {
	var result strings.Builder
	at := 0
	for _, edit := range edits {
		result.WriteString(text[at:edit.Span.Start] + edit.Text)
		at = edit.Span.End
	}
	return result.String() + text[at:]
}

func TestEdits(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			edits, ok := Edits("main.tf", c.text)
			if got := apply(c.text, edits); !ok || got != c.want {
				t.Errorf("got %q, %v; want %q", got, ok, c.want)
			}
			for _, edit := range edits {
				if alone := apply(c.text, []syntax.Edit{edit}); len(parse.Native("main.tf", alone, nil).Diagnostics) > 0 {
					t.Errorf("one edit alone gives the invalid %q", alone)
				}
			}
		})
	}
}

func TestEditsTouchOnlyWhatChanges(t *testing.T) {
	edits, _ := Edits("f", "a = [1,2]\nb =   \"é\"\n")
	want := []syntax.Edit{
		{Location: syntax.Location{Path: "f", Span: syntax.Span{Start: 7, End: 7}}, Text: " "},
		{Location: syntax.Location{Path: "f", Span: syntax.Span{Start: 14, End: 16}}},
	}
	if !slices.Equal(edits, want) {
		t.Errorf("got %v, want %v", edits, want)
	}
}

func TestRefusals(t *testing.T) {
	for name, text := range map[string]string{
		"syntax error":         "a=  \nb=1\n",
		"repeated argument":    "a=1\na=2\n",
		"JSON":                 `{"a":  1}`,
		"too deep":             "a=" + strings.Repeat("(", 200_000) + "1" + strings.Repeat(")", 200_000),
		"Latin-1":              "a=\"\xe9\"\n",
		"broken by unwrapping": "a = \"${(x) +\n(y)}\"\n",
	} {
		if edits, ok := Edits("main.tf", text); ok || edits != nil {
			t.Errorf("%s: got %v, %v", name, edits, ok)
		}
	}
}
