//go:build oracle

package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// TestFixturesAgreeWithTerragrunt applies each case, from its folder named live if it has one.
func TestFixturesAgreeWithTerragrunt(t *testing.T) {
	for _, tool := range []string{"terragrunt", "terraform"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Fatal(err)
		}
	}
	for _, f := range fixtures(t) {
		if f.headers["oracle"] != "terragrunt" {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			command := exec.CommandContext(t.Context(), "terragrunt", "run", "--all", "apply")
			command.Env = append(os.Environ(), "TG_TF_PATH=terraform", "TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true", "CHECKPOINT_DISABLE=1")
			command.Dir = f.write(t).Dir
			if _, err := os.Stat(filepath.Join(command.Dir, "live")); err == nil {
				command.Dir = filepath.Join(command.Dir, "live")
			}
			output, err := command.CombinedOutput()
			switch faulty := slices.ContainsFunc(f.markers, func(m marker) bool { return m.kind == "error" }); {
			case faulty && err == nil:
				t.Errorf("it has an error marker, but Terragrunt runs it:\n%s", output)
			case !faulty && err != nil:
				t.Errorf("it has no error marker, but Terragrunt says:\n%s", output)
			default:
				t.Logf("%s", output)
			}
		})
	}
}
