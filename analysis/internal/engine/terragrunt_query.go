package engine

import (
	"context"
	"iter"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// This file answers what the editor's queries ask about Terragrunt. A unit or a stack is named by the path of its file.

// terragruntChecker returns a checker of one of Terragrunt's files. An included file is evaluated for the first unit that includes it.
func (s *Snapshot) terragruntChecker(ctx context.Context, path string) *check.Checker {
	var h *terragruntHost
	if reader := s.readerOf(path); reader == "" {
		h = s.hostOfUnit(ctx, path)
	} else if slices.Contains(s.outlineOf(reader).Includes, path) {
		h = s.hostOfUnit(ctx, reader)
	} else {
		h = s.terragruntHost(ctx, terragrunt.Site{Path: path, Dir: filepath.Dir(path), Original: filepath.Dir(reader), Read: true})
	}
	checkers := h.evaluate().Checkers()
	return checkers[max(0, slices.IndexFunc(checkers, func(c *check.Checker) bool { return c.Module.ID == path }))]
}

// directUsers returns the units and stacks that name a file, or a module's folder.
func (s *Snapshot) directUsers(path string) (users []string) {
	if s.Index == nil {
		return nil
	}
	for _, caller := range s.Index.DirectCallers(path) {
		users = append(users, s.terragruntFilesIn(caller)...)
	}
	return users
}

// UnitsAround returns the units and stacks that may name what a file of Terragrunt or a module's folder declares:
// those that use it, those that depend on them, and the other units of their stacks.
func (s *Snapshot) UnitsAround(path string) []string {
	units := append(s.directUsers(path), s.terragruntFilesIn(path)...)
	if s.IsTerragrunt(path) {
		units = append(units, s.UnitFor(path))
	}
	for _, unit := range slices.Clone(units) {
		units = append(units, s.directUsers(unit)...)
	}
	units = slices.Compact(slices.Sorted(slices.Values(units)))
	for _, unit := range slices.Clone(units) {
		for _, copied := range s.copiesMadeBy(unit, 0) {
			units = append(units, copied.site.Path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(units)))
}

// UnitFor returns the first unit that includes or reads a file of Terragrunt, or else the file itself.
func (s *Snapshot) UnitFor(path string) string {
	if reader := s.readerOf(path); reader != "" {
		return reader
	}
	return path
}

// IsShared reports whether any unit includes or reads a file, which may be another unit's own.
func (s *Snapshot) IsShared(path string) bool {
	readsIt := func(unit string) bool { return slices.Contains(s.outlineOf(unit).Files, path) }
	return s.readerOf(path) != "" || slices.ContainsFunc(s.directUsers(path), readsIt)
}

// FilesOfUnit returns a unit's own file, and those that it includes or reads.
func (s *Snapshot) FilesOfUnit(unit string) []string {
	return append([]string{unit}, s.outlineOf(unit).Files...)
}

// ModulesGivenInputs returns the folders of the modules that get the inputs of a file, as a unit's own or an included one.
// It reports whether it has seen them all.
func (s *Snapshot) ModulesGivenInputs(ctx context.Context, path string) (dirs []string, all bool) {
	all = true
	for unit := range s.unitsGivenInputs(path) {
		source := s.hostOfUnit(ctx, unit).outline().Source
		if dir := s.SourceDir(source); dir != "" && !source.Guessed {
			dirs = append(dirs, dir)
		} else {
			all = false
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(dirs))), all
}

// unitsGivenInputs yields the units that include a file, or else the unit whose own it is. One may come twice.
func (s *Snapshot) unitsGivenInputs(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		reader := s.readerOf(path)
		if reader == "" {
			yield(path)
			return
		}
		for _, unit := range append(s.directUsers(path), reader) {
			if slices.Contains(s.outlineOf(unit).Includes, path) && !yield(unit) {
				return
			}
		}
	}
}

// HomeOf returns the ID of the module that declares an address for m. Terragrunt shares dependencies
// and feature flags among a unit's files, and makes one module of a unit's folder and its source.
func (s *Snapshot) HomeOf(checker *check.Checker, m *module.Module, address module.Address) string {
	if checker != nil && checker.Terragrunt != nil {
		return checker.Terragrunt.HomeOf(checker, address)
	}
	if decl := m.Lookup(address); decl != nil && m.Templates == nil && !isGenerated(decl.File.Path) {
		if dir := filepath.Dir(decl.File.Path); dir != m.Dir {
			return dir
		}
	}
	return m.HomeOf(address)
}

// GeneratorOf returns the block of a unit that generates a declaration of a module, if one does.
func (s *Snapshot) GeneratorOf(decl *module.Decl) (at syntax.Location, found bool) {
	if !isGenerated(decl.File.Path) {
		return at, false
	}
	for _, unit := range s.UnitsOf(filepath.Dir(filepath.Dir(decl.File.Path)), limit.TerragruntUnits) {
		if at, found := s.outlineOf(unit).Generators[filepath.Base(decl.File.Path)]; found {
			return at, true
		}
	}
	return at, false
}

// UnitState is what an edit must not change by accident in a unit.
type UnitState struct {
	// ModuleDir is the folder of its module, and Set are the variables that it gives a value, in order.
	ModuleDir string
	Set       []string
	// Diagnostics include those in its module and in the files that it generates.
	Diagnostics []diag.Diagnostic
}

// StateOfUnit checks a unit or a stack.
func (s *Snapshot) StateOfUnit(ctx context.Context, unit string) UnitState {
	report := &Report{}
	s.checkUnitOrStack(ctx, unit, report)
	state, h := UnitState{Diagnostics: report.Diagnostics}, s.hostOfUnit(ctx, unit)
	o := h.outline()
	general := h.moduleOf(o).general
	if general == nil {
		return state
	}
	t := h.evaluate()
	state.ModuleDir, state.Diagnostics = general.Module.Dir, append(state.Diagnostics, general.Diagnostics...)
	inputs, supplied := t.Inputs(), h.supplied(t, o, state.ModuleDir)
	state.Set = slices.DeleteFunc(general.Module.Names(module.Variable, ""), func(name string) bool {
		return inputs.Field(name) == nil && !slices.Contains(supplied.Names, name)
	})
	slices.Sort(state.Set)
	return state
}

// unitChecker returns a checker of the module that the unit in a folder runs, or nil.
func (s *Snapshot) unitChecker(ctx context.Context, dir string, c *companion) (*check.Checker, error) {
	unit := s.unitFileIn(dir)
	if unit == "" || s.readerOf(unit) != "" {
		return nil, nil
	}
	h := s.hostOfUnit(ctx, unit)
	m := h.moduleOf(h.outline())
	c.reads = append(c.reads, h.reads...)
	if m.general == nil {
		return nil, nil
	}
	return s.checker(ctx, m.host.dir, m.host.setting)
}
