package server

import (
	"tfls/analysis"
	"tfls/server/internal/position"
)

// state is all that an answer depends on. Once current, it and what it points to never change.
type state struct {
	configuration
	client    client
	encoding  position.Encoding
	isPulling bool // the client asks for diagnostics, so none are sent
	folders   []folder
	documents map[documentID]*document
	// editedFolders have had a file edited, and have had one open ever since.
	editedFolders map[string]bool
	// generation counts the updates that were more than an edit of one document.
	generation uint64

	project  *analysis.Project // the latest finished index, or nil
	index    *index            // of this very state, perhaps unfinished
	snapshot *analysis.Snapshot
	byPath   map[string]*document
}

// update makes a changed copy of the state current, with a new look at the disk, and checks it.
func (s *server) update(change func(next *state)) {
	s.replaceState(func(next *state) {
		change(next)
		next.generation++
		next.takeSnapshot()
	})
}

// replaceState is update for a change that takes its own snapshot.
func (s *server) replaceState(change func(next *state)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.current
	change(&next)
	s.current = &next
	s.diagnose()
}

func (st *state) takeSnapshot() {
	st.snapshot = st.workspace.Snapshot(st.indexDocuments()).WithProject(st.project)
}

// indexDocuments fills byPath, and returns the texts by path.
func (st *state) indexDocuments() map[string]string {
	st.byPath = make(map[string]*document, len(st.documents))
	texts := make(map[string]string, len(st.documents))
	for _, d := range st.documents {
		// Links can give one file two documents.
		if twin := st.byPath[d.path]; twin == nil || twin.serial < d.serial {
			st.byPath[d.path], texts[d.path] = d, d.text
		}
	}
	return texts
}
