//go:build oracle

package action_test

import (
	"os"
	"os/exec"
	"testing"
)

// TestSafeFixesMendOnlyWhatTerraformRefuses shows why the safe fixes that are worked out here cannot change a valid configuration.
func TestSafeFixesMendOnlyWhatTerraformRefuses(t *testing.T) {
	const single = "resource \"terraform_data\" \"a\" {}\n"
	step := func(content string) string { return "resource \"terraform_data\" \"b\" {\n" + content + "\n}\n" }
	for _, text := range []string{
		inputs + step("for_each = var.list"),
		step("for_each = []"),
		single + step("input = terraform_data.a[0].id"),
		single + step("input = try(terraform_data.a[0].id, null)"),
		single + step("count = 0\ninput = false ? terraform_data.a[0].id : null"),
		step("input {\na = 1\n}"),
		step("lifecycle = {\nprevent_destroy = true\n}"),
		"variable \"a\" {\n  type = \"string\"\n}\n",
	} {
		s := start(t, text)
		validate := func() ([]byte, error) {
			command := exec.Command("terraform", "-chdir="+s.Dir, "validate", "-no-color")
			command.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
			return command.CombinedOutput()
		}
		fixes := s.snapshot().SafeFixes(t.Context(), s.diagnostics())
		if _, err := validate(); err == nil || len(fixes) != 1 {
			t.Errorf("Terraform accepts this, or it has not one safe fix but %d:\n%s", len(fixes), text)
			continue
		}
		texts, _ := applied(s.snapshot(), fixes[0].Edits)
		if err := os.WriteFile(s.Path("main.tf"), []byte(texts[s.Path("main.tf")]), 0o644); err != nil {
			t.Fatal(err)
		}
		if output, err := validate(); err != nil {
			t.Errorf("after %q: %v\n%s", fixes[0].Title, err, output)
		}
	}
}
