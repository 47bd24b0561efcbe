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

func TestREADMEShowsWhatItsCommandPrints(t *testing.T) {
	t.Setenv("TFLS_CACHE_DIR", t.TempDir())
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(strings.ReplaceAll(string(readme), "\r", ""), "go run ./cmd/tfls ")
	command, rest, _ := strings.Cut(rest, "#")
	command = strings.Replace(command, " testdata/", " ../../testdata/", 1)
	_, rest, _ = strings.Cut(rest, "```text\n")
	shown, _, _ := strings.Cut(rest, "```")
	var out strings.Builder
	if status := run(t.Context(), strings.Fields(command), nil, &out, &out); status != exitClean || shown == "" {
		t.Fatalf("status %d:\n%s", status, out.String())
	}
	for line := range strings.Lines(shown) {
		if !strings.Contains(filepath.ToSlash(out.String()), line) {
			t.Errorf("the command does not print %q", line)
		}
	}
}
