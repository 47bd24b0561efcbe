package resolve

import (
	"slices"

	"tfls/analysis/syntax"
)

// Test is a place in a test or mock file. It is immutable.
type Test struct {
	File *syntax.File
	Run  *syntax.Block // nil outside a run
	// InModule means that the module's own objects are in scope, as they are in an assertion.
	InModule bool
}

// IsRun reports whether a top-level block of a test file is a run with a name.
func IsRun(block *syntax.Block) bool { return block.Type.Name == "run" && len(block.Labels) == 1 }

// RunNamed returns the file's last run with the name, or nil.
func (t *Test) RunNamed(name string) *syntax.Block {
	for _, block := range slices.Backward(t.File.Body.Blocks) {
		if IsRun(block) && block.Label(0) == name {
			return block
		}
	}
	return nil
}

func (t *Test) isLater(name string) bool {
	// Runs that go in parallel are ordered by their references instead.
	if t.Run == nil || name == t.Run.Label(0) || isParallel(t.Run) || isParallel(t.File.Body.Block("test")) {
		return false
	}
	other := t.RunNamed(name)
	return other != nil && other.Start > t.Run.Start
}

func isParallel(block *syntax.Block) bool {
	return block != nil && block.Body.Attribute("parallel") != nil
}

// Given is a variable that a test file declares or sets.
type Given struct {
	Name  syntax.Ident
	Value syntax.Expr // nil if it is only declared
}

// GivenBy returns the variables that some blocks of a test file declare or set.
func GivenBy(blocks ...*syntax.Block) (given []Given) {
	for _, block := range blocks {
		switch {
		case block.Type.Name == "variable" && len(block.Labels) == 1:
			given = append(given, Given{Name: block.Labels[0]})
		case block.Type.Name == "variables":
			for _, attribute := range block.Body.Attributes {
				given = append(given, Given{attribute.Name, attribute.Value})
			}
		}
	}
	return given
}
