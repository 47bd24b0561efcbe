package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"tfls/analysis/internal/limit"
)

// View reads files by absolute path. It lists each folder once, so take a new
// view to see changes. It is safe for concurrent use.
type View struct {
	open      map[string]string
	openOnce  sync.Once
	openNames map[string][]string // by folder
	listings  sync.Map            // folder → func() ([]string, error)
	resolved  sync.Map            // path → path with links followed
}

// NewView lays unsaved texts, which must not change afterwards, over the disk.
func NewView(open map[string]string) *View { return &View{open: open} }

// List returns the sorted names of what is in a folder, other than subfolders.
func (v *View) List(dir string) ([]string, error) {
	list, ok := v.listings.Load(dir)
	if !ok {
		list, _ = v.listings.LoadOrStore(dir, sync.OnceValues(func() ([]string, error) { return v.list(dir) }))
	}
	return list.(func() ([]string, error))()
}

func (v *View) list(dir string) ([]string, error) {
	v.openOnce.Do(func() {
		v.openNames = map[string][]string{}
		for path := range v.open {
			v.openNames[filepath.Dir(path)] = append(v.openNames[filepath.Dir(path)], filepath.Base(path))
		}
	})
	names := slices.Clone(v.openNames[dir])
	entries, err := os.ReadDir(dir)
	if err != nil && len(names) == 0 {
		return nil, err
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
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

// Exists reports whether there may be a file at the path. It errs towards yes.
func (v *View) Exists(path string) bool {
	if _, ok := v.open[path]; ok {
		return true
	}
	_, err := os.Stat(path)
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

// Content is a file's text, and enough to tell later whether it has changed.
type Content struct {
	Text     string
	modified time.Time // zero when only reading it again can tell
}

// ErrNotRegular is returned for a pipe, device or folder, which reading might block on.
var ErrNotRegular = errors.New("not a regular file")

// ErrTooLarge is returned for a file past limit.ReadBytes.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", limit.ReadBytes>>20)

// settleTime is longer than any file system's timestamp step: a file changed
// within it may change again and keep its size and time.
const settleTime = 3 * time.Second

type readBuffer [32 << 10]byte

var buffers = sync.Pool{New: func() any { return new(readBuffer) }}

// Read returns a file's text.
func (v *View) Read(path string) (string, error) {
	content, err := v.Refresh(path, Content{})
	return content.Text, err
}

// Refresh returns a file's content, without reading it if the known content is still current.
func (v *View) Refresh(path string, known Content) (Content, error) {
	if text, ok := v.open[path]; ok {
		return Content{Text: text}, nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Content{}, err
	case !info.Mode().IsRegular():
		return Content{}, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > limit.ReadBytes:
		return Content{}, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	case !known.modified.IsZero() && known.modified.Equal(info.ModTime()) && int64(len(known.Text)) == info.Size():
		return known, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	var text strings.Builder
	text.Grow(int(info.Size()))
	buffer := buffers.Get().(*readBuffer)
	defer buffers.Put(buffer)
	if _, err := io.CopyBuffer(&text, io.LimitReader(file, limit.ReadBytes), buffer[:]); err != nil {
		return Content{}, err
	}
	content := Content{Text: text.String()}
	if time.Since(info.ModTime()) > settleTime {
		content.modified = info.ModTime()
	}
	return content, nil
}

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

// With returns a new view in which one file has the given text.
func (v *View) With(path, text string) *View {
	open := make(map[string]string, len(v.open)+1)
	maps.Copy(open, v.open)
	open[path] = text
	return NewView(open)
}
