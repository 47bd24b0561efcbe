package engine

import (
	"path/filepath"
	"slices"
	"testing"

	"tfls/analysis/internal/module"
)

func TestDraftLeavesTheCachesAlone(t *testing.T) {
	dir := t.TempDir()
	workspace, err := NewWorkspace(Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "main.tf")
	snapshot := workspace.Snapshot(map[string]string{path: "locals {\n  saved = 1\n}\n"})
	moduleOf := func(s *Snapshot) *module.Module {
		m, err := s.Module(dir)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	before := moduleOf(snapshot)
	if moduleOf(snapshot.Draft(path, "locals {\n  drafted = 1\n}\n", 0)).Lookup(module.Address{Kind: module.Local, Name: "drafted"}) == nil {
		t.Error("the draft does not have its own text")
	}
	if moduleOf(snapshot) != before {
		t.Error("the module was built again after a draft")
	}
}

// A draft that waited would hang here.
func TestDraftPassesABusyFolder(t *testing.T) {
	dir := t.TempDir()
	workspace, err := NewWorkspace(Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	path, other := filepath.Join(dir, "main.tf"), filepath.Join(dir, "other.tf")
	if _, err := workspace.Snapshot(map[string]string{path: "", other: `variable "old" {}`}).Check(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	busy := workspace.folder(dir)
	busy.mu.Lock()
	defer busy.mu.Unlock()
	m, err := workspace.Snapshot(map[string]string{path: "", other: `variable "new" {}`}).Draft(path, `variable "drafted" {}`, 0).Module(dir)
	if err != nil {
		t.Fatal(err)
	}
	if got := m.Names(module.Variable, ""); !slices.Equal(got, []string{"drafted", "new"}) {
		t.Errorf("the draft declares %v", got)
	}
}
