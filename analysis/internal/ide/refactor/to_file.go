package refactor

import (
	"fmt"
	"path/filepath"
	"slices"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// usualFiles holds the stem of the file in which teams keep each kind of block.
var usualFiles = map[module.Kind]string{
	module.Variable: "variables", module.Output: "outputs", module.Local: "locals", module.ProviderConfig: "providers",
	module.Settings: "versions", module.Moved: "moved", module.Import: "imports", module.Removed: "removed",
}

// otherFiles lists the files that the blocks can move to: the usual one for their kind, which may be new, then those that exist.
func (s *selection) otherFiles() (names []string) {
	own := filepath.Base(s.file.Path)
	suffix := source.KindOf(own).Suffix
	add := func(name string) {
		isAlike := source.KindOf(name).Suffix == suffix && !source.IsOverride(name) && filepath.Base(name) == name
		isShared := s.twinOf(filepath.Join(s.module.Dir, name)) != ""
		if isAlike && !isShared && name != own && !slices.Contains(names, name) && len(names) < mostDestinations {
			names = append(names, name)
		}
	}
	if len(s.decls) > 0 && usualFiles[s.decls[0].Kind] != "" {
		add(usualFiles[s.decls[0].Kind] + suffix)
	} else if len(s.decls) > 0 && s.decls[0].Kind.IsNamed() {
		add(shortName(s.decls[0]) + suffix)
	}
	for _, file := range s.module.Files {
		add(filepath.Base(file.Path))
	}
	return names
}

// moveToFile moves the blocks to the end of another file in their folder.
func (s *selection) moveToFile(name string) (action.Change, error) {
	own := filepath.Base(s.file.Path)
	if source.IsOverride(own) {
		return action.Change{}, fmt.Errorf("%s is an override file, so its blocks would mean something else in another", own)
	}
	change := action.Change{Edits: edit.Remove(s.file, s.span())}
	if err := s.appendTo(&change, filepath.Join(s.module.Dir, name), astutil.TextOf(s.file, s.span())); err != nil {
		return action.Change{}, err
	}
	return s.finish(change, "")
}

// appendTo adds top-level blocks, as they are written, to the end of a file, which may be new.
func (s *selection) appendTo(change *action.Change, path, blocks string) error {
	if !s.Snapshot.View.Exists(path) {
		change.Files = append(change.Files, action.FileOperation{Path: path, Text: blocks + s.lines("\n")})
		return nil
	}
	file := s.Snapshot.Parse(path)
	if len(file.Diagnostics) > 0 || file.File.Dialect != syntax.Native {
		return fmt.Errorf("fix the syntax errors in %s first", filepath.Base(path))
	}
	change.Edits = append(change.Edits, edit.AppendText(file.File, blocks)...)
	return nil
}
