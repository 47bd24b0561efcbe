package engine

import (
	"sync"

	"tfls/analysis/internal/dialect/jinja"
	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/syntax"
)

// Snapshot is one state of the files. It is immutable, and safe for concurrent use.
type Snapshot struct {
	Workspace *Workspace
	View      *source.View
	// Index says which folders call which. Without it, only roots above a folder are found.
	Index *project.Index

	id         uint64
	downloads  *downloads
	focus      syntax.Location
	drafts     map[string]*folder // private caches, in place of the workspace's
	layout     *jinja.Layout
	layoutOnce sync.Once
	progress   progress
	terragrunt terragruntMemo
	settings   sync.Map // folder → *Setting
	reports    sync.Map // kept folder → *Report
	choices    sync.Map // folder → func() *choices
	untracked  sync.Map // folder → the test of project.Untracked
	legacy     sync.Map // folder → whether it is for Terraform 0.11
	programs   sync.Map // folder → func() pulumiFolder
	remoteDirs sync.Map // source and version → the folder in the cache or under another root, or ""
	acyclic    sync.Map // folder → true or its callDepth, once no chain of calls from it is known to loop
}

// Snapshot lays unsaved texts, which must not change afterwards, over the disk as it is now.
func (w *Workspace) Snapshot(open map[string]string) *Snapshot {
	return &Snapshot{Workspace: w, View: source.NewView(open), id: w.serial.Add(1), downloads: &downloads{}}
}

// WithIndex returns a snapshot of the same files that knows their callers.
func (s *Snapshot) WithIndex(index *project.Index) *Snapshot {
	return &Snapshot{Workspace: s.Workspace, View: s.View, Index: index, id: s.Workspace.serial.Add(1), downloads: s.downloads}
}

// WithText returns a snapshot in which one file has another text.
func (s *Snapshot) WithText(path, text string) *Snapshot {
	return s.WithTexts(map[string]string{path: text})
}

// WithTexts returns a snapshot in which some files have other texts.
func (s *Snapshot) WithTexts(texts map[string]string) *Snapshot {
	next := s.WithIndex(s.Index)
	next.View, next.focus = s.View.With(texts), s.focus
	for path := range texts {
		next.noteEdit(path)
	}
	return next
}
