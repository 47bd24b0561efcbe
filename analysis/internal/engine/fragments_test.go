package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfls/analysis/internal/files/source"
)

func TestAFileThatAnotherFolderLinksToIsAFragment(t *testing.T) {
	top := t.TempDir()
	for _, folder := range []string{"common", "prod"} {
		if err := os.Mkdir(filepath.Join(top, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Join("..", "common", "tags.tf"), filepath.Join(top, "prod", "tags.tf")); err != nil {
		t.Fatal(err)
	}
	s := &Snapshot{View: source.NewView(nil)}
	if reason := s.whyFragment(filepath.Join(top, "common", "tags.tf")); !strings.Contains(reason, "prod") {
		t.Errorf("the link's target has the reason %q", reason)
	}
	if reason := s.whyFragment(filepath.Join(top, "prod", "tags.tf")); reason != "" {
		t.Errorf("the link itself has the reason %q", reason)
	}
}
