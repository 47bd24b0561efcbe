package check

import (
	"fmt"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/lang/identity"
	"tfls/analysis/syntax"
)

// This file checks the strings of a document: their form, their kind, and the names that a list holds.

func (c *bodyChecker) checkString(part documentPart) {
	text, known := part.value.AsString()
	switch shape := part.shape; {
	case !known:
		c.checkIdentifier(part)
	case text == "" || part.value.IsSecret() || strings.ContainsAny(text, `"<{%`):
		// An empty string often stands where its statement is left out, and the others are filled in later or hold several.
	case shape.Fault != nil:
		if fault := shape.Fault(text); fault != "" {
			c.reportIfReached(diag.APIRule, part.expr.Range(), "%s", fault)
		}
	case shape.Form != nil && !shape.Form.Matches(text):
		if !part.converted && strings.ToUpper(text) != text {
			c.reportForm(part)
		}
	case shape.Names != nil:
		c.checkName(part.expr, text, shape.Names)
	}
}

func (c *bodyChecker) reportForm(part documentPart) {
	c.reportIfReached(diag.InvalidDocument, part.expr.Range(), "a value of %q must be %s", part.key, part.shape.Form.Noun)
}

// checkIdentifier checks the kind of a string, or of the interpolation that starts it.
func (c *bodyChecker) checkIdentifier(part documentPart) {
	expr, value := part.expr, part.value
	wanted, what := part.shape.Takes, subject{"a value of", part.key}
	if template, ok := unwrap(expr).(*syntax.Template); ok && len(template.Parts) > 0 {
		c.checkDoubledARN(template)
		switch first := template.Parts[0].(type) {
		case *syntax.Text, *syntax.TemplateIf, *syntax.TemplateFor:
			return
		default:
			expr, value = first, c.peek(first)
		}
		if len(template.Parts) > 1 {
			wanted, what.noun = part.shape.StartsWith, "the start of"
		}
	}
	kind := identity.Kind(value.Identity())
	if kind != "" && part.shape.Members != nil && part.shape.Form != nil {
		// The only string that may stand for the object is a constant.
		c.reportForm(part)
		return
	}
	c.checkKind(identifier{expr: expr, kind: kind}, wanted, what)
}

// checkName reports a name that its list rules out, and whether it did.
func (c *bodyChecker) checkName(expr syntax.Expr, written string, names *cloud.Names) bool {
	if names.Has(written) {
		return false
	}
	span, meant := expr.Range(), c.meantName(written, names)
	switch {
	case meant != "":
		code := diag.MisspeltName
		if names.Closed {
			code = diag.InvalidDocument
		}
		source := c.file.Text[span.Start:span.End]
		if source == `"`+written+`"` {
			span, source = syntax.Span{Start: span.Start + 1, End: span.End - 1}, written
		}
		f := c.reportIfReached(code, span, "%q is no known %s; did you mean %q?", written, names.Noun, meant)
		if source == written {
			edit := syntax.Edit{Location: f.Location, Text: meant}
			f.Fixes = append(f.Fixes, diag.Fix{Title: fmt.Sprintf("Change to %q", meant), Edits: []syntax.Edit{edit}})
		}
	case names.Closed:
		// Only a name that is near a public one is quoted, since this may be the content of a file.
		const mostListed = 10
		f := c.reportIfReached(diag.InvalidDocument, span, "this is no %s", names.Noun)
		if all := names.All(); len(all) <= mostListed {
			f.explain("Use one of " + strings.Join(all, ", ") + ".")
		}
	}
	return meant != "" || names.Closed
}
