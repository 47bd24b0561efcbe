package source

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestViewResolvesAsTheSystemDoes(t *testing.T) {
	top := t.TempDir()
	if err := errors.Join(
		os.MkdirAll(filepath.Join(top, "real", "inner"), 0o755),
		os.Symlink("real", filepath.Join(top, "link")), os.Symlink("loop", filepath.Join(top, "loop")),
	); err != nil {
		t.Fatal(err)
	}
	view := NewView(nil)
	for _, name := range []string{"real/inner", "link/inner", "link", "link/absent", "link/absent", "loop", "loop/inner"} {
		path := filepath.Join(top, name)
		if got, want := view.Resolve(path), Resolve(path); got != want {
			t.Errorf("%s resolves to %s, want %s", name, got, want)
		}
	}
}
