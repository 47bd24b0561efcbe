package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfls/schema/internal/pack"
	"tfls/schema/internal/record"
)

func TestFromJSON(t *testing.T) {
	dir := t.TempDir()
	input := filepath.Join(dir, "schema.json")
	text := `{"format_version":"1.0","provider_schemas":{"registry.terraform.io/hashicorp/x":{"resource_schemas":{
		"x_y":{"block":{"description":"prose","attributes":{"fact":{"type":"string","description":"prose"}}}}}}}}`
	if err := os.WriteFile(input, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"x": "give its version", "z=1.0.0": "has no schema"} {
		if err := run(t.Context(), []string{"-json", input, "-out", dir, name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := run(t.Context(), []string{"-json", input, "-out", dir, "x=1.2.3"}); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(dir, "x.pack"))
	if err != nil {
		t.Fatal(err)
	}
	contents, err := pack.OpenChecked(data)
	if err != nil {
		t.Fatal(err)
	}
	got, err := contents.Record(record.Resources, "x_y")
	if err != nil || contents.Version != "1.2.3" || !bytes.Contains(got, []byte("fact")) || bytes.Contains(got, []byte("prose")) {
		t.Errorf("version %q, record %q, error %v", contents.Version, got, err)
	}
}

func TestNewestIn(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"3.9.0", "3.10.0", "notes"} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := newestIn(dir); got != "3.10.0" {
		t.Errorf("got %q, %v", got, err)
	}
}
