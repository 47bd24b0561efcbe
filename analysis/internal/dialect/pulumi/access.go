package pulumi

import (
	"cmp"
	"fmt"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// reading is one access within a reference.
type reading struct {
	node  *node
	piece piece
	at    int
	lone  bool // Pulumi's checker sees only references that stand alone
}

func (r reading) step() step { return r.piece.steps[r.at] }

func (r reading) span() syntax.Span { return r.node.Place(r.step().from, r.step().to) }

// receiver is the text of what is read from.
func (r reading) receiver() string {
	return r.node.Text[r.piece.from+len("${") : r.piece.steps[r.at-1].end()]
}

// access types one step. Every choice of a union must allow it, where Pulumi checks.
func (c *checker) access(r reading, receiver *types.Type) *types.Type {
	actual := c.actual(receiver)
	if !r.lone {
		receiver = actual
	}
	choices := c.choices(receiver)
	var results []*types.Type
	var refusing, unseen *types.Type // Pulumi's checker sees neither a list's length nor a loose type
	for _, choice := range choices {
		if result := c.read(r, choice); result != nil {
			results = append(results, result)
		} else if r.step().isIndex && choice.Kind().IsSequence() || choice.Marks()&types.Loose != 0 {
			unseen = choice
		} else if refusing == nil {
			refusing = choice
		}
	}
	if c.formOf(actual) != c.formOf(receiver) {
		return c.accessKnown(r, actual, refusing, results)
	}
	if len(results) == 0 || refusing != nil && r.lone {
		c.reportAccess(r, cmp.Or(refusing, unseen))
		return failed()
	}
	result := results[0]
	if len(results) > 1 {
		result = c.union(results...)
	}
	c.noteAccess(r, c.unfold(choices[0]), result)
	return result
}

// accessKnown types a step into an element of a mixed list, given what its choices refused and gave.
func (c *checker) accessKnown(r reading, actual, refusing *types.Type, results []*types.Type) *types.Type {
	result := c.access(r, actual)
	switch {
	case isUnknown(result):
		return result
	case refusing != nil:
		c.reportAccess(r, refusing).Detail = mixedList
		return failed()
	}
	return c.knownAs(c.union(results...), result)
}

// read returns nil if the value has no such part.
func (c *checker) read(r reading, receiver *types.Type) *types.Type {
	t, s := c.unfold(receiver), r.step()
	switch form := c.formOf(t); {
	case isUnknown(t):
		return t
	case t.IsNull() || form == assetForm || form == archiveForm:
		return types.Any
	case s.isIndex && t.Kind().IsSequence():
		items, listed := t.Items()
		if s.index < 0 || listed && s.index >= len(items) {
			return nil
		}
		return c.pick(t, s.index)
	case s.isIndex || !t.Kind().IsMapping():
		return nil
	}
	if field := t.Field(s.name); field != nil {
		return field.Type.Mark(t.Marks())
	}
	if rest := t.Rest(); rest != nil {
		return rest.Mark(t.Marks())
	}
	return nil
}

func (c *checker) noteAccess(r reading, receiver, result *types.Type) {
	field := receiver.Field(r.step().name)
	noted := c.note(r.span(), r.node.Text[r.piece.from+len("${"):r.step().end()], result, "")
	if field == nil {
		return
	}
	if field.Site.Owner != nil {
		noted.origin = &syntax.Location{Path: field.Site.Owner.Path, Span: field.Site.Span}
	}
	if field.About != nil {
		noted.doc = field.About.Description
	}
	c.checkDeprecated(r.span(), field)
	if r.lone && r.step().bracketed && receiver.Rest() == nil && receiver.Marks()&types.Loose == 0 {
		problem := c.report(diag.InvalidIndex, r.span(), "%s is not a map, so its properties are read with a dot", r.receiver())
		soften(problem, "Pulumi's checker refuses this subscript in a reference that stands alone.")
	}
}

func (c *checker) checkDeprecated(span syntax.Span, field *types.Field) {
	if field.About != nil && field.About.Deprecated {
		c.report(diag.Deprecated, span, "the property %q is deprecated", field.Name).Detail = c.deprecations[field.About]
	}
}

func (c *checker) reportAccess(r reading, receiver *types.Type) *diag.Diagnostic {
	t, s := c.unfold(receiver), r.step()
	subject := fmt.Sprintf("%s, which is %s,", r.receiver(), describe(receiver))
	var problem *diag.Diagnostic
	switch length, _ := t.Length(); {
	case s.isIndex && t.Kind().IsSequence() && s.index < 0:
		problem = c.report(diag.InvalidIndex, r.span(), "an index cannot be negative")
	case s.isIndex && t.Kind().IsSequence():
		problem = c.report(diag.InvalidIndex, r.span(), "%s has no element %d: its length is %d", r.receiver(), s.index, length)
	case s.isIndex:
		problem = c.report(diag.InvalidIndex, r.span(), "%s has no numbered elements", subject)
	default:
		problem = c.report(diag.UnknownAttribute, r.span(), "%s has no property %q", subject, s.name)
		if t.Kind().IsSequence() {
			problem.Detail = "Pick an element first, as in [0]."
		}
		if !c.suggest(problem, r.span(), s.name, t.FieldNames()) && len(t.FieldNames()) > 0 {
			addDetail(problem, "It has "+shortList(t.FieldNames(), ", ")+".")
		}
		if t.Kind().IsMapping() && !r.lone {
			soften(problem, "Within other text Pulumi does not check this, and prints <nil>.")
		} else if t.Kind().IsMapping() && t.Marks()&types.Loose != 0 {
			soften(problem, "Pulumi does not check this, and gives null.")
		}
	}
	if d := c.definitions[receiver.Label()]; d != nil {
		d.from.qualify(problem)
	} else if t.Marks()&types.Inexact != 0 {
		soften(problem, inexactValue)
	}
	return problem
}

const inexactValue = "The value's type comes from the schema of another version."
