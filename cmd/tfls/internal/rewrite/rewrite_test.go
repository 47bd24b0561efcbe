package rewrite

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func enter(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		must(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

// wantFiles also proves that no temporary file is left.
func wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		got[filepath.ToSlash(path)] = string(text)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("files are %q, want %q", got, want)
	}
}

var everyKind = []Change{
	{Path: "old", Before: "2", Kind: Remove},
	{Path: "a", Before: "1", After: "one"},
	{Path: "sub/new", After: "3", Kind: Create},
}

func TestApply(t *testing.T) {
	enter(t, map[string]string{"a": "1", "old": "2"})
	must(t, Apply(everyKind))
	wantFiles(t, map[string]string{"a": "one", "sub/new": "3"})
}

func TestOneRefusalChangesNothing(t *testing.T) {
	files := map[string]string{"a": "1", "b": "edited", "locked": "4"}
	for name, change := range map[string]Change{
		"changed":             {Path: "b", Before: "2", After: "two"},
		"changed and removed": {Path: "b", Before: "2", Kind: Remove},
		"exists":              {Path: "b", After: "two", Kind: Create},
		"gone":                {Path: "c", Before: "3", After: "three"},
		"read-only":           {Path: "locked", Before: "4", After: "four"},
		"twice":               {Path: "a", Before: "1", After: "uno"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, files)
			must(t, os.Chmod("locked", 0o444))
			err := Apply([]Change{{Path: "a", Before: "1", After: "one"}, change})
			if err == nil || errors.Is(err, ErrChanged) != (change.Before == "2") {
				t.Errorf("the error is %v", err)
			}
			wantFiles(t, files)
		})
	}
}

func TestLateFailureIsUndone(t *testing.T) {
	enter(t, map[string]string{"a": "1", "old": "2", "last": "5"})
	var steps []*step
	for _, change := range append(everyKind, Change{Path: "last", Before: "5", Kind: Remove}) {
		s, err := prepare(change)
		must(t, err)
		steps = append(steps, s)
	}
	must(t, os.WriteFile("last", []byte("edited"), 0o644))
	if err := commit(steps); !errors.Is(err, ErrChanged) {
		t.Errorf("the error is %v", err)
	}
	wantFiles(t, map[string]string{"a": "1", "old": "2", "last": "edited"})
}

func TestLinksAndModesAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes, and links need a privilege")
	}
	enter(t, map[string]string{"a": "1"})
	must(t, os.Chmod("a", 0o767))
	must(t, os.Symlink("a", "link"))
	must(t, Apply([]Change{{Path: "link", Before: "1", After: "one"}, {Path: "a", Before: "1", After: "one"}}))
	wantFiles(t, map[string]string{"a": "one", "link": "one"})
	info, err := os.Stat("a")
	must(t, err)
	if target, _ := os.Readlink("link"); target != "a" || info.Mode().Perm() != 0o767 {
		t.Errorf("the link leads to %q, and the mode is %v", target, info.Mode())
	}
}

func TestDiff(t *testing.T) {
	got := Diff([]Change{
		{Path: "same", Before: "x\n", After: "x\n"},
		{Path: "a b", Before: "1", After: "2\n"},
		{Path: "new\n", After: "3\n", Kind: Create},
	}, func(path string) string { return path })
	want := "--- a/a b\t\n+++ b/a b\t\n@@ -1 +1 @@\n-1\n\\ No newline at end of file\n+2\n" +
		"--- /dev/null\n+++ \"b/new\\n\"\n@@ -0,0 +1 @@\n+3\n"
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
