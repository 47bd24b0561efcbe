package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/syntax"
)

// cursorFile writes an archive, and returns the file with the cursor.
func cursorFile(t *testing.T, archive string) (snapshot *analysis.Snapshot, at syntax.Location, text string) {
	p := analysistest.Write(t, archive)
	snapshot = p.Snapshot()
	text, _ = snapshot.Text(p.Cursor.Path)
	return snapshot, p.Cursor, text
}

func TestTokens(t *testing.T) {
	for archive, want := range map[string]string{
		"‸resource \"random_string\" \"a\" {\n  count = 1 # if\n  number = true\n  lifecycle { ignore_changes = [length] }\n}\n": "" +
			"resource:keyword random_string:type a:variable.declaration count:keyword 1:number # if:comment number:property.deprecated " +
			"true:keyword.defaultLibrary lifecycle:struct ignore_changes:property length:property",
		"-- a.tf --\nresource \"random_pet\" \"a\" {}\n-- b.tf --\n‸locals { x = [for var in [random_pet.a] : upper(var.id) if path.cwd] }": "" +
			"locals:keyword x:variable.declaration for:keyword var:parameter.declaration in:keyword random_pet:type a:variable " +
			"upper:function.defaultLibrary var:parameter id:property.readonly if:keyword path:namespace.defaultLibrary cwd:property",
		"‸locals {\r\n  x = <<E\r\n# a\r\n\r\nb ${data.t.n}\r\nE\r\n  /* c\r\n d */\r\n}": "" +
			"locals:keyword x:variable.declaration # a:string b :string data:namespace.defaultLibrary t:type n:variable /* c:comment  d */:comment",
		"‸variable \"v\" { type = object({ k = string }) }": "variable:keyword v:variable.declaration type:property object:type k:property string:type",
		"‸output \"o\" {\n  value = var.\n# c\n":            "output:keyword o:variable.declaration value:property var:namespace.defaultLibrary # c:comment",
		"-- a.tf.json --\n‸" + `{"output": {"o": {"value": "a\n${var.v}"}, "p": {"value": 1}}}`: "" +
			"output:keyword o:variable.declaration value:property var:namespace.defaultLibrary v:variable p:variable.declaration value:property",
		"-- a.tfvars --\n‸v = { k = \"//\" }":                                                 `v:property k:property "//":string`,
		"-- a.tftpl --\n‸# %{ for h in hosts }${h}%{ endfor }":                                "for:keyword h:parameter.declaration in:keyword hosts:variable h:parameter endfor:keyword",
		"-- a.tf.j2 --\n‸{% for n in 'ab' %}\noutput \"{{ n }}\" { value = 1 }\n{% endfor %}": "output:keyword value:property",
		"-- Pulumi.yaml --\n‸name: a":                                                         "",
	} {
		snapshot, at, text := cursorFile(t, archive)
		tokens, err := snapshot.Tokens(t.Context(), at.Path, syntax.Span{End: len(text)})
		kinds, modifiers := analysis.TokenLegend()
		var got []string
		for _, token := range tokens {
			word := text[token.Start:token.End] + ":" + kinds[token.Kind]
			for i, modifier := range modifiers {
				if token.Modifiers&(1<<i) != 0 {
					word += "." + modifier
				}
			}
			got = append(got, word)
		}
		if got := strings.Join(got, " "); err != nil || got != want {
			t.Errorf("%s\ngot  %s (%v)\nwant %s", archive, got, err, want)
		}
	}
}

func TestHints(t *testing.T) {
	const module = `‸variable "zones" { type = set(string) }
variable "loose" {}
locals {
  one     = 1
  sorted  = sort(var.zones)
  loose   = var.loose
  lengths = [for zone in var.zones : length(zone)]
}
resource "random_pet" "a" { prefix = local.one }
output "size" { value = "${random_pet.a.length}" }
`
	const quiet = "sorted: list(string)|lengths: tuple([number, ...])|value: number"
	for _, c := range []struct{ archive, level, want string }{
		{module, "off", ""},
		{module, "", quiet},
		{module, "quiet", quiet},
		{module, "all", "one: number|sorted: list(string)|lengths: tuple([number, ...])|zone: string|local.one: number → string|value: number"},
		{"‸resource \"aws_vpc\" \"a\" {}\nlocals { ids = [for vpc in [aws_vpc.a] : vpc.id][0] }", "", "ids: string (aws_vpc id)"},
		{"-- a.tf.json --\n‸" + `{"locals": { "a": "${upper(1)}"}}`, "", `"a": string`},
		{"‸locals {\n a = merge({ first_long_name = 1, second_long_name = 2 })\n b = [\n", "", "a: object({first_long_name = number, secon…"},
	} {
		snapshot, at, text := cursorFile(t, c.archive)
		hints, err := snapshot.Hints(t.Context(), at.Path, syntax.Span{End: len(text)}, analysis.HintLevel(c.level))
		var got []string
		for _, hint := range hints {
			got = append(got, text[strings.LastIndexByte(text[:hint.Offset], ' ')+1:hint.Offset]+hint.Label)
		}
		if got := strings.Join(got, "|"); err != nil || got != c.want {
			t.Errorf("level %q: got %s (%v), want %s", c.level, got, err, c.want)
		}
	}
}

const outlined = `‸# one
# two
# region values
locals {
  a = merge({
    k = 1 # no
    # fold
    }, {
    k = 2
  })
  b = <<-E
    %{ for x in [1] }
    ${x}
    %{ endfor }
  E
  c = [
  ]
}
# endregion
`

