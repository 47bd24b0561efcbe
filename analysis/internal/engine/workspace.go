// Package engine connects the front ends to the checker, and decides what earlier work still holds.
//
// Nothing is ever invalidated. A new snapshot looks at the files again, and reuses a
// parse, a module or a result only if all that it was made from is unchanged.
package engine

import (
	"container/list"
	"sync"
	"sync/atomic"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
)

// Options are the user's choices for a whole workspace.
type Options struct {
	Flavor     lang.Flavor
	Dialect    lang.Dialect
	Schemas    []string // files or folders of schemas, trusted as exact
	CacheDir   string
	PulumiHome string // Pulumi's own folder, whose cached schemas are read
	Strict     bool
	// Conventions is "all" or "recommended". If it is empty, the configuration file decides.
	Conventions string
	// Baseline is the absolute path of a baseline that overrules any other. With NoBaseline, none applies.
	Baseline   string
	NoBaseline bool
}

// Workspace holds the caches that snapshots share. It is safe for concurrent use.
type Workspace struct {
	Options   Options
	catalog   lang.Catalog
	libraries sync.Map // schema paths → *library
	baselines sync.Map // path → parsedBaseline
	lockFiles sync.Map // root → *lockFile
	serial    atomic.Uint64

	mu      sync.Mutex // guards the rest
	folders map[string]*list.Element
	recent  list.List // of *folder, most recently used first
	bytes   int
}

// NewWorkspace fails if a schema file cannot be read.
func NewWorkspace(options Options) (*Workspace, error) {
	w := &Workspace{Options: options, folders: map[string]*list.Element{}}
	_, err := w.Library(options.Schemas)
	return w, err
}

func (w *Workspace) folder(dir string) *folder {
	w.mu.Lock()
	defer w.mu.Unlock()
	element := w.folders[dir]
	if element == nil {
		element = w.recent.PushFront(&folder{dir: dir})
		w.folders[dir] = element
	}
	w.recent.MoveToFront(element)
	return element.Value.(*folder)
}

// weigh notes a folder's size, and forgets the least recently used others when there is too much.
func (w *Workspace) weigh(f *folder, bytes int) {
	const overhead, fewest = 1 << 10, 8
	w.mu.Lock()
	defer w.mu.Unlock()
	if element := w.folders[f.dir]; element == nil || element.Value != f {
		return
	}
	w.bytes += bytes + overhead - f.weight
	f.weight = bytes + overhead
	for w.bytes > limit.CachedSourceBytes && w.recent.Len() > fewest {
		w.remove(w.recent.Back())
	}
}

func (w *Workspace) forget(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if element := w.folders[dir]; element != nil {
		w.remove(element)
	}
}

func (w *Workspace) remove(element *list.Element) {
	f := w.recent.Remove(element).(*folder)
	delete(w.folders, f.dir)
	w.bytes -= f.weight
}
