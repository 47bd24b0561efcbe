package engine

import "sync"

// progress is how far a run that checks each folder once has come.
type progress struct {
	mu      sync.Mutex      // guards the next
	checked map[string]bool // true once the folder is forgotten too
}

// Release says that a folder will not be checked again, given the folders that its report is based on.
// It forgets each of those that no caller still needs, which leaves the cache to the shared modules.
func (s *Snapshot) Release(dir string, reads []string) {
	if s.Index == nil {
		return
	}
	p := &s.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.checked == nil {
		p.checked = map[string]bool{}
	}
	p.checked[dir] = false
	for forgot := true; forgot; {
		forgot = false
		for _, read := range reads {
			if forgotten, checked := p.checked[read]; checked && !forgotten && p.hasForgotten(s.Index.DirectCallers(read)) {
				s.Workspace.forget(read)
				s.View.Forget(read)
				p.checked[read], forgot = true, true
			}
		}
	}
}

func (p *progress) hasForgotten(dirs []string) bool {
	// Folders are checked in order, so the last is the likeliest to be left.
	for i := len(dirs) - 1; i >= 0; i-- {
		if !p.checked[dirs[i]] {
			return false
		}
	}
	return true
}