func TestFolds(t *testing.T) {
	const want = "1-2comment 3-19region 4-17 5-9 8-9 11-14 12-13"
	for archive, want := range map[string]string{
		outlined: want,
		strings.ReplaceAll(outlined, "\n", "\r\n"):                                      want,
		"‸locals {\n  a = \"open\n  b = 1\n}\n\noutput \"o\" {\n  value = 1\n}\n":       "1-3 6-7",
		"-- a.tf.json --\n‸{\n\"output\": {\n\"o\": {\n\"value\": [\n1\n]\n}\n}\n}\n":   "1-8 2-7 3-6 4-5",
		"-- a.tf.j2 --\n‸{% for n in 'ab' %}\nlocals {\n  {{ n }} = 1\n}\n{% endfor %}": "2-3",
	} {
		snapshot, at, text := cursorFile(t, archive)
		folds, err := snapshot.Folds(t.Context(), at.Path)
		var got []string
		for _, fold := range folds {
			got = append(got, fmt.Sprintf("%d-%d%s", 1+strings.Count(text[:fold.Start], "\n"), 1+strings.Count(text[:fold.End], "\n"), fold.Kind))
		}
		if got := strings.Join(got, " "); err != nil || got != want {
			t.Errorf("%s\ngot %s (%v), want %s", archive, got, err, want)
		}
	}
}

func TestSelections(t *testing.T) {
	for _, archive := range []string{
		"«locals «{ «a = «{ «k = «upper(«\"«x${««var.«n‸ame»»[0]»}»\"»)»» }»» }»»\n",
		"«output «\"«n‸ame»\"» {}»\n",
		"«locals «{\n  «# a ‸note»\n}»»\n",
		"-- a.tf.json --\n«{«\"output\": «{«\"o\": «{«\"value\": «[«1‸2», 3]»»}»»}»»}»\n",
	} {
		p := analysistest.Write(t, archive)
		var want []syntax.Span
		for _, marked := range slices.Backward(p.Ranges) {
			want = append(want, marked.Span)
		}
		text, _ := p.Snapshot().Text(p.Cursor.Path)
		want = append(want, syntax.Span{End: len(text)})
		if got, err := p.Snapshot().Selections(t.Context(), p.Cursor.Path, p.Cursor.Span.Start); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\ngot %v (%v), want %v", archive, got, err, want)
		}
	}
}

// checkOutline holds a file's tokens, folds, hints and selections to what editors rely on, and returns the tokens.
func checkOutline(t *testing.T, snapshot *analysis.Snapshot, path string, offset int) []analysis.Token {
	t.Helper()
	text, _ := snapshot.Text(path)
	whole := syntax.Span{End: len(text)}
	tokens, err := snapshot.Tokens(t.Context(), path, whole)
	if err != nil {
		t.Fatal(err)
	}
	for i, token := range tokens {
		if token.Start >= token.End || strings.ContainsAny(text[token.Start:token.End], "\r\n") || i > 0 && token.Start < tokens[i-1].End {
			t.Errorf("%s: the token %v is empty, spans lines or overlaps another", path, token)
		}
	}
	folds, _ := snapshot.Folds(t.Context(), path)
	for i, fold := range folds {
		crosses := func(earlier analysis.Fold) bool { return earlier.End > fold.Start && !earlier.Covers(fold.Span) }
		if !strings.Contains(text[fold.Start:fold.End], "\n") || slices.ContainsFunc(folds[:i], crosses) {
			t.Errorf("%s: the fold %v is of one line or crosses another", path, fold)
		}
	}
	hints, _ := snapshot.Hints(t.Context(), path, whole, "all")
	for _, hint := range hints {
		if !whole.Touches(hint.Offset) || strings.Contains(hint.Label, "\n") {
			t.Errorf("%s: bad hint %v", path, hint)
		}
	}
	spans, _ := snapshot.Selections(t.Context(), path, offset)
	for i, span := range spans {
		if !span.Touches(offset) || !whole.Covers(span) || i > 0 && !span.Covers(spans[i-1]) {
			t.Errorf("%s: the selections at %d do not nest: %v", path, offset, spans)
		}
	}
	return tokens
}

func TestHalfTypedText(t *testing.T) {
	p := analysistest.Write(t, "")
	workspace, err := analysis.NewWorkspace(p.Options)
	if err != nil {
		t.Fatal(err)
	}
	const faulty = "resource \"random_integer\" \"é\" {\r\n  for_each = [\"${local.a}\"]\r\n  min = \"a${var.x}\"\r\n  keepers { a = local.b }\r\n}\r\n"
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range [][2]string{
		{"main.tf", strings.TrimPrefix(outlined, "‸") + faulty},
		{"main.tf.json", `{"locals": {"a": "${[for x in var.y : \"é${x}\"]}", "b": 1}, "resource": {"random_integer": {"a": {"min": "a${local.a}"}}}}`},
		{"a.tf.j2", "{% for n in 'ab' %}\n" + faulty + "locals { {{ n }} = [\n{{ n }},\n] }\n{% endfor %}"},
		{"a.tftest.hcl", "variables { a = var.b }\nrun \"a\" {\n  assert { condition = \"${local.c}\" }\n}\n"},
		{"a.tftpl", "%{ if a.b ~}\n${c[0]}\n%{ else }é%{ endif }"},
	} {
		for range 40 {
			path, runes := p.Path(sample[0]), []rune(sample[1])
			from := random.IntN(len(runes))
			before := string(runes[:from])
			text := before + string(runes[min(from+random.IntN(1<<random.IntN(9)), len(runes)):])
			snapshot := workspace.Snapshot(map[string]string{path: text})
			checkOutline(t, snapshot, path, len(before))
			for _, span := range []syntax.Span{{Start: len(before), End: len(before)}, {End: len(text)}} {
				if _, err := snapshot.Actions(t.Context(), path, span, "quickfix", "refactor", "source"); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}
