package project

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/schema"
)

// neverSearched holds the names of folders with copies and generated files.
var neverSearched = append([]string{".git", ".jinjaform", ".terragrunt-stack"}, source.DownloadFolders...)

// folder is one that waits to be searched, with the rules of the folders above it.
type folder struct {
	path  string
	rules rules
}

// visit is what one folder holds.
type visit struct {
	hasSource bool
	children  []folder
	links     []string // the targets of links to folders
	err       error
}

// search adds to found the folders under tops that hold a source file which no rule leaves out.
// It goes level by level, so that the outcome does not depend on which core is faster.
func (i *Index) search(ctx context.Context, view *source.View, tops []string, found map[string]bool) {
	var level []folder
	for _, top := range tops {
		level = append(level, folder{top, rulesAbove(view, top)})
	}
	seen := map[string]bool{}
	isRepeat := func(f folder) bool {
		repeat := seen[f.path]
		seen[f.path] = true
		return repeat
	}
	for len(level) > 0 {
		level = slices.DeleteFunc(level, isRepeat)
		var next []folder
		for n, v := range inParallel(ctx, i.cores, level, func(f folder) visit { return f.visit(view) }) {
			if v.hasSource {
				found[level[n].path] = true
			}
			if errors.Is(v.err, fs.ErrPermission) && !slices.Contains(tops, level[n].path) {
				i.Forbidden = append(i.Forbidden, level[n].path)
			} else if v.err != nil {
				i.Unreadable = append(i.Unreadable, v.err)
			}
			next = append(next, v.children...)
			for _, target := range v.links {
				// What lies within is reached by its own name, and what lies above was not asked for.
				if !slices.ContainsFunc(tops, func(top string) bool { return source.Holds(top, target) || source.Holds(target, top) }) {
					next = append(next, folder{target, rulesAbove(view, target)})
				}
			}
		}
		level = next
	}
}

func (f folder) visit(view *source.View) visit {
	entries, err := view.Entries(f.path)
	v := visit{err: err}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e source.Entry, name string) int { return strings.Compare(e.Name, name) })
		return found
	}
	rules := f.rules.enter(view, f.path, has)
	for _, entry := range entries {
		mode, isLink := entry.Type, entry.Type&fs.ModeSymlink != 0
		if mode.IsRegular() && (v.hasSource || !source.IsRead(entry.Name)) {
			continue
		}
		path := filepath.Join(f.path, entry.Name)
		if isLink {
			target, err := view.Mode(path)
			if err != nil {
				continue // a loop, or an editor's lock
			}
			mode = target
		}
		switch {
		case mode.IsRegular():
			v.hasSource = v.hasSource || source.IsRead(entry.Name) && !rules.leaveOut(path, false)
		case !mode.IsDir() || isNeverSearched(path) || rules.leaveOut(path, true):
		case isLink:
			v.links = append(v.links, source.Resolve(path))
		default:
			v.children = append(v.children, folder{path, rules})
		}
	}
	return v
}

func isNeverSearched(path string) bool {
	data := schema.DataDir("")
	return slices.Contains(neverSearched, filepath.Base(path)) || path == data || strings.HasSuffix(path, string(filepath.Separator)+data)
}
