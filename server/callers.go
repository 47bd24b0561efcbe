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

// closedCallers lists the folders with no open file that call a module which is being edited.
// A client that pulls could not be told of them.
func (st *state) closedCallers(open []string) (dirs []string) {
	if st.project == nil || st.isPulling {
		return nil
	}
	for dir := range st.editedFolders {
		dirs = append(dirs, st.project.Callers(dir)...)
	}
	slices.Sort(dirs)
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return slices.Contains(open, dir) })
	return dirs[:min(len(dirs), mostClosedCallers)]
}

// checkClosedCallers publishes their faults once the user stops typing.
func (s *server) checkClosedCallers(ctx context.Context, r *request, dirs []string) {
	dirs = s.publisher.outdated(r.state, dirs)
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
