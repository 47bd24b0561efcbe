package engine

// callDepth returns the length of the longest chain of local calls from a folder, which leadsTo
// must have visited. It is zero if a chain loops, as that has a diagnostic of its own.
func (s *Snapshot) callDepth(dir string, setting *Setting) (depth int) {
	known, _ := s.acyclic.Load(dir)
	if depth, measured := known.(int); measured || known == nil {
		return depth
	}
	if _, m, err := s.load(dir, setting); err == nil {
		for _, source := range localSources(m) {
			depth = max(depth, 1+s.callDepth(s.View.LocalDir(dir, source), setting))
		}
	}
	s.acyclic.Store(dir, depth)
	return depth
}
