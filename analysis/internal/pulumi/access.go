package pulumi

import (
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
	choices := c.choices(receiver)
	var results []*types.Type
	var refusing *types.Type
	for _, choice := range choices {
		if result := c.read(r, choice); result != nil {
			results = append(results, result)
		} else if refusing == nil {
			refusing = choice
		}
	}
	if refusing != nil && (len(results) == 0 || r.lone && receiver.Marks()&types.Loose == 0) {
		c.reportAccess(r, refusing)
		return failed()
	}
	result := c.union(results...)
	c.noteAccess(r, c.unfold(choices[0]), result)
	return result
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
		switch {
		case s.index < 0 || listed && s.index >= len(items):
			return nil
		case listed:
			return items[s.index].Mark(t.Marks())
		}
		return c.element(t)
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
}

func (c *checker) checkDeprecated(span syntax.Span, field *types.Field) {
	if field.About != nil && field.About.Deprecated {
		c.report(diag.Deprecated, span, "The property %q is deprecated", field.Name).Detail = c.deprecations[field.About]
	}
}

func (c *checker) reportAccess(r reading, receiver *types.Type) {
	t, s := c.unfold(receiver), r.step()
	subject := fmt.Sprintf("%s, which is %s,", r.receiver(), describe(receiver))
	var problem *diag.Diagnostic
	switch length, _ := t.Length(); {
	case s.isIndex && t.Kind().IsSequence() && s.index < 0:
		problem = c.report(diag.InvalidIndex, r.span(), "An index cannot be negative")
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
}

const inexactValue = "The value's type comes from the schema of another version."
