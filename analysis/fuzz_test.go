package analysis_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

var fuzzSeeds = []string{
	`variable "v" {
  type    = map(object({ a = optional(number, 1), b = set(string) }))
  default = {}
}
locals { # why
  a = [for k, x in var.v : "é${k}" if x.a > 0]
  b = try(merge(var.v, { z = null }).z.a, one(local.a), format("%s-%d", "a", 1))
}
`,
	`resource "tls_cert_request" "r" {
  count           = length([1, 2])
  private_key_pem = <<-E
    %{ for x in ["a"] }${x}%{ endfor }
  E
  dynamic "subject" {
    for_each = toset(["a"])
    content { country = subject.value }
  }
  lifecycle { ignore_changes = [uris] }
  depends_on = ["module.m"]
}
module "m" {
  source = "./m"
  i      = true ? [1] : []
}
output "o" { value = tls_cert_request.r[*].id /* c */ }
moved {
  from = tls_cert_request.q
  to   = tls_cert_request.r[0]
}
`,
	`terraform { required_version = "~> 0.11.0" }
variable "l" {
  type    = "list" // c
  default = ["a"]
}
resource "null_resource" "n" {
  count = "${length(var.l) > 0 ? 1 : 0}"
  triggers {
    a = "${element(concat(var.l, list("")), 0)}"
  }
}
output "o" { value = ["${null_resource.n.*.id}"] }
`,
	`{"//": "c", "variable": {"v": {"type": "list(string)"}}, "locals": {"j": ["\u00e9${var.v[0]}", null, 1.5]},
"resource": {"terraform_data": {"a": {"input": {"k": "$${x}"}, "lifecycle": {"ignore_changes": ["input"]}}}}}`,
	"{% for n in [1, 2] %}locals { a{{ n }} = path.root }\n{% endfor %}{% if x %}output \"o\" { value = \"{{ y }}\" }{% endif %}\n",
	"i = { a = [1, \"b\"] }\n",
	"variables { i = 1 }\nrun \"r\" {\n  assert {\n    condition     = output.o != var.i\n    error_message = \"${run.r.o}\"\n  }\n}\n",
}

// fuzzFindings once broke a property, with the cursor near their end.
var fuzzFindings = []string{
	"module \"a\" b {\n  c = module.a[*].first\n}\n",
	"locals {\n  a = \"${1}\".b\n}\n",
	"resource \"tls_cert_request\" \"r\" {\n  dynamic \"subject\" {\n    content { country = subject",
	`output "a" { value = "a$$"é"b $${f("a\n")} %{ \x41" }` + "\n",
}

// fuzzedFiles are the names that a fuzzed text may be given.
var fuzzedFiles = []string{"a.tf", "a.tf", "a.tf", "a.tf.json", "a.tf.j2", "m/terraform.tfvars", "m/a.tftest.hcl", "m/a.tftpl"}

// fuzzed is one text in a small project. The workspace lasts from one text to the next, as in an editor.
type fuzzed struct {
	*testing.T
	*analysis.Snapshot
	workspace  *analysis.Workspace
	path, text string
}

func fuzzFiles(f *testing.F, try func(z fuzzed, offset int)) {
	for i, seed := range fuzzSeeds {
		f.Add(seed, uint8(i), uint16(len(seed)/2))
	}
	for _, found := range fuzzFindings {
		f.Add(found, uint8(0), uint16(len(found)-5))
	}
	p := analysistest.Write(f, "-- m/main.tf --\nvariable \"i\" {}\noutput \"o\" { value = templatefile(\"a.tftpl\", { a = var.i }) }\n")
	workspace, err := analysis.NewWorkspace(p.Options)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string, file uint8, offset uint16) {
		z := fuzzed{T: t, workspace: workspace}.with(p.Path(fuzzedFiles[int(file)%len(fuzzedFiles)]), text)
		try(z, int(offset)%(len(text)+1))
	})
}

func (z fuzzed) with(path, text string) fuzzed {
	z.Snapshot, z.path, z.text = z.workspace.Snapshot(map[string]string{path: text}), path, text
	return z
}

func (z fuzzed) check() []diag.Diagnostic {
	report, err := z.Check(z.Context(), filepath.Dir(z.path))
	if err != nil {
		z.Fatal(err)
	}
	return report.Diagnostics
}

func (z fuzzed) parses() bool {
	return !slices.ContainsFunc(z.check(), func(d diag.Diagnostic) bool {
		return d.Code == diag.Syntax || d.Code == diag.Encoding || d.Code == diag.Limit || d.Code == diag.LegacySyntax
	})
}

func (z fuzzed) expectInside(what string, at syntax.Location) {
	z.Helper()
	if at.Path == z.path && (at.Span.Start < 0 || at.Span.End < at.Span.Start || at.Span.End > len(z.text)) {
		z.Fatalf("%s is at %v, outside the %d bytes", what, at.Span, len(z.text))
	}
}

