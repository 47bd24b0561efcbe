// Package watch reports changes on disk in a set of folders, for clients that cannot.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// batchTime gathers the several events of one save, and the many of a checkout.
const batchTime = 20 * time.Millisecond

// maxFolders leaves most of the system's watches to others. Without inotify or
// Windows' like of it, each file of a watched folder costs a descriptor.
func maxFolders() int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return 4000
	}
	return 200
}

// Watcher watches folders, and those that later appear in them. A folder that
// does not exist is watched for its creation.
type Watcher struct {
	system *fsnotify.Watcher
	skip   func(name string) bool

	mu       sync.Mutex
	wanted   map[string]bool // folders of which every entry matters
	awaited  map[string]bool // missing folders on the way to a wanted one
	appeared map[string]bool // folders that were made in a wanted one
}

// New makes a watcher that does not follow new folders whose names skip accepts.
func New(skip func(name string) bool) (*Watcher, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &Watcher{system: system, skip: skip, appeared: map[string]bool{}}, nil
}

// Close ends Run.
func (w *Watcher) Close() { _ = w.system.Close() }

// Set replaces the folders, given most important first. It returns those in which
// a change before this call would have been missed, and the first failure.
func (w *Watcher) Set(folders []string) (added []string, failure error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for folder := range w.appeared {
		if isFolder(folder) {
			folders = append(folders, folder)
		} else {
			delete(w.appeared, folder)
		}
	}
	unneeded := map[string]bool{}
	for _, folder := range w.system.WatchList() {
		unneeded[folder] = true
	}
	w.wanted, w.awaited = map[string]bool{}, map[string]bool{}
	watched := map[string]bool{}
	for _, folder := range folders {
		if len(watched) == maxFolders() {
			break
		}
		w.wanted[folder] = true
		for !isFolder(folder) && folder != filepath.Dir(folder) {
			w.awaited[folder], folder = true, filepath.Dir(folder)
		}
		if !watched[folder] && !unneeded[folder] {
			if err := w.system.Add(folder); err == nil {
				added = append(added, folder)
			} else if failure == nil && !errors.Is(err, fs.ErrNotExist) {
				failure = &fs.PathError{Op: "watch", Path: folder, Err: err}
			}
		}
		watched[folder] = true
		delete(unneeded, folder)
	}
	for folder := range unneeded {
		_ = w.system.Remove(folder) // fails only if it is gone already
	}
	return added, failure
}

// Run reports changed paths in batches until Close. When the system has lost
// events, it reports every watched folder.
func (w *Watcher) Run(report func(paths []string)) {
	var batch []string
	var due <-chan time.Time
	for {
		select {
		case event, ok := <-w.system.Events:
			if !ok {
				return
			}
			if w.matters(event) {
				batch = append(batch, event.Name)
			}
		case _, ok := <-w.system.Errors:
			if !ok {
				return
			}
			batch = append(batch, w.system.WatchList()...)
		case <-due:
			slices.Sort(batch)
			report(slices.Compact(batch))
			batch, due = nil, nil
		}
		if due == nil && len(batch) > 0 {
			due = time.After(batchTime)
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if event.Op == fsnotify.Chmod && runtime.GOOS == "darwin" { // Spotlight's doing
		return false
	}
	isInside := w.wanted[filepath.Dir(event.Name)]
	if isInside && event.Has(fsnotify.Create) {
		w.follow(event.Name)
	}
	return isInside || w.wanted[event.Name] || w.awaited[event.Name]
}

// follow watches a new folder and those in it, since a module may yet be written there.
func (w *Watcher) follow(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || len(w.appeared) >= maxFolders()/4:
			return fs.SkipAll
		case !entry.IsDir():
			return nil
		case w.skip(entry.Name()) || w.system.Add(path) != nil:
			return fs.SkipDir
		}
		w.appeared[path], w.wanted[path] = true, true
		return nil
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
