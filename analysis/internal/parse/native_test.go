package parse

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/strict"
	"tfls/analysis/internal/parse/tolerant"
	"tfls/analysis/syntax"
)

const sample = `# A comment with a { and a "
resource "aws_vpc" main {
  count = var.on && !local.off ? 1 + 2 * -3 : 0 // }
  cidr  = provider::aws::parse(var.cidrs[ 0 ], var.m["k"].0.x, xs...)
  tags = {
    Name    = "vpc-${var.name}\n\u00e9 $${not} 100%"
    (var.k) = null, "q" : 1.5e3
  }
  ids = [for i, s in aws_subnet.a[*].tags[i] : s.*.id[0] if (s != true)]
  by  = { for s in xs : s.k => s... }

  inner { é = "%{ if a ~} x %{~ else }y%{ endif }" }
}

/* block
comment */
locals {
  text = <<-EOT
    }
    resource "not" "real" {
      %{ for k, v in m ~}
      ${v} $HOME
      %{ endfor }
  EOT
  lone = "${ a }"
}
top = ""
`

func TestLowering(t *testing.T) {
	for _, c := range [][2]string{
		{`""`, `''`},
		{`"a$${b}"`, `'a${b}'`},
		{`"${a}"`, "lone`a`"},
		{`"${"a"}"`, "lone`'a'`"},
		{`" ${~a}"`, "`a`"},
		{"<<E\n${a}\nE\n", "<<`a \"\\n\"`"},
		{"<<E\nE\n", "<<``"},
		{`"${a ? b : c}%{if a}b%{endif}"`, "`(a ? b : c) if a`\"b\"``"},
		{`a.b[0]["k"].1[i]`, `a.b[0]['k'][1][i]`},
		{`a[*].b[0]`, `a<*.b[0]>`},
		{`a.*.b[0]`, `a<*.b>[0]`},
		{`{a = 1, (b) = 2, c.d = 3, null = 4, 5 = 6}`, `{'a':1,(b):2,c.d:3,'null':4,5:6}`},
		{`1 - 2 - 3 * 4 == 5`, `(((1-2)-(3*4))==5)`},
		{`{for k, v in m : k => v... if c}`, `[for k,v in m:k=>v... if c]`},
	} {
		expr, diagnostics := Expression("x", c[0])
		if got := show(expr); got != c[1] || len(diagnostics) > 0 {
			t.Errorf("%q: got %s %q, want %s", c[0], got, messages(diagnostics), c[1])
		}
	}
}

func TestNamesSpanTheirText(t *testing.T) {
	for _, text := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		result := Native("main.tf", text, nil)
		if len(result.Diagnostics) > 0 || len(result.File.Body.Blocks) != 2 {
			t.Fatalf("got %s %q", show(result.File.Body), messages(result.Diagnostics))
		}
		syntax.Walk(result.File.Body, func(node syntax.Node) bool {
			for _, ident := range identsOf(node) {
				if got := text[ident.Start:ident.End]; got != ident.Name {
					t.Errorf("%q spans %q", ident.Name, got)
				}
			}
			return true
		})
	}
}

func identsOf(node syntax.Node) []syntax.Ident {
	switch n := node.(type) {
	case *syntax.Block:
		return append([]syntax.Ident{n.Type}, n.Labels...)
	case *syntax.Attribute:
		return []syntax.Ident{n.Name}
	case *syntax.Name:
		return []syntax.Ident{syntax.Ident(*n)}
	case *syntax.GetAttr:
		return []syntax.Ident{n.Name}
	case *syntax.Call:
		return []syntax.Ident{n.Name}
	case *syntax.For:
		return []syntax.Ident{n.KeyVar, n.ValueVar}
	case *syntax.TemplateFor:
		return []syntax.Ident{n.KeyVar, n.ValueVar}
	}
	return nil
}

func hitsLimit(diagnostics []diag.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.Limit })
}

// checkNative compares Native, and the tolerant parser alone, with hclsyntax on the whole text.
func checkNative(t *testing.T, text string) *Result {
	t.Helper()
	result := Native("main.tf", text, nil)
	checkSpans(t, result)
	if hitsLimit(result.Diagnostics) {
		return result
	}
	want, fault := strict.Body(text, 0)
	if (fault == nil) != (len(result.Diagnostics) == 0) {
		t.Fatalf("%.300q: hclsyntax says %v, Native %q", text, fault, messages(result.Diagnostics))
	}
	if fault == nil {
		got := syntax.Remap(result.File.Body, func(span syntax.Span) syntax.Span { return span })
		for _, block := range got.Blocks {
			block.Digest = 0
		}
		got.Blocks = append([]*syntax.Block(nil), got.Blocks...)
		checkSame(t, text, got, want)
	}
	if isPlainText(text) {
		got, diagnostics := tolerantBody("main.tf", text, 0)
		checkTolerant(t, text, got, diagnostics, want, fault)
	}
	return result
}

var signBeforeSpace = regexp.MustCompile(`[$%]\s`)

// isPlainText leaves out what hclsyntax's lexer treats by accident: broken UTF-8, carriage
// returns that stand alone or after a template's sign, and space after a sign that a marker may strip.
func isPlainText(text string) bool {
	if strings.Contains(text, "$\r") || strings.Contains(text, "%\r") {
		return false
	}
	if strings.Contains(text, "{~") && signBeforeSpace.MatchString(text) {
		return false
	}
	return strings.ToValidUTF8(text, "") == text && !strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r\ufeff")
}

func checkTolerant(t *testing.T, text string, got syntax.Node, diagnostics []diag.Diagnostic, want syntax.Node, fault *strict.Fault) {
	t.Helper()
	if (fault == nil) != (len(diagnostics) == 0) {
		t.Fatalf("%.300q: hclsyntax says %v, the tolerant parser %q", text, fault, messages(diagnostics))
	}
	if fault == nil {
		checkSame(t, text, got, want)
	}
}

