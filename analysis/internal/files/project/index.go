// Package project finds the folders of a workspace that hold something to check, and which call which.
package project

import (
	"context"
	"iter"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parallel"
	"tfls/schema"
)

// Index is the folders of a project and the local calls between them. It keeps no
// text, and is immutable. Its paths are absolute, with links resolved.
type Index struct {
	Dirs       []string // sorted
	Unreadable []error  // folders that could not be searched
	// Forbidden are the folders that the search met and may not read, such as a database's volume.
	Forbidden []string

	callers  map[string][]string // direct ones
	computed map[string]bool     // the folders with a source that is no plain string
	bounded  map[string]bool     // the folders that may set an upper bound on a provider's version
	roots    map[string]bool
	states   states
	paths    []string // those that it was built from
	cores    int      // that building it may use
	rootsOf  sync.Map // folder → []string, since each edit asks again
}

// Build searches each folder among the paths, and takes the folder of each file without a search.
func Build(ctx context.Context, view *source.View, evaluate Evaluator, paths []string) (*Index, error) {
	return build(ctx, view, evaluate, paths, runtime.GOMAXPROCS(0))
}

// BuildInBackground is Build on all cores but one, which is left for more urgent work.
func BuildInBackground(ctx context.Context, view *source.View, evaluate Evaluator, paths []string) (*Index, error) {
	return build(ctx, view, evaluate, paths, max(runtime.GOMAXPROCS(0)-1, 1))
}

func build(ctx context.Context, view *source.View, evaluate Evaluator, paths []string, cores int) (*Index, error) {
	var folders []string
	found := map[string]bool{}
	for _, path := range paths {
		if mode, err := view.Mode(path); err == nil && !mode.IsDir() {
			found[source.Resolve(filepath.Dir(path))] = true
		} else {
			folders = append(folders, source.Resolve(path))
		}
	}
	index := &Index{paths: paths, cores: cores}
	index.search(ctx, view, folders, found)
	index.Dirs = slices.Sorted(maps.Keys(found))
	index.link(ctx, view, evaluate, len(folders) > 0)
	return index, ctx.Err()
}

// Around is the index of one folder: it knows of the roots above it.
func Around(view *source.View, evaluate Evaluator, dir string) *Index {
	index := &Index{Dirs: []string{dir}, cores: runtime.GOMAXPROCS(0)}
	index.link(context.Background(), view, evaluate, false)
	return index
}

// link finds the roots among the folders and above them, and follows their calls.
// With all, it also follows the calls of the folders that are no roots.
func (i *Index) link(ctx context.Context, view *source.View, evaluate Evaluator, all bool) {
	i.callers, i.roots = map[string][]string{}, map[string]bool{}
	for _, dir := range i.Dirs {
		i.roots[dir] = isRoot(view, dir)
	}
	if !all && !slices.ContainsFunc(i.Dirs, func(dir string) bool { return !i.roots[dir] }) {
		return // a root needs no caller
	}
	for _, dir := range i.Dirs {
		for above := range ancestors(dir) {
			if _, known := i.roots[above]; !known {
				i.roots[above] = isRoot(view, above)
			}
		}
	}
	maps.DeleteFunc(i.roots, func(_ string, root bool) bool { return !root })
	starts := maps.Clone(i.roots)
	if all {
		for _, dir := range i.Dirs {
			starts[dir] = true
		}
	}
	i.follow(ctx, callScanner{ctx, view, evaluate}, starts)
}

// follow records the calls of the folders and of all that they reach, even where the search did not go.
func (i *Index) follow(ctx context.Context, scanner callScanner, reached map[string]bool) {
	i.computed, i.bounded = map[string]bool{}, map[string]bool{}
	for wave := slices.Sorted(maps.Keys(reached)); len(wave) > 0; {
		var next []string
		for n, found := range inParallel(ctx, i.cores, wave, scanner.scan) {
			if found.bounded {
				i.bounded[wave[n]] = true
			}
			if found.computed {
				i.computed[wave[n]] = true
			}
			if found.readsState {
				i.states.readers = append(i.states.readers, wave[n])
			}
			i.states.backendFiles = append(i.states.backendFiles, found.backendFiles...)
			for _, callee := range found.dirs {
				i.callers[callee] = append(i.callers[callee], wave[n])
				if !reached[callee] {
					reached[callee] = true
					next = append(next, callee)
				}
			}
		}
		wave = next
	}
}

// Callers lists, in order, the other folders that call dir through any depth.
func (i *Index) Callers(dir string) []string {
	seen := map[string]bool{dir: true}
	queue := []string{dir}
	for n := 0; n < len(queue); n++ {
		for _, caller := range i.callers[queue[n]] {
			if !seen[caller] {
				seen[caller] = true
				queue = append(queue, caller)
			}
		}
	}
	slices.Sort(queue[1:])
	return queue[1:]
}

// DirectCallers lists the folders that call dir themselves. The caller must not change the list.
func (i *Index) DirectCallers(dir string) []string { return i.callers[dir] }

// ComputesSources reports whether a folder has a call with a computed source, which an edit anywhere in it may change.
func (i *Index) ComputesSources(dir string) bool { return i.computed[dir] }

// IsRoot reports whether an indexed folder has a lock file or installed modules.
func (i *Index) IsRoot(dir string) bool { return i.roots[dir] }

// Roots lists the callers of dir that are roots. The caller must not change the list.
func (i *Index) Roots(dir string) []string {
	if len(i.roots) == 0 {
		return nil
	}
	roots, known := i.rootsOf.Load(dir)
	if !known {
		roots = slices.Clone(slices.DeleteFunc(i.Callers(dir), func(caller string) bool { return !i.roots[caller] }))
		i.rootsOf.Store(dir, roots)
	}
	return roots.([]string)
}

func isRoot(view *source.View, dir string) bool {
	// An absolute TF_DATA_DIR is the same for every folder, so it marks none.
	return exists(view, dir, schema.LockFileName) || !filepath.IsAbs(schema.DataDir("")) && exists(view, source.ManifestPath(dir))
}

// ancestors yields the folders above dir, nearest first.
func ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for above := filepath.Dir(dir); above != dir && yield(above); {
			dir, above = above, filepath.Dir(above)
		}
	}
}

// inParallel maps items on several cores. Once ctx ends, the rest keep the zero result.
func inParallel[Item, Result any](ctx context.Context, cores int, items []Item, work func(Item) Result) []Result {
	results := make([]Result, len(items))
	parallel.Each(len(items), cores, func(i int) {
		if ctx.Err() == nil {
			results[i] = work(items[i])
		}
	})
	return results
}
