package funcs

import "tfls/analysis/types"

const (
	secrets      = types.Sensitive | types.Ephemeral
	travelling   = secrets | types.AfterApply
	schemaDoubts = types.Inexact | types.Outdated
	doubts       = types.Loose | schemaDoubts
)

// flow says how the marks of a function's arguments reach its result.
type flow uint8

const (
	// deep moves marks from any part of any argument to the result as a whole.
	deep flow = iota
	// deepSecrets is deep for secrets. The rule decides what is known only after apply.
	deepSecrets
	// shallow moves the marks on each argument as a whole. Those on parts stay where they are.
	shallow
	// byRule leaves all marks to the rule.
	byRule
)

func (f flow) mark(result *types.Type, written []*types.Type, c call) *types.Type {
	if f == byRule {
		return result
	}
	var marks types.Marks
	for i, arg := range c.args {
		switch {
		case f == shallow:
			marks |= arg.Marks()
		case i < len(written):
			// Converting can drop a marked attribute, or forget that a collection is sparse.
			marks |= arg.DeepMarks() & written[i].DeepMarks()
		default:
			marks |= arg.DeepMarks()
		}
	}
	if f == shallow {
		return result.Mark(marks & travelling)
	}
	if f == deepSecrets {
		marks &= secrets
	}
	return result.UnmarkDeep(secrets).Mark(marks & travelling)
}

// conceal makes a result Private if it may hold a secret without having its mark.
func (c call) conceal(result *types.Type, folded bool) *types.Type {
	if result.IsSecret() || c.f.Name == "nonsensitive" || c.f.Name == "issensitive" {
		return result
	}
	for _, arg := range c.args {
		if arg.IsSecret() || arg.HoldsSecret() && (folded || c.f.flow == deep || c.f.flow == deepSecrets) {
			return result.Mark(types.Private)
		}
	}
	return result
}

// partOf gives a value that is made from a collection the doubts about that collection.
func partOf(whole, part *types.Type) *types.Type { return part.Mark(whole.Marks() & doubts) }

// factOf gives a number or bool that was worked out from a type the doubts about its schema.
func factOf(whole, fact *types.Type) *types.Type { return fact.Mark(whole.DeepMarks() & schemaDoubts) }

func isLoose(t *types.Type) bool { return t.Marks()&types.Loose != 0 }

func sensitive(c call) (*types.Type, *Fault) { return c.args[0].Mark(types.Sensitive), nil }

func nonsensitive(c call) (*types.Type, *Fault) {
	return c.args[0].Unmark(types.Sensitive | types.Private), nil
}

// isSensitive never answers false, since a value without the mark may still be sensitive.
func isSensitive(c call) (*types.Type, *Fault) {
	if c.args[0].Marks()&types.Sensitive != 0 {
		return factOf(c.args[0], types.BoolValue(true)), nil
	}
	return nil, nil
}

func ephemeralAsNull(c call) (*types.Type, *Fault) {
	value := c.args[0]
	if value.Marks()&types.Ephemeral != 0 {
		value = value.AsNull()
	} else {
		value = value.Widen()
	}
	return value.UnmarkDeep(types.Ephemeral | types.AfterApply), nil
}

// afterApply is the rule of the functions that give a new result each time, which a plan leaves unknown.
func afterApply(c call) (*types.Type, *Fault) { return c.f.result.Mark(types.AfterApply), nil }
