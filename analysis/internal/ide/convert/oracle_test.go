//go:build oracle

package convert_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func terraform(dir string, args ...string) ([]byte, error) {
	command := exec.Command("terraform", args...)
	command.Dir, command.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=-no-color")
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		output = append(output, failure.Stderr...)
	}
	return output, err
}

func mustRun(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	output, err := terraform(dir, args...)
	if err != nil {
		t.Fatalf("terraform %s: %v\n%s", args[0], err, output)
	}
	return output
}

func initialize(t *testing.T, dir string) {
	t.Helper()
	mirror := os.Getenv("TFLS_TEST_PROVIDERS")
	if mirror == "" {
		t.Fatal("set TFLS_TEST_PROVIDERS to a provider mirror")
	}
	mustRun(t, dir, "init", "-backend=false", "-plugin-dir="+mirror)
}

func TestTerraformAgreesWithTheDocumentedExamples(t *testing.T) {
	dir := tempDir(t)
	write(t, filepath.Join(dir, "main.tf.json"), `{"provider": {"aws": {}}}`)
	initialize(t, dir)
	for _, e := range examples(t) {
		write(t, filepath.Join(dir, "main.tf.json"), e.json)
		if output, err := terraform(dir, "validate"); (err != nil) != (e.code != "") {
			t.Errorf("%s\n%s", e.json, output)
		}
	}
}

func TestPlansAreEqual(t *testing.T) {
	for _, entry := range must(os.ReadDir("testdata/plans")) {
		t.Run(entry.Name(), func(t *testing.T) {
			dir := copyOf(t, filepath.Join("testdata/plans", entry.Name()))
			want := plan(t, dir)
			for _, toJSON := range []bool{true, false} {
				convertTree(t, dir, toJSON)
				if difference := cmp.Diff(want, plan(t, dir)); difference != "" {
					t.Errorf("to JSON %v:\n%s", toJSON, difference)
				}
			}
		})
	}
}

func TestConvertedTestsStillPass(t *testing.T) {
	dir := copyOf(t, "testdata/tested")
	for _, toJSON := range []bool{true, false} {
		convertTree(t, dir, toJSON)
		initialize(t, dir)
		if output := mustRun(t, dir, "test"); !strings.Contains(string(output), "3 passed") {
			t.Errorf("to JSON %v:\n%s", toJSON, output)
		}
	}
}

// planned is the part of a plan that does not depend on the time or on spelling.
type planned struct {
	Variables       map[string]any
	ResourceChanges []any          `json:"resource_changes"`
	OutputChanges   map[string]any `json:"output_changes"`
	PlannedValues   any            `json:"planned_values"`
	PriorState      any            `json:"prior_state"`
	Configuration   struct {
		RootModule struct {
			Resources []struct {
				Address      string
				DependsOn    []string `json:"depends_on"`
				Provisioners []any
			}
		} `json:"root_module"`
	}
}

func plan(t *testing.T, dir string) (result planned) {
	t.Helper()
	initialize(t, dir)
	mustRun(t, dir, "plan", "-input=false", "-out=plan")
	if err := json.Unmarshal(mustRun(t, dir, "show", "-json", "plan"), &result); err != nil || len(result.OutputChanges) == 0 {
		t.Fatalf("the plan has no outputs: %v", err)
	}
	return result
}
