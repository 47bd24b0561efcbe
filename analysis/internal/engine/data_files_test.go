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
