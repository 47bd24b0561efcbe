package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/files/source"
)

// dataFile is the content of a file that a configuration reads.
type dataFile struct {
	content source.Content
	file    *data.File // nil if nothing is known of it
}

// File implements check.FileHost.
func (h *host) File(path string) *data.File {
	file := h.snapshot.dataFile(path)
	h.reads = append(h.reads, filepath.Dir(path))
	h.questions = append(h.questions, func(later *host) bool {
		now := later.snapshot.dataFile(path)
		return now == file || now != nil && file != nil && now.Text == file.Text
	})
	return file
}

// dataFile keeps each file with its folder, so that it is decoded once for each content.
// It uses the workspace's folder even in a draft, as no draft changes a data file.
func (s *Snapshot) dataFile(path string) *data.File {
	f, name := s.Workspace.folder(filepath.Dir(path)), filepath.Base(path)
	f.dataMu.Lock()
	defer f.dataMu.Unlock()
	known, seen := f.data[name]
	content, err := s.View.Refresh(path, known.content)
	if err != nil {
		return nil
	}
	if !seen || content.Text != known.content.Text {
		known.file = data.New(path, content.Text)
		s.Workspace.weighData(f, len(content.Text)-len(known.content.Text))
	}
	known.content = content
	if f.data == nil {
		f.data = map[string]dataFile{}
	}
	f.data[name] = known
	return known.file
}

// IsUntracked implements check.FileHost.
func (h *host) IsUntracked(path string) bool {
	untracked := h.snapshot.isUntracked(path)
	h.questions = append(h.questions, func(later *host) bool { return later.snapshot.isUntracked(path) == untracked })
	return untracked
}

func (s *Snapshot) isUntracked(path string) bool {
	dir := filepath.Dir(path)
	test, known := s.untracked.Load(dir)
	if !known {
		test, _ = s.untracked.LoadOrStore(dir, project.Untracked(s.View, dir))
	}
	return test.(func(name string) bool)(filepath.Base(path))
}

// Glob implements check.FileHost.
func (h *host) Glob(dir, pattern string) []string {
	listing := h.snapshot.glob(dir, pattern)
	h.reads = append(h.reads, listing.Folders...)
	h.questions = append(h.questions, func(later *host) bool { return slices.Equal(later.snapshot.glob(dir, pattern).Files, listing.Files) })
	return listing.Files
}

// glob lists no file unless it lists all that there will be. If git ignores a name that fits the pattern, a build may add one.
func (s *Snapshot) glob(dir, pattern string) data.Listing {
	listing := data.Glob(s.View, dir, pattern)
	sample := filepath.Join(dir, strings.NewReplacer("**/", "", "*", "any").Replace(pattern))
	if !listing.Complete || s.isUntracked(sample) || slices.ContainsFunc(listing.Files, s.isUntracked) {
		listing.Files = nil
	}
	return listing
}
