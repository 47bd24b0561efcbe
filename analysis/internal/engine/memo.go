package engine

import "sync"

// Memo keeps what a query has worked out for top-level blocks, each under a digest of all that it was made from.
// So after a keystroke, a query about a whole file works out little. It is safe for concurrent use.
//
// An item must hold no pointer or string: it would keep an old version of its file alive.
type Memo[Item any] struct {
	mu     sync.Mutex
	items  map[uint64][]Item
	weight int
}

// MemoOf returns the workspace's memo for a type of item.
func MemoOf[Item any](s *Snapshot) *Memo[Item] {
	memo, _ := s.Workspace.memos.LoadOrStore((*Item)(nil), &Memo[Item]{})
	return memo.(*Memo[Item])
}

// Get returns the items of a block, which the caller must not change.
func (m *Memo[Item]) Get(digest uint64) (items []Item, known bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	items, known = m.items[digest]
	return items, known
}

// Put keeps the items of a block. A memo that is full starts again.
func (m *Memo[Item]) Put(digest uint64, items []Item) {
	const capacity, overhead = 150_000, 16
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.items == nil || m.weight > capacity {
		m.items, m.weight = map[uint64][]Item{}, 0
	}
	m.items[digest] = items
	m.weight += len(items) + overhead
}
