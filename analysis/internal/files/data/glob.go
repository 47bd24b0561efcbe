package data

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/limit"
)

// Listing is what a pattern of fileset matches.
type Listing struct {
	Files   []string // absolute paths
	Folders []string // those that were searched
	// Complete is false if the search met a limit, a link or a folder that cannot be read.
	Complete bool
}

// Glob lists the files under a folder that match a pattern.
func Glob(view *source.View, dir, pattern string) Listing {
	base, pattern := doublestar.SplitPattern(path.Clean(pattern))
	g := globber{view: view, pattern: pattern, room: limit.FilesetEntries}
	g.Complete = doublestar.ValidatePattern(pattern) && g.search(filepath.Join(dir, base), "") && len(g.Files) <= limit.ConstantMembers
	return g.Listing
}

type globber struct {
	Listing
	view    *source.View
	pattern string
	room    int
}

// search reports whether it saw all that is in a folder. Prefix is the folder's path below the pattern's base.
func (g *globber) search(dir, prefix string) bool {
	g.Folders = append(g.Folders, dir)
	entries, err := g.view.Entries(dir)
	g.room -= len(entries)
	if err != nil || g.room < 0 {
		return false
	}
	goesDeeper := strings.Contains(g.pattern, "**") || strings.Count(prefix, "/") < strings.Count(g.pattern, "/")
	for _, entry := range entries {
		name, full := prefix+entry.Name, filepath.Join(dir, entry.Name)
		mode := entry.Type
		if !mode.IsDir() && !mode.IsRegular() {
			mode, err = g.view.Mode(full)
			if err != nil || mode.IsDir() && goesDeeper {
				return false
			}
		}
		if mode.IsRegular() && doublestar.MatchUnvalidated(g.pattern, name) {
			g.Files = append(g.Files, full)
		}
		if mode.IsDir() && goesDeeper && !g.search(full, name+"/") {
			return false
		}
	}
	return true
}
