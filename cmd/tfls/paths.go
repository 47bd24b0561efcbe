package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// resolvePaths makes a command's paths absolute, with links to folders followed as
// analysis follows them. No path means the working folder. Each must exist.
func resolvePaths(args []string) ([]string, error) {
	if len(args) == 0 {
		args = []string{"."}
	}
	paths := make([]string, len(args))
	for i, arg := range args {
		var err error
		paths[i], err = resolvePath(arg)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", arg, withoutPath(err))
		}
	}
	return paths, nil
}

func resolvePath(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if info.IsDir() || info.Mode().IsRegular() { // opening a pipe may never end
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		file.Close()
	}
	name := ""
	if !info.IsDir() {
		path, name = filepath.Split(path) // a linked file belongs to the module that holds the link
	}
	// Links go first, since ".." after one is the parent of its target.
	path, err = filepath.EvalSymlinks(cmp.Or(path, "."))
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(workingDir(), path)
	}
	return filepath.Join(path, name), nil
}

// workingDir has its links followed, like every path that analysis returns.
var workingDir = sync.OnceValue(func() string {
	dir, _ := os.Getwd() // without it, paths are shown whole
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
})

// displayPath returns a path relative to the working folder, with forward slashes.
func displayPath(path string) string {
	if relative, err := filepath.Rel(workingDir(), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// withoutPath returns the cause of a file system error, for a message that names the path itself.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
