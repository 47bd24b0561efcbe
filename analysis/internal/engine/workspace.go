// Package engine connects the front ends to the checker, and decides what earlier work still holds.
//
// Nothing is ever invalidated. A new snapshot looks at the files again, and reuses a
// parse, a module or a result only if all that it was made from is unchanged.
package engine

import (
	"sync"
	"sync/atomic"

	"tfls/analysis/internal/lang"
)

// Options are the user's choices for a whole workspace.
type Options struct {
	Flavor     lang.Flavor
	Dialect    lang.Dialect
	Schemas    []string // files or folders of schemas, trusted as exact
	CacheDir   string
	PulumiHome string // Pulumi's own folder, whose cached schemas are read
	Strict     bool
	// Providers maps a provider to the release to check against, whatever modules ask for, as schema.Options.Releases does.
	Providers map[string]string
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
	memos     sync.Map // a nil *Item → *Memo[Item]
	serial    atomic.Uint64

	folderCache
}

// NewWorkspace fails if a schema file cannot be read.
func NewWorkspace(options Options) (*Workspace, error) {
	w := &Workspace{Options: options}
	_, err := w.Library(options.Schemas)
	return w, err
}
