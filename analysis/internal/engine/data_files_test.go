package engine

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestEditingADataFileUpdatesItsReaders(t *testing.T) {
	p := newReuseProject(t)
	p.write("main.tf", `
locals { all = { for name in fileset("${path.module}/data", "*.yaml") : name => yamldecode(file("${path.module}/data/${name}")) } }
output "sizes" { value = [for entry in local.all : entry.size] }`)
	p.write("data/a.yaml", "size: 1")
	expect := func(open map[string]string, want string) {
		t.Helper()
		if got := p.errorsIn(p.workspace.Snapshot(open)); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(nil, "")
	first := p.cached("data").data["a.yaml"].file
	p.write("data/b.yaml", "count: 1")
	expect(nil, `no attribute "size"`)
	expect(map[string]string{filepath.Join(p.top, "data", "b.yaml"): "size: 2"}, "")
	if p.cached("data").data["a.yaml"].file != first {
		t.Error("a file that did not change was decoded again")
	}
}

func TestTheTextOfAFileIsNeverQuoted(t *testing.T) {
	for _, expression := range []string{`file("key") + 1`, `jsondecode(file("key"))`, `tonumber(trimspace(file("key")))`, `{ a = 1 }[file("key")]`} {
		p := newReuseProject(t)
		p.write("main.tf", `output "a" { value = `+expression+" }")
		p.write("key", "hunter2")
		if got := p.errorsIn(p.workspace.Snapshot(nil)); got == "" || strings.Contains(got, "hunter") {
			t.Errorf("%s: got %q", expression, got)
		}
	}
}

func TestEncodingsOfDataFiles(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffname: caf\u00e9\r\n":    "",
		"name: caf\xe9\n":              "not valid UTF-8",
		"\xff\xfen\x00:\x00":           "not valid UTF-8",
		"\x00GITCRYPT\x00\xff\x93\x01": "",
	} {
		p := newReuseProject(t)
		p.write("main.tf", `output "a" { value = yamldecode(file("d.yaml")).name }`)
		p.write("d.yaml", text)
		if got := p.errorsIn(p.workspace.Snapshot(nil)); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestMisencodedVariablesFileIsNoEnvironment(t *testing.T) {
	p := newReuseProject(t)
	p.write("main.tf", "variable \"name\" {}\noutput \"a\" { value = { \"caf\u00e9\" = 1 }[var.name] }")
	p.write("prod.tfvars", "name = \"caf\xe9\"\n")
	if got := p.errorsIn(p.workspace.Snapshot(nil)); !strings.Contains(got, "UTF-8") || strings.Contains(got, "with prod.tfvars") {
		t.Errorf("got %q", got)
	}
}
