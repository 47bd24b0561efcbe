package analysis_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
)

// An editor keeps one workspace while its settings, schemas and comments change.
func TestWorkspaceFollowsSettings(t *testing.T) {
	dir := t.TempDir()
	workspace, err := analysis.NewWorkspace(analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const resource = `resource "acme_widget" "a" { size = 1 }`
	schemaWith := func(attributes string) string {
		return `{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/acme": {"resource_schemas": {"acme_widget": {"block": {"attributes": {` + attributes + `}}}}}}}`
	}
	for _, step := range []struct{ file, text, want string }{
		{"main.tf", resource, "notice no-schema"},
		{".tfls.hcl", `schemas = ["acme.json"]`, "error config, notice no-schema"},
		{"acme.json", schemaWith(`"size": {"type": "number", "optional": true}`), ""},
		{"acme.json", schemaWith(""), "error unknown-argument"},
		{".tfls.hcl", "schemas = [\"acme.json\"]\nseverity = { unknown-argument = \"hint\" }", "hint unknown-argument"},
		{"main.tf", resource + " # tfls:ignore unknown-argument", ""},
		{"main.tf", resource + " # tfls:ignore unused", "hint unknown-argument"},
	} {
		if err := os.WriteFile(filepath.Join(dir, step.file), []byte(step.text+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		report, err := workspace.Snapshot(nil).Check(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		var found []string
		for _, d := range report.Diagnostics {
			found = append(found, d.Severity.String()+" "+d.Code.Name)
		}
		slices.Sort(found)
		if got := strings.Join(found, ", "); got != step.want {
			t.Errorf("after %s holds %s\ngot %q, want %q", step.file, step.text, got, step.want)
		}
	}
}
