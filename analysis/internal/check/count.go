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

// runByInstance types the items that read count or each again, for each instance of a block whose instances are known.
// It keeps the errors that are certain for one, at places where the passes for any instance found none.
func (r repetition) runByInstance(c *declChecker, pass func()) {
	if c.unit.varying&^c.unaffected == 0 || c.isRecording() {
		return
	}
	outer, unaffected := c.place, c.unaffected
	c.unaffected |= ^c.unit.varying
	var total int
	var entries []types.Entry
	if r.forEach != nil {
		entries, _ = types.Entries(r.forEach)
		total = len(entries)
	} else {
		total, _ = r.count.AsInt()
	}
	for index := 0; index < total; index++ {
		// The last index is the likeliest to be out of range.
		if index == limit.BlockInstances-1 {
			index = total - 1
		}
		name, value := "count.index", types.IntValue(index)
		if r.forEach != nil {
			name, value = "each.key", entries[index].Key
			c.scope.BindImplicit("each", r.eachObject(entries[index]))
		} else {
			c.scope.BindImplicit("count", types.ObjectOf(types.Field{Name: "index", Type: value}))
		}
		mark := len(c.unit.findings)
		c.repeated = true
		pass()
		c.place = outer
		c.keepCertainSince(mark, name, value)
	}
	c.unaffected = unaffected
}

// keepCertainSince drops the findings of one instance's pass, other than new errors that are certain.
func (c *frame) keepCertainSince(mark int, name string, value *types.Type) {
	found := slices.Clone(c.unit.findings[mark:])
	c.discardSince(mark)
	for _, f := range found {
		isKnown := func(old finding) bool { return old.Location == f.Location && old.isCertainAt(c.level) }
		if f.static || !f.isCertainAt(c.level) || slices.ContainsFunc(c.unit.findings, isKnown) {
			continue
		}
		if text, ok := value.ValueText(mostKeyBytes); ok {
			f.explain(fmt.Sprintf("This happens where %s is %s.", name, text))
		}
		c.unit.findings = slices.DeleteFunc(c.unit.findings, func(old finding) bool { return old.Location == f.Location })
		c.unit.findings = append(c.unit.findings, f)
	}
}

const mostKeyBytes = 80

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
func (c *Checker) mostOf(decl *module.Decl, expr syntax.Expr, seen map[*module.Decl]bool) (most int, bounded bool) {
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
