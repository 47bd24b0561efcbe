package navigate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/syntax"
)

func expectMarked(t *testing.T, archive string, p *analysistest.Project, got []syntax.Location, err error) {
	t.Helper()
	if err != nil || len(got) != len(p.Ranges) || slices.ContainsFunc(p.Ranges, func(at syntax.Location) bool { return !slices.Contains(got, at) }) {
		t.Errorf("%s\ngot  %v, %v\nwant %v", archive, got, err, p.Ranges)
	}
}

const callsA = "-- main.tf --\nmodule \"a\" { source = \"./a\" }\n"

func TestDefinitions(t *testing.T) {
	for _, archive := range []string{
		"variable \"«a»\" {}\nlocals { b = v‸ar.a }",
		"-- a.tf --\nlocals { «a» = 1 }\n-- override.tf --\nlocals { «a» = 2 }\n-- b.tf --\nlocals { b = local.‸a }",
		"variable \"a\" { type = list(object({ «b» = string })) }\nlocals { b = [for x in var.a : x.‸b] }",
		"variable \"a\" { type = map(object({ «b» = string })) }\nresource \"x_y\" \"z\" {\n for_each = var.a\n c = each.value.‸b\n}",
		"resource \"x_y\" \"z\" {\n «for_each» = {}\n c = each.‸key\n}",
		"locals {\n a = { \"«b»\" = 1 }\n c = local.a[\"‸b\"]\n}",
		"resource \"random_pet\" \"«a»\" { count = 1 }\nlocals { b = random_pet.a[0].‸id }",
		"resource \"random_pet\" \"a\" { «length» = 1 }\nlocals { b = random_pet.a[*].‸length }",
		"resource \"aws_instance\" \"a\" {\n root_block_device { «iops» = 1 }\n}\nlocals { b = aws_instance.a.root_block_device[0].‸iops }",
		"provider \"random\" { alias = \"«b»\" }\nresource \"random_pet\" \"a\" { provider = random.‸b }",
		"resource \"random_pet\" \"«b»\" {}\nmoved {\n from = random_pet.a\n to = random_pet.‸b\n}",
		"locals { a = [for «x» in [] : ‸x.] }",
		"locals { a = var.‸nothing }",
		"-- main.tf --\nlocals { a = yamldecode(file(\"a.yaml\")).x[1].‸b }\n-- a.yaml --\nx:\n- b: 1\n- «b»: 2",
		"-- main.tf --\nlocals { a = jsondecode(file(\"a.json\"))[\"x/y\"].‸b }\n-- a.json --\n{\r\n\t\"x/y\": {\r\n\t\t\"«b»\": 1}}",
		"-- main.tf --\nlocals { a = csvdecode(file(\"a.csv\"))[0].‸b }\n-- a.csv --\nab,\"«b»\"\n1,2",
		"-- main.tf --\nlocals { a = yamldecode(file(\"${terraform.workspace}.yaml\")).‸b }\n" +
			"-- .tfls.hcl --\nworkspaces = [\"x\", \"y\"]\n-- x.yaml --\n«b»: 1\n-- y.yaml --\n«b»: 2",
		callsA + "locals { b = module.a.out.‸field }\n-- a/main.tf --\noutput \"out\" { value = { «field» = 1 } }",
		"-- main.tf --\nmodule \"a\" {\n source = \"./a\"\n ‸v = {}\n}\n-- a/main.tf --\nvariable \"«v»\" {}",
		"-- main.tf --\nmodule \"a\" {\n source = \"./a\"\n v = [{ ‸b = 1 }]\n}\n-- a/main.tf --\nvariable \"v\" { type = list(object({ «b» = number })) }",
		"-- main.tf --\nmodule \"a\" { source = \"./‸a\" }\n-- a/a.tf --\n-- a/main.tf --\n«»",
		"-- main.tf --\nvariable \"v\" { type = object({ «b» = number }) }\n-- terraform.tfvars --\nv = { ‸b = 1 }",
		"-- a.tf.json --\n" + `{"variable": {"v": {"type": "object({«b» = number})"}}, "locals": {"a": "${var.v.‸b}"}}`,
		"-- main.tf --\nlocals { a = templatefile(\"${path.module}/t/a.tftpl\", { «n» = 1 }) }\n-- t/a.tftpl --\n${‸n}",
		"-- main.tf --\noutput \"«o»\" { value = 1 }\n-- tests/a.tftest.hcl --\nrun \"a\" {\n assert { condition = output.‸o }\n}",
		"-- main.tf --\nvariable \"«v»\" { default = 1 }\n-- a.tf.j2 --\nlocals { a = {{ var.‸v }} }",
		"-- main.tf --\nlocals { «v» = 1 }\n-- a.tf.j2 --\n{% if false %}\nlocals { a = local.‸v }\n{% endif %}",
		"-- .jinjaformrc --\n-- vars.tf --\nvariable \"«v»\" { default = 1 }\n-- leaf/main.tf --\nlocals { a = {{ var.‸v }} }",
		`-- main.tf --
module "a" { source = "x/y/z" }
locals { a = module.a.‸o }
-- .terraform/modules/modules.json --
{"Modules":[{"Key":"a","Source":"x/y/z","Dir":".terraform/modules/a"}]}
-- .terraform/modules/a/main.tf --
output "«o»" { value = 1 }`,
	} {
		p := analysistest.Write(t, archive)
		found, err := p.Snapshot().Definitions(t.Context(), p.Cursor.Path, p.Cursor.Span.Start)
		var got []syntax.Location
		for _, d := range found {
			got = append(got, d.Location)
		}
		expectMarked(t, archive, p, got, err)
	}
}

