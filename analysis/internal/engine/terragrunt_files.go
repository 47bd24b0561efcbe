package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
)

// This file finds which .hcl files are Terragrunt's, and a unit in which to evaluate each.

// terragruntLinks lists for the index what the unit and the stack in a folder use: the folder of a local
// module, the files that they include or read, and the files of their dependencies.
func (s *Snapshot) terragruntLinks(dir string) (paths []string) {
	for _, path := range s.terragruntFilesIn(dir) {
		o := s.outlineOf(path)
		paths = append(paths, o.Files...)
		if o.Source.Dir != "" && o.Source.Dir != dir {
			paths = append(paths, o.Source.Dir)
		}
		for _, dependency := range o.Dependencies {
			if other := s.unitAt(dependency.Dir); other != "" {
				paths = append(paths, other)
			}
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
	return language.IsTerragrunt() || language == nil && isHCL(path) && s.readerOf(path) != ""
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

// terragruntChecker returns a checker of one of Terragrunt's files. An included file is evaluated for the first unit that includes it.
func (s *Snapshot) terragruntChecker(ctx context.Context, path string) *check.Checker {
	site := terragrunt.Site{Path: path, Dir: filepath.Dir(path)}
	if reader := s.readerOf(path); reader == "" {
		site = s.siteOf(path)
	} else if slices.Contains(s.outlineOf(reader).Includes, path) {
		site = s.siteOf(reader)
	} else {
		site.Original = filepath.Dir(reader)
	}
	checkers := s.terragruntHost(ctx, site).evaluate().Checkers()
	return checkers[max(0, slices.IndexFunc(checkers, func(c *check.Checker) bool { return c.Module.ID == path }))]
}
