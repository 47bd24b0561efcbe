package pulumi

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOneReadAnswersEverySpelling(t *testing.T) {
	parsed, err := Parse([]byte(`{"name": "app", "resources": {"app:index/task:Task": {}}}`))
	if err != nil {
		t.Fatal(err)
	}
	data, err := parsed.Pack("")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "app.pack")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	opened, err := OpenPack(path, "", func() (*Package, error) { return nil, os.ErrNotExist })
	if err != nil {
		t.Fatal(err)
	}
	if spec, err := opened.Lookup(Resources, "app:Task"); spec != nil || err != nil {
		t.Fatal(spec, err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if spec, err := opened.Lookup(Resources, "app:index/Task:Task"); spec == nil {
		t.Errorf("the file was read again: %v", err)
	}
}
