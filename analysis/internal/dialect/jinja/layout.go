package jinja

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/files/source"
)

// RootMarker is the name of the file that marks the top of a Jinjaform project.
const RootMarker = ".jinjaformrc"

const valuesFile = "terraform.tfvars"

// Layout tells which folders belong to Jinjaform projects. It reads each project
// once, so take a new one with a new view. It is safe for concurrent use.
type Layout struct {
	view     *source.View
	roots    sync.Map // folder → string
	projects sync.Map // root → func() []string
}

// NewLayout makes a layout that reads through the view.
func NewLayout(view *source.View) *Layout { return &Layout{view: view} }

// root returns the nearest folder from dir upwards that is marked as a project's root, or "".
func (l *Layout) root(dir string) string {
	if root, ok := l.roots.Load(dir); ok {
		return root.(string)
	}
	root := ""
	if _, err := l.view.Mode(filepath.Join(dir, RootMarker)); err == nil {
		root = dir
	} else if above := filepath.Dir(dir); above != dir {
		root = l.root(above)
	}
	l.roots.Store(dir, root)
	return root
}

// Leaves returns, in order, the folders at or below dir in which Jinjaform is run.
// There are none if dir is outside a project, or is a module that the project calls.
func (l *Layout) Leaves(dir string) []string {
	root := l.root(dir)
	if root == "" {
		return nil
	}
	leaves, _ := l.projects.LoadOrStore(root, sync.OnceValue(func() []string { return l.findLeaves(root) }))
	return slices.DeleteFunc(slices.Clone(leaves.(func() []string)()), func(leaf string) bool { return !source.Holds(dir, leaf) })
}

// Folders returns those whose files make up the module of dir, outermost first.
// For a parent, which is incomplete alone, they are the folders down to it.
func (l *Layout) Folders(dir string) []string {
	folders := []string{dir}
	if len(l.Leaves(dir)) > 0 {
		for root := l.root(dir); dir != root; {
			dir = filepath.Dir(dir)
			folders = append(folders, dir)
		}
	}
	slices.Reverse(folders)
	return folders
}

// IsTemplate reports whether the file at the path is rendered before Terraform reads it.
func (l *Layout) IsTemplate(path string) bool {
	return isJ2(path) || source.KindOf(filepath.Base(path)).Suffix == ".tf" && len(l.Leaves(filepath.Dir(path))) > 0
}

func isJ2(path string) bool { return source.KindOf(filepath.Base(path)).Jinja }

// folderFacts is what the search for leaves needs to know of one folder.
type folderFacts struct {
	hasConfig bool
	// rendered means that it has tags or values, which only Jinjaform's own folders have use for.
	rendered bool
	sources  []string // of local module calls, without leading dots
}

func (l *Layout) findLeaves(root string) []string {
	var folders, sources []string
	facts := map[string]folderFacts{}
	var walk func(dir string)
	walk = func(dir string) {
		facts[dir] = l.readFolder(dir)
		if facts[dir].hasConfig {
			folders, sources = append(folders, dir), append(sources, facts[dir].sources...)
		}
		for _, name := range l.view.Subfolders(dir) {
			if below := filepath.Join(dir, name); l.root(below) == root {
				walk(below)
			}
		}
	}
	walk(root)
	folders = slices.DeleteFunc(folders, func(dir string) bool {
		return !facts[dir].rendered && isCalled(filepath.ToSlash(strings.TrimPrefix(dir, root)), sources)
	})
	var leaves []string
	for i, dir := range folders {
		// The walk puts what is below a folder right after it.
		if i+1 == len(folders) || !source.Holds(dir, folders[i+1]) {
			leaves = append(leaves, dir)
		}
	}
	return leaves
}

// isCalled guesses whether a folder, given from the root on, is a module or lies in one.
// A source is relative to whichever leaf is run, so only its end can be matched.
func isCalled(folder string, sources []string) bool {
	folder += "/"
	return strings.Contains(folder, "/modules/") ||
		slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(folder, "/"+source+"/") })
}

func (l *Layout) readFolder(dir string) (facts folderFacts) {
	names, _ := l.view.List(dir)
	for _, name := range names {
		if name == valuesFile {
			facts.hasConfig, facts.rendered = true, true
		} else if kind := source.KindOf(name); kind.Role == source.Config {
			text, _ := l.view.Read(filepath.Join(dir, name))
			facts.hasConfig = true
			facts.rendered = facts.rendered || !kind.JSON && template.HasTags(text) && len(template.Parse(text).Variables) > 0
			facts.sources = append(facts.sources, localSources(text)...)
		}
	}
	return facts
}

func localSources(text string) (sources []string) {
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(line, "=")
		value = strings.TrimSpace(value)
		if !strings.HasSuffix(strings.TrimSpace(name), "source") || !strings.HasPrefix(value, `".`) {
			continue
		}
		value, _, _ = strings.Cut(value[1:], `"`)
		value, _, _ = strings.Cut(value, "{")
		value = strings.TrimLeft(path.Clean(value), "./")
		if value != "" {
			sources = append(sources, value)
		}
	}
	return sources
}