// Rename's cases cover the references to declarations and loop variables.
func TestReferences(t *testing.T) {
	for _, archive := range []string{
		"-- a/main.tf --\nvariable \"v\" { type = object({ «‸b» = number }) }\nlocals { a = [var.v.«b», { b = 1 }.b] }\n" +
			"-- main.tf --\nmodule \"a\" {\n source = \"./a\"\n v = { «b» = 1 }\n}",
		"resource \"random_pet\" \"a\" {}\nresource \"random_pet\" \"b\" {}\nlocals { a = [random_pet.a.«‸id», random_pet.b.id, random_pet.a.length, random_pet.a.«id»] }",
		"-- main.tf --\nlocals { a = templatefile(\"${path.module}/t/a.tpl\", { «‸n» = 1 }) }\n-- t/a.tpl --\n${«n»}",
		"-- main.tf --\nvariable \"«‸v»\" { default = 1 }\n-- a.tf.j2 --\n{% for i in [1, 2] %}\nlocals { a{{ i }} = var.«v» + {{ var.«v» }} }\n{% endfor %}",
		"resource \"random_pet\" \"«‸b»\" {}\nmoved {\n from = random_pet.a\n to = random_pet.«b»\n}",
	} {
		p := analysistest.Write(t, archive)
		found, err := p.Snapshot().References(t.Context(), p.Cursor.Path, p.Cursor.Span.Start)
		var got []syntax.Location
		for _, reference := range found {
			got = append(got, reference.Location)
		}
		expectMarked(t, archive, p, got, err)
	}
}

func TestLinks(t *testing.T) {
	p := analysistest.Write(t, `-- main.tf --
terraform {
  required_providers {
    random  = { source = "«hashicorp/random»" }
    private = { source = "example.com/a/private" }
  }
}
data "«local_file»" "a" { filename = file("«${path.module}/a.txt»") }
resource "private_thing" "a" { b = file("missing.txt") }
module "registry" {
  source  = "«a/b/c//modules/d»"
  version = "1.2.3"
}
module "git" { source = "«git::https://user:secret@github.com/a/b.git//c?ref=v1»" }
module "private" { source = "example.com/a/b/c" }
-- a.txt --
`)
	links, err := p.Snapshot().Links(t.Context(), p.Path("main.tf"))
	wants := []string{"/docs", "/docs/data-sources/file", "a.txt", "/modules/a/b/c/1.2.3/submodules/d", "https://github.com/a/b"}
	if err != nil || len(links) != len(wants) {
		t.Fatalf("got %v, %v", links, err)
	}
	for i, link := range links {
		if link.Span != p.Ranges[i].Span || !strings.HasSuffix(link.URL+link.Path, wants[i]) {
			t.Errorf("got %v, want %s at %v", link, wants[i], p.Ranges[i].Span)
		}
	}
}

func names(symbols []analysis.Symbol) string {
	var all []string
	for _, s := range symbols {
		all = append(all, s.Name)
		if len(s.Children) > 0 {
			all = append(all, "{"+names(s.Children)+"}")
		}
	}
	return strings.Join(all, " ")
}

func TestOutline(t *testing.T) {
	for archive, want := range map[string]string{
		"‸locals {\n a = { b = 1 }\n}\nresource \"x_y\" \"z\" {\n c {\n d =\n }\n}\nvariable ":               `locals {a {b}} resource "x_y" "z" {c {d}} variable`,
		"-- a.tf.json --\n‸" + `{"resource": {"aws_instance": {"a": [{"root_block_device": {"iops": 1}}]}}}`: `resource "aws_instance" "a" {root_block_device {iops}}`,
		"-- a.tfvars --\n‸a = 1":                               "a",
		"-- a.tftest.hcl --\n‸run \"a\" {\n command = plan\n}": `run "a" {command}`,
	} {
		p := analysistest.Write(t, archive)
		if symbols, err := p.Snapshot().Outline(t.Context(), p.Cursor.Path); err != nil || names(symbols) != want {
			t.Errorf("%s\ngot %s, %v", archive, names(symbols), err)
		}
	}
}

