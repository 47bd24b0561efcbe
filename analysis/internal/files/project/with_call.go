package project

import (
	"maps"
	"slices"
)

// WithCall returns an index in which one folder calls another too, for checking a change before it is made.
func (i *Index) WithCall(caller, dir string) *Index {
	with := &Index{
		Dirs: i.Dirs, callers: maps.Clone(i.callers),
		computed: i.computed, bounded: i.bounded, roots: i.roots,
	}
	if !slices.Contains(with.callers[dir], caller) {
		with.callers[dir] = append(slices.Clip(with.callers[dir]), caller)
	}
	return with
}
