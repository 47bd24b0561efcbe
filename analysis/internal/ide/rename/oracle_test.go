//go:build oracle

package rename_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
)

// Terraform applies each configuration to local state, with its built-in provider. After each rename it must plan no change.
func TestRenamesDestroyNothing(t *testing.T) {
	const child = "-- a/main.tf --\nresource \"terraform_data\" \"inner\" {}\n"
	for name, c := range map[string]struct {
		archive string
		names   []string
	}{
		"there, on and no further": {`resource "terraform_data" "‸a" { count = 2 }`, []string{"b", "c"}},
		"there and back":           {`resource "terraform_data" "‸a" {}`, []string{"b", "a"}},
		"after count was added": {
			"resource \"terraform_data\" \"‸a\" { count = 1 }\nmoved {\n from = terraform_data.a\n to = terraform_data.a[0]\n}", []string{"b"},
		},
		"a module with history": {
			child + "-- main.tf --\nmodule \"‸m\" { source = \"./a\" }\nmoved {\n from = terraform_data.old\n to = module.m.terraform_data.inner\n}", []string{"n"},
		},
		"JSON": {"-- main.tf.json --\n" + `{"moved": [], "resource": {"terraform_data": {"‸a": {}}}}`, []string{"b", "c"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := analysistest.Write(t, c.archive)
			terraform := func(args ...string) string {
				command := exec.CommandContext(t.Context(), "terraform", append(args, "-no-color")...)
				command.Dir = p.Dir
				output, err := command.CombinedOutput()
				if err != nil {
					t.Fatalf("terraform %s: %v\n%s", args[0], err, output)
				}
				return string(output)
			}
			terraform("get")
			terraform("apply", "-auto-approve")
			offset := p.Cursor.Span.Start
			for _, name := range c.names {
				snapshot := p.Snapshot()
				edits, err := snapshot.Rename(t.Context(), p.Cursor.Path, offset, name)
				if err != nil {
					t.Fatal(err)
				}
				text := applied(snapshot, edits)[p.Cursor.Path]
				if err := os.WriteFile(p.Cursor.Path, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
				offset = strings.Index(text, `"`+name+`"`) + 1
				terraform("get")
				if output := terraform("apply", "-auto-approve"); !strings.Contains(output, "0 added, 0 changed, 0 destroyed") {
					t.Fatalf("%s\n%s", text, output)
				}
			}
		})
	}
}
