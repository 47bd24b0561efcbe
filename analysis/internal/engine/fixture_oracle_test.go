//go:build oracle

package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// TestFixturesAgreeWithTheRealTool holds the markers to their promise: a fixture has an error exactly when running it fails.
func TestFixturesAgreeWithTheRealTool(t *testing.T) {
	mirror := os.Getenv("TFLS_TEST_PROVIDERS")
	if mirror == "" {
		t.Fatal("set TFLS_TEST_PROVIDERS to a folder for terraform init -plugin-dir")
	}
	// The fixtures' providers are small, and OpenTofu looks for them under its own registry.
	tofuMirror := t.TempDir()
	if err := os.Symlink(filepath.Join(mirror, "registry.terraform.io"), filepath.Join(tofuMirror, "registry.opentofu.org")); err != nil {
		t.Fatal(err)
	}
	for _, f := range fixtures(t) {
		if f.headers["oracle"] != "" {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			tool, plugins := "terraform", mirror
			if f.headers["flavor"] == "opentofu" {
				tool, plugins = "tofu", tofuMirror
			}
			if _, err := exec.LookPath(tool); err != nil {
				t.Fatal(err)
			}
			last := []string{"apply", "-auto-approve", "-input=false"}
			if slices.ContainsFunc(f.files, func(file txtar.File) bool { return strings.Contains(file.Name, "test.") }) {
				last = []string{"test"}
			}
			if slices.ContainsFunc(f.files, func(file txtar.File) bool { return strings.Contains(file.Name, ".tfquery.") }) {
				last = []string{"validate", "-query"}
			}
			dir, refusal := f.write(t).Dir, ""
			for _, args := range [][]string{{"init", "-input=false", "-plugin-dir=" + plugins}, last} {
				command := exec.CommandContext(t.Context(), tool, append(args, "-no-color")...)
				command.Dir = dir
				if output, err := command.CombinedOutput(); err != nil {
					refusal = string(output)
					break
				}
			}
			switch faulty := slices.ContainsFunc(f.markers, func(m marker) bool { return m.kind == "error" }); {
			case faulty && refusal == "":
				t.Errorf("it has an error marker, but %s runs it", tool)
			case !faulty && refusal != "":
				t.Errorf("it has no error marker, but %s says:\n%s", tool, refusal)
			default:
				t.Log(refusal)
			}
		})
	}
}
