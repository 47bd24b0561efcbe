package check_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/engine"
)

const reusedModule = `
variable "size" { type = number }
variable "name" { type = string }
locals {
  double = var.size * 2
  label  = "a"
}
resource "random_pet" "a" {
  length = local.double
  prefix = local.label
}
output "id" { value = random_pet.a.id }
output "name" { value = var.name }
`

func TestAnEditRechecksOnlyWhatItAffects(t *testing.T) {
	for _, test := range []struct{ name, old, new, want string }{
		{"a comment moves all the text", "\nvariable", "# note\nvariable", ""},
		{"an output that nothing reads", "value = var.name", "value = upper(var.name)", "head of output.name, body of output.name"},
		{"a local keeps its type", "* 2", "* 3", "head of local.double, body of local.double"},
		{"a local changes its value", `"a"` + "\n", `"b"` + "\n", "head of local.label, body of local.label, body of random_pet.a"},
		{
			"a variable changes its type", "type = string", "type = bool",
			"head of var.name, body of var.name, head of output.name, body of output.name",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			workspace, err := engine.NewWorkspace(engine.Options{CacheDir: t.TempDir()})
			if err != nil {
				t.Fatal(err)
			}
			resultOf := func(text string) *check.Result {
				snapshot := workspace.Snapshot(map[string]string{filepath.Join(dir, "main.tf"): text})
				if _, err := snapshot.Check(t.Context(), dir); err != nil {
					t.Fatal(err)
				}
				checker, err := snapshot.Checker(t.Context(), dir)
				if err != nil {
					t.Fatal(err)
				}
				return checker.Previous
			}
			before := resultOf(reusedModule)
			after := resultOf(strings.Replace(reusedModule, test.old, test.new, 1))
			if got := strings.Join(check.Rechecked(before, after), ", "); got != test.want || before == after {
				t.Errorf("rechecked %q, want %q", got, test.want)
			}
		})
	}
}
