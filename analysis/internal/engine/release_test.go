package engine

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tfls/analysis/internal/files/project"
)

func TestReleaseKeepsWhatACallerStillNeeds(t *testing.T) {
	top := t.TempDir()
	workspace, err := NewWorkspace(Options{CacheDir: top})
	if err != nil {
		t.Fatal(err)
	}
	const call = "module \"m\" {\n  source = \"../shared\"\n}\n"
	for dir, text := range map[string]string{"a": call, "shared": "locals {\n  a = 1 + 1\n}\n", "z": call} {
		if err := errors.Join(os.Mkdir(filepath.Join(top, dir), 0o755), os.WriteFile(filepath.Join(top, dir, "main.tf"), []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	s := workspace.Snapshot(nil)
	s.Index, err = project.Build(t.Context(), s.View, s.ComputedCalls, []string{top})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [][]string{{"shared"}, {"shared"}, nil} {
		dir := s.Index.Dirs[i]
		report, err := s.Check(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		s.Release(dir, report.Reads)
		var cached []string
		for _, kept := range slices.Sorted(maps.Keys(workspace.folders)) {
			cached = append(cached, filepath.Base(kept))
		}
		if !slices.Equal(cached, want) {
			t.Errorf("after %s the cache holds %v, want %v", filepath.Base(dir), cached, want)
		}
	}
}
