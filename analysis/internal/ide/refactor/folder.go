package refactor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/ide/query"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/syntax"
)

// RenameFolders returns the edits that keep each local source leading to the same module once some folders have new paths.
// The edits are in the files as they are named now. The warnings say what a user must still see to.
func RenameFolders(ctx context.Context, snapshot *engine.Snapshot, newPaths map[string]string) (edits []syntax.Edit, warnings []string) {
	if snapshot.Index == nil {
		return nil, nil
	}
	r := &renaming{Context: query.New(ctx, snapshot), newPaths: newPaths, callers: map[string]bool{}}
	for _, dir := range snapshot.Index.Dirs {
		if r.after(dir) != dir {
			for _, caller := range snapshot.Index.DirectCallers(dir) {
				r.callers[caller] = true
			}
		}
	}
	for _, dir := range snapshot.Index.Dirs {
		if ctx.Err() != nil || snapshot.IsReadOnly(dir) {
			continue
		}
		names, _ := snapshot.View.List(dir) // checking the folder reports what cannot be read
		for _, name := range names {
			r.file(dir, name)
		}
		if snapshot.Index.ComputesSources(dir) {
			r.computedSources(dir)
		}
		if r.after(dir) != dir {
			r.ownPaths(dir)
		}
	}
	return r.edits, r.warnings
}

type renaming struct {
	*query.Context
	newPaths map[string]string
	callers  map[string]bool // of the modules that move
	edits    []syntax.Edit
	warnings []string
}

// after returns the path that a file or folder is going to have.
func (r *renaming) after(path string) string {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if renamed, ok := r.newPaths[dir]; ok {
			return renamed + path[len(dir):]
		}
	}
	return path
}

// breaks reports whether the way from one folder to a path is going to change.
func (r *renaming) breaks(from, to string) bool {
	return relativeSource(from, to) != relativeSource(r.after(from), r.after(to))
}

func (r *renaming) warn(file *syntax.File, offset int, message string) {
	at := placeFrom(filepath.Dir(filepath.Dir(file.Path)), file.Path, file.Text, offset)
	r.warnings = append(r.warnings, at+": "+message)
}

// file updates the plain sources in one file.
func (r *renaming) file(dir, name string) {
	role, path := source.KindOf(name).Role, filepath.Join(dir, name)
	if role != source.Config && role != source.Test || !r.mayBeAffected(path) {
		return
	}
	file := r.Snapshot.Parse(path).File
	if role == source.Test && !r.Snapshot.View.HasModule(dir) {
		dir = filepath.Dir(dir) // a test's sources start at the module under test
	}
	for _, block := range file.Body.Blocks {
		if block.Type.Name == "run" {
			block = block.Body.Block("module")
		}
		if block == nil || block.Type.Name != "module" || !source.IsLocal(module.StringArgument(block.Body, "source")) {
			continue
		}
		value, address := block.Body.Attribute("source").Value, module.StringArgument(block.Body, "source")
		target := source.JoinLocal(dir, address)
		switch resolved := r.Snapshot.View.Resolve(target); {
		case r.after(target) == target && r.after(resolved) != resolved:
			r.warn(file, value.Range().Start, "this source goes through a symbolic link, which will no longer lead to the module")
		case source.JoinLocal(r.after(dir), address) == r.after(target):
		case r.Snapshot.Layout().IsTemplate(path) || r.Snapshot.View.LinkTarget(path) != "":
			r.warn(file, value.Range().Start, "update this source yourself, as other folders may share the file")
		default:
			r.edits = append(r.edits, edit.Replace(file, value.Range(), quoteIn(file, relativeSource(r.after(dir), r.after(target))))...)
		}
	}
}

// mayBeAffected spares parsing a file that stays where it is, and has no source that leads into one of the folders.
func (r *renaming) mayBeAffected(path string) bool {
	text, _ := r.Snapshot.View.Read(path)
	for old := range r.newPaths {
		if strings.Contains(text, filepath.Base(old)) {
			return true
		}
	}
	return r.after(path) != path || r.callers[filepath.Dir(path)]
}

func quoteIn(file *syntax.File, text string) string {
	if file.Dialect == syntax.JSON {
		return jsontree.Quote(strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text))
	}
	return edit.Quote(text)
}

// computedSources warns of the calls that will break and have no string to update.
func (r *renaming) computedSources(dir string) {
	checker := r.CheckerOf(dir)
	if checker == nil {
		return
	}
	for _, decl := range checker.Module.Decls {
		if decl.Kind != module.Call || module.StringArgument(decl.Body, "source") != "" {
			continue
		}
		if folder := r.FolderOf(checker.Module, decl); folder.Local && r.breaks(dir, folder.Dir) {
			wanted := relativeSource(r.after(dir), r.after(folder.Dir))
			r.warn(decl.File, decl.Block.Start, fmt.Sprintf("the source of %s is computed; make it %s", decl.Address, edit.Quote(wanted)))
		}
	}
}

// ownPaths warns of what a module that moves makes from its own path.
func (r *renaming) ownPaths(dir string) {
	checker, index := r.CheckerOf(dir), r.Snapshot.Index
	if checker == nil || len(checker.Module.Files) == 0 {
		return
	}
	if slices.ContainsFunc(r.Snapshot.UnitsOf(dir, 2), func(unit string) bool { return filepath.Dir(unit) != dir }) {
		r.warn(checker.Module.Files[0], 0, "a Terragrunt file names this module as its source; update that yourself")
	}
	changes := slices.ContainsFunc(index.Callers(dir), func(caller string) bool { return r.breaks(caller, dir) })
	for _, use := range referencesIn(checker.Module) {
		if !use.reads("path", "module") {
			continue
		}
		switch read := r.fileReadBy(use); {
		case read == "" && changes:
			r.warn(use.file, use.Root.Start, "path.module will have another value, so the plan may change")
		case read != "" && r.breaks(dir, read):
			r.warn(use.file, use.Root.Start, "this path leads out of the folder, and will no longer reach the file")
		}
	}
}

// fileReadBy returns the file whose path a reference is part of, if a function reads that file, or "".
func (r *renaming) fileReadBy(use reference) string {
	facts := r.Open(use.file.Path).FactsAt(use.Root.Start)
	for _, node := range use.nodes {
		if call, ok := node.(*syntax.Call); ok && facts.Files[call] != "" && call.Args[0].Range().Covers(use.Span()) {
			return facts.Files[call]
		}
	}
	return ""
}
