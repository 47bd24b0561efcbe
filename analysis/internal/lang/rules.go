package lang

import (
	"slices"

	"tfls/analysis/syntax"
	"tfls/schema/rule"
)

// Rules are a provider's rules for one block, in each release that may be the module's.
// Only what all those releases refuse is wrong. Nil refuses nothing.
//
// They are not part of Body, because blocks with one schema share a Body and may differ in their rules.
type Rules []*rule.Block

// In returns the rules of a body, given those that the block around it passes down.
func (r Rules) In(contents *Body) Rules {
	if source := contents.Source; source != nil && len(source.Path) == 0 {
		return source.Choice.Rules(source.Kind, source.Type)
	}
	return r
}

// Within returns the rules that a body passes down to one of its blocks.
func (r Rules) Within(block *syntax.Block, outer *Body) Rules {
	switch {
	case block.Type.Name == "dynamic" && outer.Dynamic:
		return r.Nested(block.Label(0))
	case block.Type.Name == "content" && outer.Source == nil:
		return r
	}
	return r.Nested(block.Type.Name)
}

// Nested returns the rules within a nested block, or within an argument that holds objects.
func (r Rules) Nested(name string) Rules {
	return inAll(r, func(block *rule.Block) *rule.Block { return block.Nested(name) })
}

// Value returns the rule of an argument.
func (r Rules) Value(name string) ValueRule {
	return inAll(r, func(block *rule.Block) *rule.Value { return block.Value(name) })
}

// inAll picks a part of each release's rules, or returns nil if one lacks it.
func inAll[T any](rules Rules, pick func(*rule.Block) *T) (parts []*T) {
	for _, block := range rules {
		part := pick(block)
		if part == nil {
			return nil
		}
		parts = append(parts, part)
	}
	return parts
}

// Size returns the limit on the elements of an argument or the blocks of one type, as a rule for their number.
func (r Rules) Size(name string) ValueRule {
	return inAll(r, func(block *rule.Block) *rule.Value {
		if test, ok := block.Sizes[name]; ok {
			return &rule.Value{Tests: []rule.Test{test}}
		}
		return nil
	})
}

// Relations returns those that all the releases have.
func (r Rules) Relations() []rule.Relation {
	if len(r) == 0 {
		return nil
	}
	relations := r[0].Relations
	for _, other := range r[1:] {
		relations = slices.DeleteFunc(slices.Clone(relations), func(a rule.Relation) bool {
			return !slices.ContainsFunc(other.Relations, func(b rule.Relation) bool {
				return a.If == b.If && a.Exclusive == b.Exclusive && slices.Equal(a.Names, b.Names)
			})
		})
	}
	return relations
}

// ValueRule is the rule of one argument in each release, the newest last.
type ValueRule []*rule.Value

// Failed returns the tests that a value fails in the newest release, or nil if any release accepts it.
func (v ValueRule) Failed(value string) []rule.Test {
	return v.inAll(func(one *rule.Value) []rule.Test { return one.Failed(value) })
}

// FailedInPart is Failed for a value of which only pieces are known.
func (v ValueRule) FailedInPart(pieces []string) []rule.Test {
	return v.inAll(func(one *rule.Value) []rule.Test { return one.FailedInPart(pieces) })
}

func (v ValueRule) inAll(judge func(*rule.Value) []rule.Test) (failed []rule.Test) {
	for _, one := range v {
		failed = judge(one)
		if failed == nil {
			return nil
		}
	}
	return failed
}

// Choices lists the values that any of the releases names as allowed.
func (v ValueRule) Choices() (choices []string) {
	for _, one := range slices.Backward(v) {
		for _, choice := range one.Choices() {
			if !slices.Contains(choices, choice) {
				choices = append(choices, choice)
			}
		}
	}
	return choices
}
