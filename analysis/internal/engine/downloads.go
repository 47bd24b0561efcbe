package engine

import (
	"path/filepath"
	"slices"
	"sync"

	"tfls/analysis/internal/files/config"
	"tfls/analysis/internal/files/source"
)

// downloads is what has been found out about downloaded modules. A root can have hundreds, and
// only a command changes them, so snapshots that differ by keystrokes alone share one of these.
type downloads struct {
	installations installations
	manifests     sync.Map // root → *manifest
	calls         sync.Map // downloadKey → the answer of host.download
}

type downloadKey struct {
	request SourceRequest
	setting uint64
}

// AfterEdit is Workspace.Snapshot for texts in which one open file has changed.
// It looks at the disk again, except for downloaded modules.
func (s *Snapshot) AfterEdit(open map[string]string, edited string) *Snapshot {
	next := s.Workspace.Snapshot(open)
	next.Index, next.downloads = s.Index, s.downloads
	next.noteEdit(edited)
	return next
}

// noteEdit makes a new snapshot look at the downloaded modules again, if a change of a file can matter to them.
func (s *Snapshot) noteEdit(path string) {
	if s.IsReadOnly(path) || filepath.Base(path) == config.FileName {
		s.downloads = &downloads{}
	}
}

// isSettled reports whether a run is of downloaded files alone, and has been compared with them.
func (h *host) isSettled(r *run) bool { return r != nil && r.settledIn.Load() == h.snapshot.downloads }

// confirm notes that a run of the host's module holds in its snapshot.
func (h *host) confirm(r *run) {
	s := h.snapshot
	r.seenBy.Store(s.id)
	if s.IsReadOnly(h.dir) && !slices.ContainsFunc(r.reads, func(dir string) bool { return !s.IsReadOnly(dir) }) {
		r.settledIn.Store(s.downloads)
	}
}

// download returns the folder to check for a remote module, or none if that is not installed.
// If an equal copy stands in for the call's own folders, those follow it.
func (h *host) download(request SourceRequest) []string {
	s, key := h.snapshot, downloadKey{request, h.setting.digest}
	if known, ok := s.downloads.calls.Load(key); ok {
		return known.([]string)
	}
	dir := s.ResolveSource(request, h.setting).Dir
	if dir == "" {
		return nil
	}
	dirs := h.equalCopy(dir)
	if s.IsReadOnly(dir) && h.ctx.Err() == nil {
		s.downloads.calls.Store(key, dirs)
	}
	return dirs
}

// equalCopy finds a folder that stands in for an installed one. Terraform installs a module
// once for each call, and the copies are equal unless they were fetched at different times or patched.
func (h *host) equalCopy(dir string) []string {
	const mostTried = 2 // the first may be the one that was patched
	view, installed := h.snapshot.View, h.setting.installed
	own := slices.IndexFunc(installed, func(entry installedModule) bool { return view.Resolve(entry.Dir) == dir })
	tried := 0
	for _, entry := range installed[:max(own, 0)] {
		if tried == mostTried || entry.Source != installed[own].Source || entry.Version != installed[own].Version {
			continue
		}
		tried++
		other := view.Resolve(entry.Dir)
		if h.isWithin(other) {
			continue
		}
		r, err := h.below(other).general()
		if err != nil {
			continue
		}
		if copies, equal := h.snapshot.equalFolders(other, r.reads, dir); equal {
			return append([]string{other}, copies...)
		}
	}
	return []string{dir}
}

// equalFolders reports whether a module, with the other folders that it reads, is the same in a second place.
// If so, it returns the folders there.
func (s *Snapshot) equalFolders(first string, reads []string, second string) (copies []string, equal bool) {
	for _, original := range append([]string{first}, reads...) {
		relative, err := filepath.Rel(first, original)
		if err != nil {
			return nil, false
		}
		copied := filepath.Join(second, relative)
		if copied != original && !s.equalFiles(original, copied) {
			return nil, false
		}
		copies = append(copies, copied)
	}
	return copies, true
}

// equalFiles compares the names in two folders, and the texts of the files that a check of the first reads.
func (s *Snapshot) equalFiles(original, copied string) bool {
	names, _ := s.View.List(original) // a folder that cannot be read has no names
	others, _ := s.View.List(copied)
	if !slices.Equal(names, others) {
		return false
	}
	f := s.folder(original)
	f.mu.Lock()
	read := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return f.files[name] == nil && source.KindOf(name).Role != source.Config
	})
	f.mu.Unlock()
	return !slices.ContainsFunc(read, func(name string) bool {
		return !s.View.IsCopy(filepath.Join(original, name), filepath.Join(copied, name))
	})
}
