package engine

import (
	"container/list"
	"slices"
	"sync"

	"tfls/analysis/internal/limit"
)

// folderCache holds all that the kept folders need, and of the other folders those that were used last.
type folderCache struct {
	mu      sync.Mutex
	folders map[string]*folder
	recent  list.List                  // of *folder that may be evicted, most recently used first
	bytes   int                        // their weight
	needs   map[string]map[string]bool // kept folder → those that its checks have read
	holders map[string]int             // folder → how many kept folders need it
}

// Keep names the folders that will be checked again and again, in place of those named before.
// Nothing that their checks read is evicted.
func (w *Workspace) Keep(dirs []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.needs
	w.needs = make(map[string]map[string]bool, len(dirs))
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		w.needs[dir] = before[dir]
		delete(before, dir)
		w.addNeed(dir, dir)
	}
	for _, needs := range before {
		for dir := range needs {
			w.dropHolder(dir)
		}
	}
	w.evict()
}

// hold notes that a check of one folder reads others. It does nothing unless that folder is kept.
func (c *folderCache) hold(checked string, reads ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.needs[checked] == nil {
		return
	}
	for _, dir := range reads {
		c.addNeed(checked, dir)
	}
}

// isKept reports whether a folder is kept, or read by one that is.
func (c *folderCache) isKept(dir string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.holders[dir] > 0
}

func (c *folderCache) addNeed(kept, dir string) {
	if c.needs[kept][dir] {
		return
	}
	if c.needs[kept] == nil {
		c.needs[kept] = map[string]bool{}
	}
	if c.holders == nil {
		c.holders = map[string]int{}
	}
	c.needs[kept][dir] = true
	c.holders[dir]++
	if f := c.folders[dir]; f != nil {
		c.unlist(f)
	}
}

func (c *folderCache) dropHolder(dir string) {
	c.holders[dir]--
	if c.holders[dir] > 0 {
		return
	}
	delete(c.holders, dir)
	if f := c.folders[dir]; f != nil {
		c.markUsed(f)
	}
}

func (c *folderCache) folder(dir string) *folder {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folders == nil {
		c.folders = map[string]*folder{}
	}
	f := c.folders[dir]
	if f == nil {
		f = &folder{dir: dir}
		c.folders[dir] = f
	}
	c.markUsed(f)
	return f
}

func (c *folderCache) markUsed(f *folder) {
	if f.listed != nil {
		c.recent.MoveToFront(f.listed)
	} else if c.holders[f.dir] == 0 {
		f.listed = c.recent.PushFront(f)
		c.bytes += f.weight
	}
}

// unlist takes a folder off the list of those that may be evicted.
func (c *folderCache) unlist(f *folder) {
	if f.listed != nil {
		c.recent.Remove(f.listed)
		f.listed = nil
		c.bytes -= f.weight
	}
}

// weigh notes the size of a folder's text.
func (c *folderCache) weigh(f *folder, bytes int) {
	const overhead = 1 << 10
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folders[f.dir] != f {
		return
	}
	c.unlist(f)
	f.weight = bytes + overhead + f.dataWeight
	c.markUsed(f)
	c.evict()
}

// weighData notes that the text of a folder's data files has grown.
func (c *folderCache) weighData(f *folder, growth int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folders[f.dir] != f {
		return
	}
	c.unlist(f)
	f.dataWeight += growth
	f.weight += growth
	c.markUsed(f)
	c.evict()
}

// evict forgets the least recently used folders while there is too much.
func (c *folderCache) evict() {
	const fewest = 8
	for c.bytes > limit.CachedSourceBytes && c.recent.Len() > fewest {
		c.remove(c.recent.Back().Value.(*folder))
	}
}

func (c *folderCache) forget(dir string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.folders[dir]; f != nil {
		c.remove(f)
	}
}

func (c *folderCache) remove(f *folder) {
	c.unlist(f)
	delete(c.folders, f.dir)
}
