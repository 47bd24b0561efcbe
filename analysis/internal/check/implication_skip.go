package check

import (
	"slices"

	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// This file holds the quick tests that spare most reads the search for a failing case.

// takeEmptyLists are common functions that work on a list of any length.
var takeEmptyLists = []string{"compact", "concat", "distinct", "flatten", "join", "length", "sort", "tolist", "toset"}

// mayNeedInstance reports whether one of the nodes on the way to a block's name may fail for lack of an instance.
// A splat or a loop over the instances does not.
func mayNeedInstance(path []syntax.Node, name syntax.Span) bool {
	return slices.ContainsFunc(path, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Index, *syntax.GetAttr:
			return !name.Covers(node.Range())
		case *syntax.Call:
			return node.Expand || !slices.Contains(takeEmptyLists, node.Name.Name)
		}
		return false
	})
}

// neverSettles reports whether no case can make a declaration certain to have an instance, as with `count = a ? var.n : 0`.
func (s *caseSearch) neverSettles(decl *module.Decl) bool {
	if !s.isConditional(decl) {
		return false
	}
	if len(s.requirementsOf(decl)) > 0 {
		choice := unwrap(repetitionOf(decl).Value).(*syntax.Conditional)
		return !s.newDeclChecker(decl, &unit{}, nil).peek(choice.Then).IsConstant()
	}
	return len(s.repetitionTests(decl)) == 0
}

// isImplied reports whether the reader's count requires all that the target's does,
// and count.index cannot pass a bound of the target's.
func (s *caseSearch) isImplied(target, reader *module.Decl) bool {
	needed, own := s.requirementsOf(target), s.requirementsOf(reader)
	if len(needed) == 0 || slices.ContainsFunc(needed, func(text string) bool { return !slices.Contains(own, text) }) {
		return false
	}
	most, isBounded := s.mostOf(target, repetitionOf(target).Value, map[*module.Decl]bool{})
	if !isBounded || s.general.bodies[reader.Index].varying == 0 {
		return true
	}
	ownMost, isBounded := s.mostOf(reader, repetitionOf(reader).Value, map[*module.Decl]bool{})
	return isBounded && ownMost <= most
}

// requirementsOf returns the source of each operand in a count such as `a && b ? n : 0`, or nil for any other form.
func (s *caseSearch) requirementsOf(decl *module.Decl) []string {
	texts, isKnown := s.requirements[decl]
	if attribute := repetitionOf(decl); !isKnown && attribute != nil {
		choice, ok := unwrap(attribute.Value).(*syntax.Conditional)
		if ok && astutil.TextOf(decl.File, choice.Else) == "0" && !astutil.Is[*syntax.Conditional](unwrap(choice.Then)) {
			texts = s.operands(decl, choice.Condition, map[*module.Decl]bool{})
		}
		s.requirements[decl] = texts
	}
	return texts
}

func (s *caseSearch) operands(decl *module.Decl, expr syntax.Expr, seen map[*module.Decl]bool) []string {
	expr = unwrap(expr)
	if both, ok := expr.(*syntax.Binary); ok && both.Op == "&&" {
		return append(s.operands(decl, both.Left, seen), s.operands(decl, both.Right, seen)...)
	}
	local := s.localAt(decl, expr)
	switch {
	case local == nil || len(local.Overrides) > 0:
		return []string{astutil.TextOf(decl.File, expr)}
	case seen[local]:
		return nil
	}
	seen[local] = true
	return s.operands(local, local.Attribute.Value, seen)
}
