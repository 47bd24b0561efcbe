package project

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/internal/parse/split"
)

// IsShared reports whether a Terragrunt unit includes or reads a file whose name says nothing.
func (i *Index) IsShared(path string) bool {
	return len(i.callers[path]) > 0 && source.IsHCL(path) && source.KindOf(filepath.Base(path)).Role == source.Other
}

// IsPartOf reports whether the index was built from paths that take in less than the whole of a folder.
func (i *Index) IsPartOf(dir string) bool {
	holds := func(path string) bool { return source.Holds(source.Resolve(path), dir) }
	return len(i.paths) > 0 && !slices.ContainsFunc(i.paths, holds)
}

// SharedFiles lists such files in order.
func (i *Index) SharedFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(i.callers)), func(path string) bool { return !i.IsShared(path) })
}

// SameLinks reports whether two texts of a Terragrunt file differ only in inputs that read no other file.
// Most typing is there, and it gives no cause to index a thousand units again.
func SameLinks(a, b string) bool { return slices.Equal(linkingItems(a), linkingItems(b)) }

func linkingItems(text string) (items []string) {
	for _, span := range split.Items(text, lexical.LineStart(text, 0)) {
		item := strings.TrimSpace(text[span.Start:span.End])
		if item[:lexical.NameEnd(item, 0)] != "inputs" || strings.Contains(item, "read_terragrunt_config") {
			items = append(items, item)
		}
	}
	return items
}