// edited makes the edits that are in the fuzzed file, which must not overlap.
func (z fuzzed) edited(what string, edits []syntax.Edit) string {
	z.Helper()
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit syntax.Edit) bool { return edit.Path != z.path })
	slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return a.Span.Start + a.Span.End - b.Span.Start - b.Span.End })
	text, at := "", 0
	for _, edit := range edits {
		z.expectInside(what, edit.Location)
		if edit.Span.Start < at {
			z.Fatalf("the edits of %s overlap: %v", what, edits)
		}
		text, at = text+z.text[at:edit.Span.Start]+edit.Text, edit.Span.End
	}
	return text + z.text[at:]
}

func FuzzCheck(f *testing.F) {
	fuzzFiles(f, func(z fuzzed, _ int) {
		for _, d := range z.check() {
			z.expectInside(d.Summary, d.Location)
			for _, related := range d.Related {
				z.expectInside(related.Message, related.Location)
			}
			for _, fix := range d.Fixes {
				z.edited(fix.Title, fix.Edits)
			}
		}
	})
}

func FuzzQueries(f *testing.F) {
	fuzzFiles(f, func(z fuzzed, offset int) {
		ctx, whole := z.Context(), syntax.Span{End: len(z.text)}
		if !utf8.ValidString(z.text) || !utf8.ValidString(z.text[:offset]) {
			return // no editor sends it
		}
		// A refusal is fine; a panic or a place outside the text is not.
		if hover, _ := z.Hover(ctx, z.path, offset); hover != nil {
			z.expectInside("the hover", syntax.Location{Path: z.path, Span: hover.Span})
		}
		actions, _ := z.Actions(ctx, z.path, syntax.Span{Start: offset, End: offset})
		for _, action := range actions {
			z.edited(action.Title, action.Edits)
		}
		edits, _ := z.Rename(ctx, z.path, offset, "renamed")
		z.edited("the rename", edits)
		_, _ = z.CursorAt(ctx, z.path, offset)
		_, _ = z.Tokens(ctx, z.path, whole)
		_, _ = z.Hints(ctx, z.path, whole, "all")
		_, _ = z.Folds(ctx, z.path)
		_, _ = z.Outline(ctx, z.path)
	})
}

func FuzzFormat(f *testing.F) {
	fuzzFiles(f, func(z fuzzed, _ int) {
		if text := z.edited("formatting", z.Format(z.path)); text != z.text && z.parses() && !z.with(z.path, text).parses() {
			z.Fatalf("formatting breaks the file:\n%s", text)
		}
	})
}

func FuzzConvert(f *testing.F) {
	fuzzFiles(f, func(z fuzzed, _ int) {
		there, err := z.Convert(z.path)
		if err != nil || !z.parses() {
			return
		}
		if !z.with(there.Path, there.Text).parses() {
			z.Fatalf("the result does not parse:\n%s", there.Text)
		}
	})
}

func FuzzUpgrade(f *testing.F) {
	fuzzFiles(f, func(z fuzzed, _ int) {
		dirs := []string{filepath.Dir(z.path)}
		first, err := z.Upgrade(z.Context(), dirs)
		if err != nil {
			return
		}
		text, changed := first.Texts[z.path]
		if !changed {
			return
		}
		if !z.with(z.path, text).parses() {
			if z.parses() && len(first.Remaining) == 0 {
				z.Fatalf("the upgrade silently breaks the file:\n%s", text)
			}
			return
		}
		if second, err := z.with(z.path, text).Upgrade(z.Context(), dirs); err != nil || len(second.Texts) > 0 {
			z.Fatalf("a second upgrade of\n%s\ngives %v, %v", text, second, err)
		}
	})
}

func FuzzNickelStrings(f *testing.F) {
	for _, seed := range []string{`{ a = "${local.a} %{b}" }`, `{ a = m%%"${max(local.a, 1)} %%{ "}" }"%% } # "`, `"\"${local.`} {
		f.Add(seed, uint16(strings.Index(seed, "local")+2))
	}
	p := analysistest.Write(f, "locals { a = 1 }\n")
	if err := os.WriteFile(p.Path("main.tf.json"), []byte(`{"locals": {"b": 1}}`), 0o644); err != nil {
		f.Fatal(err)
	}
	workspace, err := analysis.NewWorkspace(p.Options)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string, at uint16) {
		z, offset := fuzzed{T: t, workspace: workspace}.with(p.Path("main.ncl"), text), int(at)%(len(text)+1)
		if excerpt := z.ExcerptAt(z.path, offset); excerpt != nil {
			if span, _ := excerpt.Original(syntax.Span{Start: excerpt.Offset, End: excerpt.Offset}); span.Start != offset {
				t.Fatalf("the cursor at %d comes back at %d", offset, span.Start)
			}
		}
		if hover, _ := z.Hover(t.Context(), z.path, offset); hover != nil {
			z.expectInside("the hover", syntax.Location{Path: z.path, Span: hover.Span})
		}
		actions, _ := z.Actions(t.Context(), z.path, syntax.Span{Start: offset, End: offset})
		for _, action := range actions {
			z.edited(action.Title, action.Edits)
		}
	})
}
