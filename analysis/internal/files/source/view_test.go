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

func TestViewReadsEachFileOnce(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return path
	}
	expect := func(view *View, path, want string) {
		t.Helper()
		if got, err := view.Read(path); got != want || err != nil {
			t.Errorf("%s holds %q (%v), want %q", filepath.Base(path), got, err, want)
		}
	}
	view, a, b := NewView(nil), write("a.tf", "old"), write("b.tf", "old")
	expect(view, a, "old")
	expect(view, b, "old")
	write("a.tf", "newer")
	write("b.tf", "newer")
	expect(view, a, "old")
	expect(view.With(map[string]string{b: "unsaved"}), a, "old")
	expect(NewView(nil), a, "newer")
	view.Keep(a)
	view.Forget(dir)
	expect(view, a, "old")
	expect(view, b, "newer")
}
