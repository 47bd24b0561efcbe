package engine

import (
	"maps"
	"sync"
	"weak"

	"tfls/analysis/internal/limit"
)

// instanceCache finds a module's runs by a digest of their inputs. It is safe for concurrent use.
//
// A caller's run points to each instance that it used. The cache holds those weakly,
// so an instance lasts as long as a cached caller needs it, however many there are.
type instanceCache struct {
	mu      sync.Mutex
	runs    map[uint64]weak.Pointer[run]
	sweepAt int    // the size at which the entries of collected runs are next removed
	latest  []*run // held for callers that are still to be checked
}

func (c *instanceCache) get(key uint64) *run {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.runs[key].Value()
}

func (c *instanceCache) put(key uint64, r *run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.runs == nil {
		c.runs = map[uint64]weak.Pointer[run]{}
	}
	if len(c.runs) >= c.sweepAt {
		maps.DeleteFunc(c.runs, func(_ uint64, old weak.Pointer[run]) bool { return old.Value() == nil })
		c.sweepAt = 2*len(c.runs) + limit.CachedInstances
	}
	c.runs[key] = weak.Make(r)
	if len(c.latest) == limit.CachedInstances {
		c.latest[0], c.latest = nil, c.latest[1:]
	}
	c.latest = append(c.latest, r)
}
