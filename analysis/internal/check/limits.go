package check

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// noteOutgrown gives a notice at the first expression of a unit whose type is past a limit,
// unless that was read from another declaration, which has the notice.
func (c *evaluator) noteOutgrown(expr syntax.Expr) {
	c.outgrown = true
	switch expr.(type) {
	case *syntax.Name, *syntax.GetAttr, *syntax.Index:
		if c.depth <= limit.DependencyDepth {
			return
		}
		c.report(diag.Limit, expr.Range(), "this value ends a chain of references longer than the limit of %d steps, so it is not checked here",
			limit.DependencyDepth).Severity = diag.Notice
	default:
		c.report(diag.Limit, expr.Range(), "this value is beyond the limit of %d parts or %d levels, so its uses are not checked",
			limit.TypeParts, limit.TypeDepth).Severity = diag.Notice
	}
}

// maySuggest reports whether a misspelt name may still be compared with all the module's declarations.
// With thousands of each, that would take minutes.
func (c *Checker) maySuggest() bool { return c.mayCompare(len(c.Module.Decls)) }

// mayCompare is maySuggest for any number of candidates.
func (c *Checker) mayCompare(candidates int) bool {
	c.compared += candidates
	return c.compared <= limit.Suggestions
}
