package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestEqualLicencesStandOnce(t *testing.T) {
	got, err := licenceSections(map[string]string{
		"a v1": folder(t, map[string]string{"LICENSE": "MIT\n"}),
		"b v1": folder(t, map[string]string{"LICENSE-APACHE-2.0.txt": "Apache", "NOTICE": "By B", "license_test.go": "package b"}),
		"c v2": folder(t, map[string]string{"License.md": "MIT\r\n"}),
	})
	if want := rule + "a v1\nc v2\n\nMIT\n" + rule + "b v1\n\nApache\n\nBy B\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAModuleNeedsALicence(t *testing.T) {
	_, err := licenceSections(map[string]string{"a v1": folder(t, map[string]string{"README": ""})})
	if err == nil || !strings.Contains(err.Error(), "a v1: no licence") {
		t.Errorf("got %v", err)
	}
}