func checkTemplate(t *testing.T, text string) {
	t.Helper()
	result := Template("t.tftpl", text)
	checkSpans(t, result)
	if isPlainText(text) && !hitsLimit(result.Diagnostics) {
		want, fault := strict.Template(text, 0)
		got, diagnostics := tolerant.Template("t.tftpl", text, 0)
		checkTolerant(t, text, got, diagnostics, want, fault)
	}
}

func checkReuse(t *testing.T, fresh, previous *Result) *Result {
	t.Helper()
	reused := Native("main.tf", fresh.File.Text, previous)
	if !reflect.DeepEqual(reused, fresh) {
		t.Fatalf("%q after %q differs from a fresh parse", fresh.File.Text, previous.File.Text)
	}
	return reused
}

var fragments = []string{
	"", "", "{", "}", "(", ")", "[", "]", `"`, "${", "%{", "$", "%", "~", "\\", "\n", "\r\n", " ", ".", ",", "=", ":", "?", "*", "-",
	"#", "/*", "*/", "<<EOT\n", "\nEOT\n", "a", "1", "e", "for ", " if ", "...", "::", "\nb {}\n", "null",
}

func mutate(random *rand.Rand, text string) string {
	start := random.IntN(len(text) + 1)
	end := min(start+random.IntN(3)*random.IntN(4), len(text))
	return text[:start] + fragments[random.IntN(len(fragments))] + text[end:]
}

func TestRandomEditsAgreeWithHCLSyntaxAndWithFreshParses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	previous := checkNative(t, sample)
	for range 1500 {
		text := previous.File.Text
		if len(previous.Diagnostics) > 0 && random.IntN(3) > 0 {
			text = sample
		}
		previous = checkReuse(t, checkNative(t, mutate(random, text)), previous)
	}
}

func TestHCLSyntaxDecidesWhatIsUnusual(t *testing.T) {
	for _, text := range []string{"a = <<E\n}$ \n${~b}\nE\n", "a = <<E\n$\r\nE\n", "a = <<E\n\r\r\nE\n", "a = <<-E\n \u0301b\n  c\nE\n"} {
		if isPlain(text) {
			t.Errorf("%q is taken for plain", text)
		}
		want, fault := strict.Body(text, 0)
		if got, diagnostics := readBody("main.tf", text, 0); (fault == nil) != (len(diagnostics) == 0) || fault == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("%q is not read as hclsyntax reads it", text)
		}
	}
}

func TestEveryTruncation(t *testing.T) {
	for end := range len(sample) {
		checkNative(t, sample[:end])
		checkTemplate(t, sample[end:])
	}
}

func TestReuseSharesAndDigests(t *testing.T) {
	before := Native("main.tf", "a {\n  x = 1\n}\nb {\n  x = 1\n}\nc {\n  x = 1\n}\n", nil)
	after := Native("main.tf", "a {\n  x = 1\n}\nb {\n  x = 22\n}\nc {\n  x = 1\n}\n", before)
	old, now := before.File.Body.Blocks, after.File.Body.Blocks
	if old[0] != now[0] {
		t.Error("the block before the edit was not shared")
	}
	if old[1].Digest == now[1].Digest || old[2].Digest != now[2].Digest || now[2].Digest == 0 {
		t.Error("only the edited block's digest should change")
	}
	if now[2].Start != old[2].Start+1 {
		t.Errorf("the later block moved from %d to %d", old[2].Start, now[2].Start)
	}
}

func FuzzNative(f *testing.F) {
	f.Add(sample, 40, "${")
	f.Add("# \x00\na = \xe8\x03*.id\n", 0, "")
	f.Add("a = [for v in xs : \"${v.}\"]\nb \"c\" {\n  d = <<E\n  e\nE\n}\n", 3, "\n}")
	f.Fuzz(func(t *testing.T, text string, at int, insert string) {
		at = min(max(at, 0), len(text))
		checkReuse(t, checkNative(t, text[:at]+insert+text[at:]), checkNative(t, text))
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add("a ${b[0]} $${c}\n%{ for k, v in m ~}\n  %{~ if v }x%{ else }${\"y\"}%{ endif }\n%{ endfor }")
	f.Fuzz(checkTemplate)
}

func FuzzExpression(f *testing.F) {
	f.Add(`a ? f([1, 2]...) : { for k, v in m[*].x : k => "${v}" if !v }`)
	f.Fuzz(func(t *testing.T, text string) {
		got, diagnostics := tolerant.Expression("x", text, 0)
		body := &syntax.Body{Span: syntax.Span{End: len(text)}}
		body.Attributes = []*syntax.Attribute{{Span: body.Span, Value: got}}
		checkSpans(t, &Result{File: &syntax.File{Text: text, Body: body}, Diagnostics: diagnostics})
		if isPlainText(text) && !hitsLimit(diagnostics) {
			want, fault := strict.Expression(text, 0)
			checkTolerant(t, text, got, diagnostics, want, fault)
		}
	})
}

// TestRealFiles reads the repository's own files, or the folder that TFLS_TEST_CORPUS names.
func TestRealFiles(t *testing.T) {
	root := os.Getenv("TFLS_TEST_CORPUS")
	if root == "" {
		root = "../../.."
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		kind := filepath.Ext(path)
		if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".tf", ".tfvars", ".hcl", ".tpl", ".tftpl", ".json"}, kind) {
			return err
		}
		text, err := os.ReadFile(path)
		switch kind {
		case ".json":
			checkJSON(t, string(text))
		case ".tpl", ".tftpl":
			checkTemplate(t, string(text))
		default:
			checkNative(t, string(text))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
