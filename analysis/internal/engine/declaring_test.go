package engine_test

import (
	"slices"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/funcs"
)

// A table alone gives a language its own files, root names and functions, and each file its own declarations.
func TestALanguageWhoseFilesStandAlone(t *testing.T) {
	known := lang.Languages
	t.Cleanup(func() { lang.Languages = known })
	lang.Languages = append(slices.Clip(known), &lang.Language{
		Name:      "a unit",
		Files:     []lang.File{{Suffix: "unit.hcl", Whole: true}, {Suffix: "root.hcl", Whole: true}},
		Body:      &lang.Body{Blocks: map[string]*lang.Block{"locals": lang.Module.Blocks["locals"]}},
		Grouping:  lang.ByFile,
		Roots:     map[string]*lang.Root{"local": {Kind: lang.LocalKind}},
		Functions: &funcs.Set{Except: []string{"upper"}, Own: []funcs.Row{{Signature: "get_folder() string"}}},
	})
	f := &fixture{}
	f.add("main.tf", `variable "size" {}`)
	f.add("other_unit.hcl", "not { HCL")
	f.add("root.hcl", `locals { name = "a" }`)
	f.add("unit.hcl", `locals {
  folder = lower(get_folder()) #@ type string
  a      = local.name #@ error undeclared-name
  b      = var.size #@ error undeclared-name
  c      = upper(local.folder) #@ error unknown-function
}
resource "a" "b" {} #@ error unknown-block "a unit"
`)
	f.check(t)
}

func TestRenameAcrossConfigurationAndQuery(t *testing.T) {
	for _, archive := range []string{
		"-- main.tf --\nvariable \"«‸size»\" {}\n-- a.tfquery.hcl --\nlocals { a = var.«size» }",
		"-- main.tf --\nvariable \"«size»\" {}\n-- a.tfquery.hcl --\nlocals { a = var.«‸size» }",
		"-- a.tfquery.hcl --\nlocals { a = list.aws_vpc.«‸all».data }\n-- b.tfquery.hcl --\nlist \"aws_vpc\" \"«all»\" { provider = aws }",
		"-- a.tfquery.hcl --\nvariable \"«‸size»\" {}\n-- b.tfquery.hcl --\nlocals { a = var.«size» }",
	} {
		p := analysistest.Write(t, archive)
		edits, err := p.Snapshot().Rename(t.Context(), p.Cursor.Path, p.Cursor.Span.Start, "renamed")
		if err != nil || len(edits) != len(p.Ranges) {
			t.Fatalf("%s\ngave %v, %v", archive, edits, err)
		}
		for _, edit := range edits {
			if !slices.Contains(p.Ranges, edit.Location) {
				t.Errorf("%s\nhas the stray edit %v", archive, edit)
			}
		}
	}
	p := analysistest.Write(t, "-- main.tf --\nvariable \"‸size\" {}\n-- a.tfquery.hcl --\nvariable \"taken\" {}")
	if _, err := p.Snapshot().Rename(t.Context(), p.Cursor.Path, p.Cursor.Span.Start, "taken"); err == nil {
		t.Error("a variable was given the name of one in a query file")
	}
}
