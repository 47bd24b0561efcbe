package rename_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/syntax"
)

// applied returns the text of each file that the edits change.
func applied(snapshot *analysis.Snapshot, edits []syntax.Edit) map[string]string {
	texts := map[string]string{}
	for _, edit := range slices.Backward(edits) {
		text, seen := texts[edit.Path]
		if !seen {
			text, _ = snapshot.Text(edit.Path)
		}
		texts[edit.Path] = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	return texts
}

func withProject(t *testing.T, p *analysistest.Project) *analysis.Snapshot {
	t.Helper()
	snapshot := p.Snapshot()
	project, err := snapshot.FindProject(t.Context(), []string{p.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot.WithProject(project)
}

var (
	markedName = regexp.MustCompile(`«[^»]*»`)
	addedText  = regexp.MustCompile(`(?s)⟦(.*?)⟧`)
)

// In testdata each «name» becomes "fresh", ⟦text⟧ is added, and nothing else changes, from whichever «name» the rename starts.
func TestRename(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { checkRename(t, string(data)) })
	}
}

func TestRenameKeepsLineEndings(t *testing.T) {
	checkRename(t, "-- main.tf --\n\ufeffresource \"random_pet\" \"«a»\" {\r\n}⟦\r\n\r\nmoved {\r\n  from = random_pet.a\r\n  to   = random_pet.fresh\r\n}⟧\r\n")
}

func checkRename(t *testing.T, archive string) {
	p := analysistest.Write(t, addedText.ReplaceAllString(archive, ""))
	snapshot := withProject(t, p)
	want := txtar.Parse([]byte(markedName.ReplaceAllString(addedText.ReplaceAllString(strings.ReplaceAll(archive, "‸", ""), "$1"), "fresh")))
	starts := p.Ranges
	if p.Cursor.Path != "" {
		starts = append(starts, p.Cursor)
	}
	for _, start := range starts {
		edits, err := snapshot.Rename(t.Context(), start.Path, start.Span.Start, "fresh")
		if err != nil {
			t.Fatalf("from %v: %v", start, err)
		}
		texts := applied(snapshot, edits)
		for _, file := range want.Files {
			got, changed := texts[p.Path(file.Name)]
			if !changed {
				got, _ = snapshot.Text(p.Path(file.Name))
			}
			if got != string(file.Data) {
				t.Fatalf("from %v, %s is\n%s\nwant\n%s", start, file.Name, got, file.Data)
			}
		}
	}
}

func TestRenameBackTurnsTheMoveRound(t *testing.T) {
	p := analysistest.Write(t, "resource \"random_pet\" \"‸b\" {}\nmoved {\n  from = random_pet.a\n  to = random_pet.b\n}\n")
	snapshot := p.Snapshot()
	edits, err := snapshot.Rename(t.Context(), p.Cursor.Path, p.Cursor.Span.Start, "a")
	want := "resource \"random_pet\" \"a\" {}\nmoved {\n  from = random_pet.b\n  to = random_pet.a\n}\n"
	if got := applied(snapshot, edits)[p.Cursor.Path]; err != nil || got != want {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestRenameRefusesASharedFile(t *testing.T) {
	p := analysistest.Write(t, "-- shared.txt --\nvariable \"a\" {}\n-- a/main.tf --\nlocals { b = var.‸a }\n")
	if err := os.Symlink(p.Path("shared.txt"), p.Path("a/variables.tf")); err != nil {
		t.Fatal(err)
	}
	if _, err := p.Snapshot().Rename(t.Context(), p.Cursor.Path, p.Cursor.Span.Start, "b"); err == nil || !strings.Contains(err.Error(), "symbolic link") {
		t.Errorf("got %v", err)
	}
}

const childWithOutput = "-- a/main.tf --\noutput \"‸out\" { value = 1 }\n-- main.tf --\nmodule \"a\" { source = \"./a\" }\n"

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ archive, name, want string }{
		{`variable "‸a" {}`, "1x", "not a valid name"},
		{`variable "‸a" {}`, "", "not a valid name"},
		{`variable "‸a" {}`, "count", "meaning of its own"},
		{"locals {\n ‸a = 1\n b = 2\n}", "b", "local.b is already declared"},
		{"-- a.tf --\nvariable \"‸a\" {}\n-- a.tofu --\nvariable \"a\" {}\nvariable \"b\" {}\n", "b", "already declared"},
		{"-- main.tf --\nvariable \"‸a\" {}\n-- terraform.tfvars --\na = 1\nb = 2\n", "b", "already in use at terraform.tfvars:2"},
		{`locals { a = var.‸x }`, "b", "var.x is not declared"},
		{`resource "random_‸pet" "a" {}`, "b", "only a variable"},
		{"resource \"random_pet\" \"a\" {}\nlocals { a = random_pet.a.‸id }", "b", "only a variable"},
		{`locals { a = [for ‸x in [] : [for y in [] : x]] }`, "y", "would mean something else"},
		{`locals { a = [for y in [] : [for ‸x in [] : y]] }`, "y", "already in use"},
		{`locals { a = [for ‸x in [] : var.b] }`, "var", "already in use"},
		{`locals { a = [for k, ‸v in [] : 1] }`, "k", "already in use"},
		{`locals { a = [for ‸x in [] : x] }`, "null", "keyword"},
		{"resource \"random_pet\" \"‸a\" {}\nremoved { from = random_pet.b }", "b", "earlier address"},
		{"resource \"random_pet\" \"‸a\" {}\nmoved {\n from = random_pet.b\n to = random_pet.c\n}", "b", "earlier address"},
		{"terraform { required_version = \"~> 0.14\" }\nresource \"random_pet\" \"‸a\" {}", "b", "older than 1.1"},
		{"resource \"random_pet\" \"‸a\" {\n length = 1\n", "b", "syntax error first"},
		{"variable \"‸a\" {}\nlocals {\n b = 1 var.a\n}\n", "c", "syntax error first"},
		{"-- main.tf --\nvariable \"‸a\" {}\n-- b.tf.j2 --\n{% if false %}\nlocals { b = var.a }\n{% endif %}\n", "b", "Jinja"},
		{"-- b.tf.j2 --\nvariable \"‸a\" {}\n{{ 1 }}\n", "b", "Jinja"},
		{`-- main.tf --
module "a" {
  source = "x/y/z"
  ‸size = 1
}
-- .terraform/modules/modules.json --
{"Modules":[{"Key":"a","Source":"x/y/z","Dir":".terraform/modules/a"}]}
-- .terraform/modules/a/main.tf --
variable "size" {}
`, "b", "installed module"},
		{"-- .terraform/modules/a/main.tf --\nlocals { a = [for ‸x in [] : x] }\n", "b", "installed module"},
		{childWithOutput + "module \"b\" {\n source = \"./b\"\n all = [module.a]\n}\n-- b/main.tf --\nvariable \"all\" {}\n", "b", "handed on"},
		{childWithOutput + "variable \"v\" {}\nlocals {\n all = flatten([var.v, module.a])\n x = [for m in local.all : m.out]\n}\n", "b", "may or may not"},
		{childWithOutput + "variable \"v\" {}\nlocals { x = flatten([var.v, module.a])[*].out }\n", "b", "may or may not"},
		{"module \"a\" { source = \"x/y/z\" }\nlocals { x = module.a.‸out }", "b", "not a local module"},
		{childWithOutput + "locals { x = jsondecode(jsonencode([module.a, timestamp()]))[0].out }\n", "b", "may or may not"},
		{childWithOutput + "variable \"i\" {}\nlocals { x = [module.a, { out = 1 }][var.i].out }\n", "b", "only one would be renamed"},
		{childWithOutput + "variable \"i\" {}\nlocals { x = [{ out = 1 }, module.a][var.i].out }\n", "b", "only one would be renamed"},
		{`-- main.tf --
variable "‸a" {}
-- tests/setup/main.tf --
variable "a" {}
-- tests/x.tftest.hcl --
variables { a = 1 }
run "setup" {
  module { source = "./tests/setup" }
}
run "main" {}
`, "b", "also stands for var.a"},
	} {
		p := analysistest.Write(t, c.archive)
		edits, err := withProject(t, p).Rename(t.Context(), p.Cursor.Path, p.Cursor.Span.Start, c.name)
		if err == nil || !strings.Contains(err.Error(), c.want) || edits != nil {
			t.Errorf("%s\nto %q: got %v, want %q", c.archive, c.name, err, c.want)
		}
	}
}

func TestRenameKeepsFormattedCodeAligned(t *testing.T) {
	for _, c := range []struct{ file, before, after string }{
		{"a.tf", "locals {\n  ‸a  = 1\n  bb = 2\n}\n", "locals {\n  fresh = 1\n  bb    = 2\n}\n"},
		{"a.tf", "locals {\r\n  ‸lengthy = 1\r\n  é       = 2\r\n}\r\n", "locals {\r\n  fresh = 1\r\n  é     = 2\r\n}\r\n"},
		{"a.tf", "locals {\n  a = var.‸v # x\n  b = 2     # y\n}\n", "locals {\n  a = var.fresh # x\n  b = 2         # y\n}\n"},
		{"a.tf", "locals {\n  ‸a = 1\n  bb = 2\n}\n", "locals {\n  fresh = 1\n  bb = 2\n}\n"},
		{"terraform.tfvars", "\ufeff‸v  = 1\nww = 2\n", "\ufefffresh = 1\nww    = 2\n"},
	} {
		p := analysistest.Write(t, "-- v.tf --\nvariable \"v\" {}\n-- "+c.file+" --\n"+c.before)
		snapshot := p.Snapshot()
		edits, err := snapshot.Rename(t.Context(), p.Cursor.Path, p.Cursor.Span.Start, "fresh")
		if got := applied(snapshot, edits)[p.Cursor.Path]; err != nil || got != c.after {
			t.Errorf("got %q, %v; want %q", got, err, c.after)
		}
	}
}
