package check

import (
	"fmt"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// runByIndex types the items that read count.index again, for each index of a constant count.
// It keeps the errors that are certain for one, at places where the pass for any index found none.
func (c *declChecker) runByIndex(count int, pass func()) {
	if c.unit.indexed == 0 || c.isRecording() {
		return
	}
	outer, unaffected := c.place, c.unaffected
	c.unaffected = ^c.unit.indexed
	for index := 0; index < count; index++ {
		// The last index is the likeliest to be out of range.
		if index == limit.CountIndexes-1 {
			index = count - 1
		}
		mark := len(c.unit.findings)
		c.repeated = true
		c.scope.BindImplicit("count", types.ObjectOf(types.Field{Name: "index", Type: types.IntValue(index)}))
		pass()
		c.place = outer
		found := slices.Clone(c.unit.findings[mark:])
		c.discardSince(mark)
		for _, f := range found {
			isKnown := func(old finding) bool { return old.Location == f.Location && old.isCertainAt(c.level) }
			if !f.static && f.isCertainAt(c.level) && !slices.ContainsFunc(c.unit.findings, isKnown) {
				f.explain(fmt.Sprintf("This happens where count.index is %d.", index))
				c.unit.findings = slices.DeleteFunc(c.unit.findings, func(old finding) bool { return old.Location == f.Location })
				c.unit.findings = append(c.unit.findings, f)
			}
		}
	}
	c.unaffected = unaffected
}

// checkCountBound reports a constant index that no result of a count such as `c ? 1 : 0` reaches.
func (c *evaluator) checkCountBound(instances, key *types.Type, step *syntax.Index) {
	index, constant := key.AsInt()
	if _, known := instances.Length(); known || !constant || index == 0 || instances.Kind() != types.Seq {
		return
	}
	r, rest := c.scope.ResolveExpr(step.Source)
	if r.Decl == nil || r.Decl.Body == nil || len(rest) > 0 || r.Decl.Body.Attribute("count") == nil {
		return
	}
	// The bound is no part of the block's type, so a change in it would go unnoticed.
	c.unit.volatile = true
	count := r.Decl.Body.Attribute("count")
	if most, bounded := c.mostOf(r.Decl, count.Value, map[*module.Decl]bool{}); bounded && index >= most {
		c.reportIfInstantiated(diag.InvalidIndex, syntax.Span{Start: step.Source.Range().End, End: step.End},
			"the count of %s is at most %d, so it has no instance %d", r.Address, most, index).
			relate(syntax.Location{Path: r.Decl.FileOf(count, r.Decl.File).Path, Span: count.Span}, "its count")
	}
}

// mostOf returns the greatest of the constants that an expression of a declaration chooses from.
func (c *evaluator) mostOf(decl *module.Decl, expr syntax.Expr, seen map[*module.Decl]bool) (most int, bounded bool) {
	switch expr := unwrap(expr).(type) {
	case *syntax.Literal:
		return types.FromValue(expr.Value).AsInt()
	case *syntax.Conditional:
		then, isThenBounded := c.mostOf(decl, expr.Then, seen)
		otherwise, isElseBounded := c.mostOf(decl, expr.Else, seen)
		return max(then, otherwise), isThenBounded && isElseBounded
	}
	scope := resolve.InDecl(c.Module, decl)
	r, rest := scope.ResolveExpr(unwrap(expr))
	if r.Decl == nil || r.Decl.Kind != module.Local || len(rest) > 0 || seen[r.Decl] {
		return 0, false
	}
	seen[r.Decl] = true
	return c.mostOf(r.Decl, r.Decl.Final().Attribute.Value, seen)
}
