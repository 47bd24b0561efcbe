package xref

import (
	"path/filepath"
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// topArgument scans an argument at the top of a file that declares names, such as a Terragrunt unit's inputs.
func (s *scanner) topArgument(attribute *syntax.Attribute) {
	s.owner = Owner{Title: attribute.Name.Name, Span: attribute.Span, Name: attribute.Name.Span}
	if s.place.Language == lang.Terragrunt && attribute.Name.Name == "inputs" {
		s.inputKeys = inputKeysIn(attribute)
	}
	s.argument(attribute)
}

func inputKeysIn(inputs *syntax.Attribute) map[syntax.Expr]bool {
	keys := map[syntax.Expr]bool{}
	for _, item := range check.WrittenInputs(inputs.Value) {
		keys[item.Key] = true
	}
	return keys
}

// unitInput notes a key of inputs for each module that has such a variable, and reports whether any has.
// An included file may give its inputs to many modules.
func (s *scanner) unitInput(key syntax.Ident) (isDeclared bool) {
	if s.inputModules == nil {
		s.inputModules, _ = s.project.Snapshot.ModulesGivenInputs(s.project.Ctx, s.file.Path)
	}
	for _, dir := range s.inputModules {
		if target := declared(dir, module.Variable, key.Name); s.project.Lookup(target) != nil {
			s.add(key, Occurrence{Target: target, Role: Sets})
			isDeclared = true
		}
	}
	return isDeclared
}

// takesInclude lists the functions of Terragrunt whose argument is the label of an include block.
var takesInclude = []string{"get_parent_terragrunt_dir", "path_relative_to_include", "path_relative_from_include"}

func (s *scanner) includeLabel(call *syntax.Call) {
	if s.place.Language != lang.Terragrunt || len(call.Args) != 1 || !slices.Contains(takesInclude, call.Name.Name) {
		return
	}
	if label, ok := s.constant(call.Args[0]); ok {
		s.add(label, Occurrence{Target: declared(s.dir, lang.IncludeKind, label.Name)})
	}
}

// unitsAround searches the Terragrunt files that can name what a module's folder or a Terragrunt file declares,
// and the files beside each unit, which make one module with its source.
func (s *search) unitsAround(path string) {
	for _, unit := range s.Snapshot.UnitsAround(path) {
		for _, file := range s.Snapshot.FilesOfUnit(unit) {
			s.fileThatMayHold(file, true)
		}
		s.filesIn(filepath.Dir(unit), false)
		if filepath.Dir(unit) == path {
			modules, _ := s.Snapshot.ModulesGivenInputs(s.Ctx, unit)
			for _, dir := range modules {
				s.filesIn(dir, false)
			}
		}
	}
}
