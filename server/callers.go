package server

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"
)

const (
	// mostClosedCallers bounds the work that an edit of a much-used module causes.
	mostClosedCallers = 20
	// typingPause is how long the text must rest before closed callers are checked.
	typingPause = 300 * time.Millisecond
)

// foldersStillEdited brings editedFolders up to date with the documents.
func (st *state) foldersStillEdited() map[string]bool {
	edited := map[string]bool{}
	for _, d := range st.documents {
		if dir := filepath.Dir(d.path); d.isEdited() || st.editedFolders[dir] {
			edited[dir] = true
		}
	}
	return edited
}

// stateReaders are the folders that read one root's state, as of a generation.
type stateReaders struct {
	dirs       []string
	generation uint64
}

// findStateReaders looks up who reads the state of each edited folder. That takes too long to repeat for a keystroke.
func (p *publisher) findStateReaders(ctx context.Context, st *state) {
	current := map[string]stateReaders{}
	for dir := range st.editedFolders {
		readers, known := p.stateReaders[dir]
		if !known || readers.generation != st.generation {
			readers = stateReaders{st.snapshot.StateReaders(ctx, dir), st.generation}
		}
		current[dir] = readers
	}
	if ctx.Err() == nil {
		p.stateReaders = current
	}
}

// closedCallers lists the folders with no open file that call a module which is being edited, or read its state.
// A client that pulls could not be told of them.
func (p *publisher) closedCallers(st *state, open []string) (dirs []string) {
	if st.project == nil || st.isPulling {
		return nil
	}
	for dir := range st.editedFolders {
		dirs = slices.Concat(dirs, st.project.Callers(dir), p.stateReaders[dir].dirs)
	}
	slices.Sort(dirs)
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return slices.Contains(open, dir) })
	return dirs[:min(len(dirs), mostClosedCallers)]
}

// checkClosedCallers publishes their faults once the user stops typing.
func (s *server) checkClosedCallers(ctx context.Context, r *request, open []string) {
	s.publisher.findStateReaders(ctx, r.state)
	dirs := s.publisher.outdated(r.state, s.publisher.closedCallers(r.state, open))
	if len(dirs) == 0 {
		return
	}
	select {
	case <-ctx.Done():
		return
	case <-time.After(s.publisher.pause):
	}
	for _, dir := range dirs {
		found := r.check(ctx, dir)
		if ctx.Err() != nil {
			return
		}
		s.publisher.findings[dir] = found.faultsIn(dir)
	}
	s.publish(r, func(string) bool { return true })
}

// faultsIn keeps the errors and warnings in a folder's own files.
func (f *findings) faultsIn(dir string) *findings {
	for path, diagnostics := range f.byPath {
		f.byPath[path] = slices.DeleteFunc(
			diagnostics,
			func(d protocol.Diagnostic) bool { return d.Severity > protocol.DiagnosticSeverityWarning },
		)
	}
	maps.DeleteFunc(f.byPath, func(path string, left []protocol.Diagnostic) bool { return filepath.Dir(path) != dir || len(left) == 0 })
	return f
}
