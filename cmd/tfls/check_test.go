package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The types of a large schema file are read only when used, which is after the run has begun.
func TestSchemaThatProvesBrokenEndsTheRun(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TFLS_CACHE_DIR", t.TempDir())
	schemas := fmt.Sprintf(`{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/acme": {"resource_schemas": {
		"acme_good": {"block": {"description": %q}},
		"acme_broken": {"block": {"attributes": {"size": {"type": "nothing", "optional": true}}}}}}}}`, strings.Repeat("x", 300<<10))
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("acme.json", schemas)
	for resource, want := range map[string]int{"acme_good": exitClean, "acme_broken": exitCannotRun} {
		write("main.tf", fmt.Sprintf("resource %q \"a\" {}\n", resource))
		var out strings.Builder
		status := run(t.Context(), []string{"check", "--schema", filepath.Join(dir, "acme.json"), dir}, nil, &out, &out)
		if status != want || strings.Contains(out.String(), "tfls: schema file") != (want == exitCannotRun) {
			t.Errorf("%s gives status %d, want %d:\n%s", resource, status, want, out.String())
		}
	}
}
