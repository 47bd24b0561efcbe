package engine

import (
	"path/filepath"

	"tfls/analysis/syntax"
)

// Draft returns a snapshot for one query, in which a file has another text and is rendered at an offset
// as by WithFocus. It starts from the cached work on the file's module, and leaves that as it was.
func (s *Snapshot) Draft(path, text string, focus int) *Snapshot {
	draft := s.WithText(path, text)
	if s.Layout().IsTemplate(path) {
		draft.focus = syntax.Location{Path: path, Span: syntax.Span{Start: focus, End: focus}}
	}
	own := filepath.Dir(path)
	draft.drafts = map[string]*folder{}
	for _, dir := range [...]string{s.leafOf(own), own} {
		if draft.drafts[dir] != nil {
			continue
		}
		clone := s.folder(dir).cloneWithoutWaiting()
		if len(clone.modules) == 0 {
			// Otherwise every draft would parse the folder anew. The draft meets any error again.
			_, _ = s.Module(dir)
			clone = s.folder(dir).cloneWithoutWaiting()
		}
		draft.drafts[dir] = clone
		if settings, err := s.Settings(dir); err == nil {
			draft.settings.Store(dir, settings)
		}
	}
	return draft
}

// folder returns the cache that the snapshot uses for a folder.
func (s *Snapshot) folder(dir string) *folder {
	if f := s.drafts[dir]; f != nil {
		return f
	}
	return s.Workspace.folder(dir)
}

// cloneWithoutWaiting settles for the folder as it was last checked if it is busy, as it
// is right after the edit that a completion follows. An older cache is as right as a newer one.
func (f *folder) cloneWithoutWaiting() *folder {
	if !f.mu.TryLock() {
		if checked := f.checked.Load(); checked != nil {
			return checked.clone()
		}
		f.mu.Lock()
	}
	defer f.mu.Unlock()
	return f.clone()
}

// clone copies a folder that is locked, or that never changes.
func (f *folder) clone() *folder {
	clone := &folder{dir: f.dir, files: make(map[string]*parsedFile, len(f.files)), modules: make(map[uint64]*loaded, len(f.modules))}
	clone.releases.Store(f.releases.Load())
	for name, file := range f.files {
		clone.files[name] = new(*file)
	}
	for digest, l := range f.modules {
		copied := *l
		copied.folder, copied.turn = clone, make(chan struct{}, 1)
		clone.modules[digest] = &copied
	}
	return clone
}