func TestSearchSymbols(t *testing.T) {
	p := analysistest.Write(t, "variable \"main_cidr\" {}\nlocals { cidr = 1 }\nresource \"aws_vpc\" \"main\" {}\n")
	for query, want := range map[string]string{
		"": "var.main_cidr local.cidr aws_vpc.main", "CIDR": "local.cidr var.main_cidr", "vpc main": "aws_vpc.main", "mncdr": "var.main_cidr", "zzz": "",
	} {
		if symbols, err := p.Snapshot().SearchSymbols(t.Context(), query, []string{p.Dir}); err != nil || names(symbols) != want {
			t.Errorf("%q: got %s, %v", query, names(symbols), err)
		}
	}
}

func TestDependantsCrossModules(t *testing.T) {
	p := analysistest.Write(t, callsA+"locals { b = module.a.o }\n-- a/main.tf --\noutput \"‸o\" { value = 1 }\n")
	found, err := p.Snapshot().Dependants(t.Context(), p.Cursor.Path, p.Cursor.Span.Start)
	if err != nil || len(found) != 1 || found[0].Name != "local.b" || found[0].Path != p.Path("main.tf") {
		t.Errorf("got %v, %v", found, err)
	}
}

// Every query must answer at the end of every prefix of a file, as it is when being typed, with spans inside it.
func TestHalfTypedText(t *testing.T) {
	for name, whole := range map[string]string{
		"main.tf": `provider "random" { alias = "a" }
module "m" {
  source    = "./a"
  providers = { random = random.a }
}
resource "random_pet" "p" {
  dynamic "d" {
    for_each = { for k, v in module.m[*].o : k => "%{for x in v}${x["a"]}%{endfor}" }
    content { a = lookup(d.value, "a", file("a")) }
  }
}
import { to = module.m[0].random_pet.p }`,
		"a.tf.json":    `{"resource": {"random_pet": {"p": [{"depends_on": ["module.m"], "dynamic": {"d": {"content": {"a": "\n${d.value}"}}}}]}}}`,
		"a.tftest.hcl": "variables { a = 1 }\nrun \"r\" {\n variables { a = run.r.o }\n override_module {\n target = module.m\n outputs = { o = var.a }\n }\n}",
		"a.tftpl":      "%{ for a, b in c }${b.d}%{ endfor }",
		"a.tf.j2":      "{% for i in var.a %}\nlocals { a{{ i }} = local.b }\n{% endfor %}",
	} {
		p := analysistest.Write(t, "-- a/main.tf --\noutput \"o\" { value = 1 }\n-- other.tf --\n")
		workspace, err := analysis.NewWorkspace(p.Options)
		if err != nil {
			t.Fatal(err)
		}
		for end := range len(whole) + 1 {
			path, ctx := p.Path(name), t.Context()
			s, offset, inside := workspace.Snapshot(map[string]string{path: whole[:end]}), max(0, end-1), syntax.Span{End: end}
			hover, _ := s.Hover(ctx, path, offset)
			references, _ := s.References(ctx, path, offset)
			edits, _ := s.Rename(ctx, path, offset, "fresh")
			symbols, _ := s.Outline(ctx, path)
			if hover != nil && !inside.Covers(hover.Span) ||
				slices.ContainsFunc(references, func(r analysis.Reference) bool { return r.Path == path && !inside.Covers(r.Span) }) ||
				slices.ContainsFunc(edits, func(e syntax.Edit) bool { return e.Path == path && !inside.Covers(e.Span) }) ||
				slices.ContainsFunc(symbols, func(s analysis.Symbol) bool { return !inside.Covers(s.Span) }) {
				t.Fatalf("a span lies outside %q", whole[:end])
			}
			_, _ = s.Definitions(ctx, path, offset)
			_, _ = s.Dependencies(ctx, path, offset)
			_, _ = s.Links(ctx, path)
			_, _ = s.Lenses(ctx, path)
		}
	}
}

func BenchmarkLenses(b *testing.B) {
	var text strings.Builder
	for i := range 500 {
		fmt.Fprintf(&text, "variable \"v%d\" {}\noutput \"o%[1]d\" { value = var.v%[1]d }\n", i)
	}
	p := analysistest.Write(b, text.String())
	snapshot := p.Snapshot()
	for b.Loop() {
		if _, err := snapshot.Lenses(b.Context(), p.Path("main.tf")); err != nil {
			b.Fatal(err)
		}
	}
}
