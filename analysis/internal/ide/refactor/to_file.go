package refactor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/module"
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
		if isAlike && name != own && !slices.Contains(names, name) && len(names) < mostDestinations {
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
	names, _ := s.Snapshot.View.List(s.module.Dir)
	for _, other := range names {
		kind := source.KindOf(other)
		twins := []string{other, strings.TrimSuffix(other, kind.Suffix) + kind.Hides}
		// A .tofu file that stands alone hides nothing, unless the move makes its twin.
		hides := kind.Hides != "" && (slices.Contains(names, twins[1]) || twins[1] == name)
		if hides && (slices.Contains(twins, own) || slices.Contains(twins, name)) {
			return action.Change{}, fmt.Errorf("OpenTofu reads %s in place of %s, so the two tools would see different blocks", other, twins[1])
		}
	}
	if kind := source.KindOf(name); kind.Hides != "" && slices.Contains(names, strings.TrimSuffix(name, kind.Suffix)+kind.Hides) {
		return action.Change{}, fmt.Errorf("%s would hide its %s twin from OpenTofu", name, kind.Hides)
	}
	change := action.Change{Edits: edit.Remove(s.file, s.span())}
	if err := s.appendTo(&change, filepath.Join(s.module.Dir, name), edit.TextOf(s.file, s.span())); err != nil {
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
