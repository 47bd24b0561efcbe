package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tfls/schema"
)

// library is the outcome of opening some schema files while they were in one state.
type library struct {
	stamp string
	open  func() (*schema.Library, error)
}

// Library returns the schemas that are at hand when the given files are added. It reads them again once they change.
func (w *Workspace) Library(paths []string) (*schema.Library, error) {
	key := strings.Join(paths, "\x00")
	fresh := &library{stampOf(paths), sync.OnceValues(func() (*schema.Library, error) {
		return schema.Open(schema.Options{
			Paths: paths, CacheDir: w.Options.CacheDir, PulumiHome: w.Options.PulumiHome, Releases: w.Options.Providers,
		})
	})}
	for {
		stored, _ := w.libraries.LoadOrStore(key, fresh)
		if known := stored.(*library); known.stamp == fresh.stamp {
			return known.open()
		}
		w.libraries.CompareAndSwap(key, stored, fresh)
	}
}

// SchemaPaths lists the paths that Library has been given.
func (w *Workspace) SchemaPaths() (paths []string) {
	for key := range w.libraries.Range {
		if key != "" {
			paths = append(paths, strings.Split(key.(string), "\x00")...)
		}
	}
	return paths
}

// stampOf differs once a schema file has changed. A pipe can be read only once, so it never does.
func stampOf(paths []string) string {
	var stamp strings.Builder
	for _, path := range paths {
		files := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			entries, _ := os.ReadDir(path) // opening the library reports the failure
			for _, entry := range entries {
				if strings.EqualFold(filepath.Ext(entry.Name()), ".json") {
					files = append(files, filepath.Join(path, entry.Name()))
				}
			}
		}
		for _, file := range files {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				fmt.Fprintln(&stamp, file, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return stamp.String()
}

// SchemaErr reports the types in schema files that proved broken when first used.
func (w *Workspace) SchemaErr() error {
	var failures []string
	for _, stored := range w.libraries.Range {
		if opened, err := stored.(*library).open(); err == nil && opened.Err() != nil {
			failures = append(failures, opened.Err().Error())
		}
	}
	if len(failures) == 0 {
		return nil
	}
	slices.Sort(failures)
	return errors.New(strings.Join(slices.Compact(failures), "\n"))
}
