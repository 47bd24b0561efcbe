package engine

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

// versionedFiles holds the versions that each part of a file may have. They lead to faults that only some inputs meet.
var versionedFiles = map[string][][]string{
	"terraform.tfvars": {{`key = "a"`, `key = "z"`, ""}, {`size = 1`, `size = 9`}},
	"main.tf": {
		{"", "# a shift", `variable "extra" {}`},
		{`variable "key" { type = string }`, `variable "key" { default = "z" }`},
		{`variable "size" { type = number }`},
		{`locals { table = { a = 1 } }`, `locals { table = { a = 1, z = 2 } }`},
		{`locals { key = var.key }`, `locals { key = upper(var.key) }`, `locals { key = tostring(timestamp()) }`},
		{`locals { size = var.size }`, `locals { size = 0 }`, `locals { size = length(module.b.zones) }`},
		{`locals { queue = "q-${timestamp()}" }`, `locals { queue = "q !${timestamp()}" }`, `locals { queue = "fixed" }`},
		{"resource \"aws_sqs_queue\" \"a\" {\n  name = local.queue\n  delay_seconds = local.table[local.key]\n  tags = { n = var.size }\n}"},
		{`resource "aws_sqs_queue" "b" { name = "fixed" }`, `resource "aws_sqs_queue" "b" { name = "other" }`},
		{`resource "aws_iam_role" "c" { name = local.queue }`},
		{
			"module \"a\" {\n  source = \"./child\"\n  index = local.size\n}",
			"module \"a\" {\n  source = \"./child\"\n  count = 2\n  index = local.size + count.index\n}",
		},
		{
			"module \"b\" {\n  source = \"./child\"\n  index = 0\n}",
			"module \"b\" {\n  source = \"./child\"\n  index = length(module.a)\n}",
		},
		{`output "zone" { value = module.b.zone }`, "output \"zone\" {\n  value = module.b.zone.x\n}"},
	},
	"child/main.tf": {
		{`variable "index" {}`, `variable "index" { type = number }`, `variable "indx" {}`},
		{`locals { zones = ["a", "b"] }`, `locals { zones = ["a"] }`},
		{`output "zones" { value = local.zones }`},
		{`output "zone" { value = local.zones[var.index] }`, `output "zone" { value = "a" }`},
	},
}

func TestReusedWorkGivesWhatAFreshCheckDoes(t *testing.T) {
	p := newReuseProject(t)
	p.workspace.Keep([]string{p.top})
	names := []string{"terraform.tfvars", "main.tf", "main.tf", "main.tf", "child/main.tf"}
	parts := map[string][]string{}
	for name, versions := range versionedFiles {
		p.write(name, "")
		for _, part := range versions {
			parts[name] = append(parts[name], part[0])
		}
	}
	random, distinct := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for step := range 400 {
		name := names[random.IntN(len(names))]
		i := random.IntN(len(parts[name]))
		parts[name][i] = versionedFiles[name][i][random.IntN(len(versionedFiles[name][i]))]
		texts := map[string]string{}
		for name, lines := range parts {
			texts[filepath.Join(p.top, name)] = strings.Join(lines, "\n") + "\n"
		}
		got, want := p.findingsIn(p.workspace.Snapshot(texts)), p.findingsIn((&Workspace{}).Snapshot(texts))
		if got != want {
			t.Fatalf("after edit %d, of part %d of %s, the findings are\n%s\nand not\n%s", step, i, name, got, want)
		}
		distinct[got] = true
	}
	if len(distinct) < 50 {
		t.Errorf("the edits led to only %d sets of findings", len(distinct))
	}
}

func (p reuseProject) findingsIn(s *Snapshot) string {
	report, err := s.Check(p.Context(), p.top)
	if err != nil {
		p.Fatal(err)
	}
	var text strings.Builder
	for _, d := range report.Diagnostics {
		fmt.Fprintln(&text, d.Location, d.Severity, d.Summary, d.Related)
	}
	return text.String()
}
