package server

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tfls/analysis"
	"tfls/server/internal/fileuri"
)

// index is one search for the modules of the workspace.
type index struct {
	done    chan struct{}
	project *analysis.Project // set before done is closed, unless the search failed
}

type indexer struct {
	job  job
	next *index // that has not started; guarded by server.mu
}

// quietIndexing is how long a search runs before its progress is shown.
const quietIndexing = 500 * time.Millisecond

// reindex gives a state, while server.mu is held, an index that is made after this call.
func (s *server) reindex(next *state) {
	if s.indexer.next == nil {
		s.indexer.next = &index{done: make(chan struct{})}
		s.schedule(&s.indexer.job, "indexing", s.buildIndex)
	}
	next.index = s.indexer.next
}

func (s *server) buildIndex() {
	s.mu.Lock()
	built, current := s.indexer.next, s.current
	s.indexer.next = nil
	s.mu.Unlock()
	defer close(built.done)
	s.background("progress", func() {
		select {
		case <-built.done:
		case <-time.After(quietIndexing):
			defer s.beginProgress("Indexing modules", nil).finish()
			<-built.done
		}
	})
	var paths []string
	for _, f := range current.folders {
		paths = append(paths, f.path)
	}
	// An open file counts wherever it is, even in an ignored folder.
	for path := range current.byPath {
		if isIndexable(path) {
			paths = append(paths, path)
		}
	}
	built.project, _ = current.snapshot.FindProjectInBackground(s.ctx, paths)
	if built.project != nil {
		s.update(func(next *state) {
			next.project = built.project
			for path := range next.byPath {
				if current.byPath[path] == nil && next.isUnindexed(path) {
					s.reindex(next)
				}
			}
		})
		s.rewatch()
		s.refresh(current.client, lensRefresh, "workspace/codeLens/refresh")
	}
}

func isIndexable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && analysis.IsSource(filepath.Base(path))
}

// outdatesIndex reports whether a document's opening, change or closing can alter the index.
func (st *state) outdatesIndex(before, after *document) bool {
	if before != nil && after != nil {
		return st.project.Outdated(after.path, before.text, after.text)
	}
	d := before
	if d == nil {
		d = after
	}
	if d == nil || isUnsaved(d.path) {
		return false
	}
	onDisk, _ := st.workspace.Snapshot(nil).Text(d.path)
	return st.project.Outdated(d.path, onDisk, d.text) || after != nil && st.isUnindexed(d.path)
}

// isUnindexed reports whether the index lacks, or is going to lack, the folder of a source file.
func (st *state) isUnindexed(path string) bool {
	if !isIndexable(path) {
		return false
	}
	if st.project == nil {
		return !st.isInWorkspace(path)
	}
	_, isKnown := slices.BinarySearch(st.project.Dirs(), filepath.Dir(path))
	return !isKnown
}

func (st *state) isInWorkspace(path string) bool {
	return slices.ContainsFunc(st.folders, func(f folder) bool { return fileuri.Native().Holds(f.path, path) })
}

// indexed returns the snapshot once it knows every module of the workspace. Only a
// request whose answer would be wrong without them waits: references, rename and the like.
func (r *request) indexed(ctx context.Context) (*analysis.Snapshot, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-r.index.done:
	}
	switch r.index.project {
	case nil:
		return nil, errors.New("the workspace could not be indexed")
	case r.project:
		return r.snapshot, nil
	}
	return r.snapshot.WithProject(r.index.project), nil
}

// indexedAnew is indexed with a new look at the disk, for a request that edits closed files.
// Its edits would damage a file whose change no watcher has reported yet.
func (r *request) indexedAnew(ctx context.Context) (*analysis.Snapshot, error) {
	if _, err := r.indexed(ctx); err != nil {
		return nil, err
	}
	now := *r.state
	now.project = r.index.project
	now.takeSnapshot()
	r.state, r.mappers = &now, nil
	return now.snapshot, nil
}

const (
	lensRefresh = "workspace.codeLens.refreshSupport"
	// lensPatience spares a small workspace a first count that is too low.
	lensPatience = 100 * time.Millisecond
)

// indexedOrRefreshed does without a slow index if the client will be told to ask for its lenses again.
func (r *request) indexedOrRefreshed(ctx context.Context) (*analysis.Snapshot, error) {
	if r.client.has(lensRefresh) {
		select {
		case <-r.index.done:
		case <-time.After(lensPatience):
			return r.snapshot, nil
		}
	}
	return r.indexed(ctx)
}
