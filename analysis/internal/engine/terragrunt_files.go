package engine

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// This file finds which .hcl files are Terragrunt's, and a unit in which to evaluate each.

// terragruntLinks lists for the index what the unit and the stack in a folder use: the folder of a local
// module, the files that they include, read or copy, and the files of their dependencies and templates.
func (s *Snapshot) terragruntLinks(dir string) (paths []string) {
	for _, path := range s.terragruntFilesIn(dir) {
		o := s.outlineOf(path)
		paths = slices.Concat(paths, o.Files, o.Fragments, s.linkedFragments(dir))
		if o.Source.Dir != "" && o.Source.Dir != dir {
			paths = append(paths, o.Source.Dir)
		}
		for _, dependency := range o.Dependencies {
			if other := s.unitAt(dependency.Dir); other != "" {
				paths = append(paths, other)
			}
		}
		for _, copied := range s.copiesMadeBy(path, 0) {
			paths = append(paths, copied.site.Path)
			if moduleDir := s.outlineAt(copied.site).Source.Dir; moduleDir != "" {
				paths = append(paths, moduleDir)
			}
		}
	}
	return paths
}

// linkedFragments returns the configuration files that a folder takes in through symbolic links.
func (s *Snapshot) linkedFragments(dir string) (paths []string) {
	entries, _ := s.View.Entries(dir) // checking the folder reports what cannot be read
	for _, entry := range entries {
		if entry.Type&fs.ModeSymlink != 0 && source.KindOf(entry.Name).Role == source.Config {
			paths = append(paths, s.View.Resolve(filepath.Join(dir, entry.Name)))
		}
	}
	return paths
}

// terragruntFilesIn returns the paths of a folder's unit file and stack file.
func (s *Snapshot) terragruntFilesIn(dir string) (paths []string) {
	if path := s.unitFileIn(dir); path != "" {
		paths = append(paths, path)
	}
	if s.View.Has(dir, lang.TerragruntStackFile) {
		paths = append(paths, filepath.Join(dir, lang.TerragruntStackFile))
	}
	return paths
}

// IsTerragrunt reports whether a file is Terragrunt's, by its name or because a unit includes or reads it.
func (s *Snapshot) IsTerragrunt(path string) bool {
	language := source.KindOf(filepath.Base(path)).Language
	return language.IsTerragrunt() || language == nil && source.IsHCL(path) && s.readerOf(path) != ""
}

// readerOf returns the first unit or stack that includes or reads a file, or "".
// A unit's own file counts only if it is included, which makes it a root and no unit.
func (s *Snapshot) readerOf(path string) string {
	dir, language := filepath.Dir(path), source.KindOf(filepath.Base(path)).Language
	if language != nil && (language != lang.Terragrunt || len(s.terragruntModule(path).Names(lang.IncludeKind, "")) > 0) {
		return ""
	}
	firstAmong := func(dirs []string) string {
		for _, candidate := range dirs[:min(len(dirs), limit.TerragruntFolders)] {
			for _, reader := range s.terragruntFilesIn(candidate) {
				if o := s.outlineOf(reader); slices.Contains(o.Includes, path) || language == nil && slices.Contains(o.Files, path) {
					return reader
				}
			}
		}
		return ""
	}
	if s.Index != nil {
		if reader := firstAmong(s.Index.DirectCallers(path)); reader != "" {
			return reader
		}
	}
	// A second suffix, as in image.pkr.hcl, names another tool.
	if strings.Count(strings.TrimSuffix(filepath.Base(path), ".json"), ".") > 1 || strings.HasPrefix(filepath.Base(path), ".") {
		return ""
	}
	reader := firstAmong(s.unitsNear(dir))
	if reader == "" && language == nil && !s.View.HasModule(dir) {
		// Shared files often have a folder of their own, beside the units.
		return firstAmong(s.unitsNear(filepath.Dir(dir)))
	}
	return reader
}

// unitsNear returns the first folders at or below one that hold a unit or a stack.
func (s *Snapshot) unitsNear(dir string) (units []string) {
	if known, ok := s.terragrunt.nearUnits.Load(dir); ok {
		return known.([]string)
	}
	queue := []string{dir}
	for i := 0; i < min(len(queue), limit.TerragruntFolders) && len(units) < limit.TerragruntUnits; i++ {
		if len(s.terragruntFilesIn(queue[i])) > 0 {
			units = append(units, queue[i])
		}
		for _, name := range s.View.Subfolders(queue[i]) {
			queue = append(queue, filepath.Join(queue[i], name))
		}
	}
	s.terragrunt.nearUnits.Store(dir, units)
	return units
}

// namesGeneratedNear returns the names that the first units below a folder declare in generated files. Most come from a shared file.
func (s *Snapshot) namesGeneratedNear(dir string) map[string]bool {
	if known, ok := s.terragrunt.generatedNames.Load(dir); ok {
		return known.(map[string]bool)
	}
	names := map[string]bool{}
	for _, unit := range s.unitsNear(dir) {
		for _, file := range s.outlineOf(s.terragruntFilesIn(unit)[0]).Generated {
			if source.KindOf(file.Name).Role != source.Config {
				continue
			}
			for _, block := range parseByKind(file.Name, file.Text, nil).File.Body.Blocks {
				addDeclaredNames(names, block)
			}
		}
	}
	s.terragrunt.generatedNames.Store(dir, names)
	return names
}

func addDeclaredNames(names map[string]bool, block *syntax.Block) {
	if len(block.Labels) > 0 {
		names[block.Labels[len(block.Labels)-1].Name] = true
	}
	if block.Type.Name == "locals" {
		for _, attribute := range block.Body.Attributes {
			names[attribute.Name.Name] = true
		}
	}
	if alias := block.Body.Attribute("alias"); alias != nil {
		name, _ := syntax.StringOf(alias.Value)
		names[name] = true
	}
}

// scaffoldMarkers are the files that mark a folder of text templates, from which a tool writes units.
var scaffoldMarkers = []string{"boilerplate.yml", "cookiecutter.json", "copier.yml"}

// isScaffold reports whether a file is such a template, and so no configuration yet.
func (s *Snapshot) isScaffold(path string) bool {
	if !strings.Contains(s.Parse(path).File.Text, "{{") {
		return false
	}
	for dir := filepath.Dir(path); dir != path; dir, path = filepath.Dir(dir), dir {
		if slices.ContainsFunc(scaffoldMarkers, func(name string) bool { return s.View.Exists(filepath.Join(dir, name)) }) {
			return true
		}
	}
	return false
}

// KindOf classifies a file by its name, or as Terragrunt's if a unit includes or reads it.
func (s *Snapshot) KindOf(path string) source.Kind {
	kind := source.KindOf(filepath.Base(path))
	switch {
	case kind.Role != source.Other || !s.IsTerragrunt(path):
		return kind
	case strings.HasSuffix(path, ".json"):
		return source.KindOf(lang.TerragruntFile + ".json")
	}
	return source.KindOf(lang.TerragruntFile)
}

// IsForeign reports whether a file is the HCL of another tool.
func (s *Snapshot) IsForeign(path string) bool {
	return source.IsHCL(path) && s.KindOf(path).Role == source.Other
}
