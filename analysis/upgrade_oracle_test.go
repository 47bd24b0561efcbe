//go:build oracle

package analysis_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
)

// TestUpgradeAgreesWithTerraform applies each module with Terraform 0.11, and
// its upgraded form with today's. Both must validate, and give the same outputs.
func TestUpgradeAgreesWithTerraform(t *testing.T) {
	old, oldProviders, providers := os.Getenv("TFLS_TEST_TERRAFORM_011"), os.Getenv("TFLS_TEST_PROVIDERS_011"), os.Getenv("TFLS_TEST_PROVIDERS")
	if old == "" || oldProviders == "" || providers == "" {
		t.Fatal("TFLS_TEST_TERRAFORM_011, TFLS_TEST_PROVIDERS_011 and TFLS_TEST_PROVIDERS must be set")
	}
	eachOldModule(t, func(t *testing.T, path, archive string) {
		if strings.Contains(path, "half-upgraded") || strings.Contains(path, "by-hand") || strings.Contains(path, "cloud") {
			return // 0.11 refuses the first, the second is not upgraded whole, and the third needs an account
		}
		before, after := analysistest.Write(t, archive), analysistest.Write(t, archive)
		want := appliedOutputs(t, old, oldProviders, before.Dir)
		upgradeInPlace(t, after)
		if got := appliedOutputs(t, "terraform", providers, after.Dir); got != want || got == "map[]" {
			t.Errorf("the outputs are\n%s\nbut were\n%s", got, want)
		}
	})
}

// appliedOutputs prints a module's outputs without their types, as 0.11 had only strings.
func appliedOutputs(t *testing.T, terraform, providers, dir string) string {
	t.Helper()
	var printed []byte
	for _, args := range [][]string{{"init", "-plugin-dir=" + providers}, {"validate"}, {"apply", "-auto-approve", "-input=false"}, {"output", "-json"}} {
		var stderr bytes.Buffer
		var err error
		cmd := exec.CommandContext(t.Context(), terraform, append(args, "-no-color")...)
		cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "CHECKPOINT_DISABLE=1")
		printed, err = cmd.Output()
		if err != nil {
			t.Fatalf("%s %s: %v\n%s", terraform, args[0], err, cmp.Or(stderr.String(), string(printed)))
		}
	}
	var outputs map[string]struct{ Value any }
	if err := json.Unmarshal(printed, &outputs); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(outputs)
}
