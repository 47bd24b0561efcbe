package source

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// View reads files by absolute path. It reads each file and lists each folder once, so its
// answers agree with each other; take a new view to see changes. It is safe for concurrent use.
type View struct {
	*disk
	open      map[string]string
	openNames func() map[string][]string // by folder
	names     memo[listing]              // by folder, with the open files
}

// disk is what a view, and those made from it, have seen of the disk. Its keys are paths.
type disk struct {
	files    memo[file]
	folders  memo[folder]
	modes    memo[mode]
	kept     sync.Map // the files that Forget spares
	resolved sync.Map // the path with links followed, or "" if nothing is there
}

type (
	file struct {
		content Content
		err     error
	}
	folder struct {
		entries []Entry
		err     error
	}
	listing struct {
		names []string
		err   error
	}
	mode struct {
		mode fs.FileMode
		err  error
	}
)

// memo holds one answer for each path.
type memo[T any] struct{ answers sync.Map }

// get returns the answer that was stored first. Callers that race may each compute one, but all get the same.
func (m *memo[T]) get(path string, compute func() T) T {
	answer, known := m.answers.Load(path)
	if !known {
		answer, _ = m.answers.LoadOrStore(path, compute())
	}
	return answer.(T)
}

// NewView lays unsaved texts, which must not change afterwards, over the disk.
func NewView(open map[string]string) *View { return newView(&disk{}, open) }

func newView(d *disk, open map[string]string) *View {
	return &View{disk: d, open: open, openNames: sync.OnceValue(func() map[string][]string {
		names := map[string][]string{}
		for path := range open {
			names[filepath.Dir(path)] = append(names[filepath.Dir(path)], filepath.Base(path))
		}
		return names
	})}
}

// With returns a view of the same disk in which some files have the given texts.
func (v *View) With(texts map[string]string) *View {
	open := make(map[string]string, len(v.open)+len(texts))
	maps.Copy(open, v.open)
	maps.Copy(open, texts)
	return newView(v.disk, open)
}

// Entry is a name in a folder on the disk. Its type is that of a link itself, not of what it leads to.
type Entry struct {
	Name string
	Type fs.FileMode
}

// Entries returns what a folder on the disk holds, sorted by name. The caller must not change the list.
func (v *View) Entries(dir string) ([]Entry, error) {
	found := v.folders.get(dir, func() folder {
		all, err := os.ReadDir(dir)
		entries := make([]Entry, len(all))
		for i, entry := range all {
			entries[i] = Entry{entry.Name(), entry.Type()}
		}
		return folder{entries, err}
	})
	return found.entries, found.err
}

// List returns the sorted names of what is in a folder, other than subfolders.
func (v *View) List(dir string) ([]string, error) {
	found := v.names.get(dir, func() listing {
		names := slices.Clone(v.openNames()[dir])
		entries, err := v.Entries(dir)
		if err != nil && len(names) == 0 {
			return listing{err: err}
		}
		for _, entry := range entries {
			if !entry.Type.IsDir() {
				names = append(names, entry.Name)
			}
		}
		slices.Sort(names)
		return listing{names: slices.Compact(names)}
	})
	return found.names, found.err
}

// Subfolders returns the sorted names of the folders in one, leaving out hidden folders and links.
func (v *View) Subfolders(dir string) (names []string) {
	entries, _ := v.Entries(dir) // a folder that cannot be read has none
	for _, entry := range entries {
		if entry.Type.IsDir() && !strings.HasPrefix(entry.Name, ".") {
			names = append(names, entry.Name)
		}
	}
	return names
}

// Has reports whether the folder's listing holds the name.
func (v *View) Has(dir, name string) bool {
	names, _ := v.List(dir)
	_, found := slices.BinarySearch(names, name)
	return found
}

// HasModule reports whether the folder's listing holds a module's file.
func (v *View) HasModule(dir string) bool {
	names, _ := v.List(dir)
	return slices.ContainsFunc(names, func(name string) bool { return KindOf(name).Role == Config })
}

// Mode returns the mode of what is at a path on the disk, with links followed.
func (v *View) Mode(path string) (fs.FileMode, error) {
	found := v.modes.get(path, func() mode {
		info, err := os.Stat(path)
		if err != nil {
			return mode{err: err}
		}
		return mode{mode: info.Mode()}
	})
	return found.mode, found.err
}

// IsDir reports whether a path leads to a folder on the disk.
func (v *View) IsDir(path string) bool {
	mode, _ := v.Mode(path)
	return mode.IsDir()
}

// LinkTarget returns what a symbolic link holds, or "" if the path is not one.
func (v *View) LinkTarget(path string) string {
	target, _ := os.Readlink(path)
	return target
}

// Exists reports whether there may be a file at the path. It errs towards yes.
func (v *View) Exists(path string) bool {
	if _, ok := v.open[path]; ok {
		return true
	}
	_, err := v.Mode(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// FindAbove returns the path of the nearest file with a name, in a folder or above it, or "".
func (v *View) FindAbove(dir, name string) string {
	for {
		if path := filepath.Join(dir, name); v.Exists(path) {
			return path
		}
		above := filepath.Dir(dir)
		if above == dir {
			return ""
		}
		dir = above
	}
}

// Read returns a file's text.
func (v *View) Read(path string) (string, error) {
	content, err := v.Refresh(path, Content{})
	return content.Text, err
}

// Refresh is Read for a caller that has the file's content from an earlier view, which spares reading it if it is current.
func (v *View) Refresh(path string, known Content) (Content, error) {
	if text, ok := v.open[path]; ok {
		return Content{Text: text}, nil
	}
	found := v.files.get(path, func() file {
		content, err := read(path, known)
		return file{content, err}
	})
	return found.content, found.err
}

// Forget frees the texts of a folder's files, for a caller that is done with them. One that is needed after all is read again.
func (v *View) Forget(dir string) {
	names, _ := v.List(dir)
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, kept := v.kept.Load(path); !kept {
			v.files.answers.Delete(path)
		}
	}
}

// Keep makes Forget spare a file.
func (v *View) Keep(path string) { v.kept.Store(path, true) }

// Resolve returns the path with symbolic links followed, or as it is if that fails.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// Resolve is the function of that name for a clean, absolute path. It looks at each folder on the way once.
func (v *View) Resolve(path string) string {
	if resolved, exists := v.resolve(path); exists {
		return resolved
	}
	return path
}

func (v *View) resolve(path string) (resolved string, exists bool) {
	if known, ok := v.resolved.Load(path); ok {
		return known.(string), known != ""
	}
	info, err := os.Lstat(path)
	// On Windows, following links also mends a name's case.
	if above := filepath.Dir(path); err == nil && info.IsDir() && above != path && runtime.GOOS != "windows" {
		above, exists = v.resolve(above)
		if exists {
			resolved = filepath.Join(above, filepath.Base(path))
		}
	} else {
		resolved, _ = filepath.EvalSymlinks(path) // empty if it fails
	}
	v.resolved.Store(path, resolved)
	return resolved, resolved != ""
}
