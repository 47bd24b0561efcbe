package hover

import (
	"slices"

	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// The two halves of the interpolation rule.
const (
	loneRule  = "This template is exactly one interpolation, so it has that expression's own type."
	mixedRule = "This template is not exactly one interpolation, so it is a string."
)

func ruleOf(template *syntax.Template) string {
	if template.Lone {
		return loneRule
	}
	return mixedRule
}

func (q *query) expression(expr syntax.Expr) *Hover {
	span, title := expr.Range(), "value"
	switch expr := expr.(type) {
	case *syntax.Literal, *syntax.Bad:
		return nil
	case *syntax.Text, *syntax.Template, *syntax.TemplateIf, *syntax.TemplateFor:
		return q.template()
	case *syntax.Call:
		if expr.Name.Touches(q.offset) {
			return q.call(expr)
		}
		return nil
	case *syntax.Object, *syntax.Tuple:
		// The gaps between members are too easy to point at by accident.
		if q.offset > span.Start+1 && q.offset < span.End-1 {
			return nil
		}
	case *syntax.SplatItem:
		title = "element"
	case *syntax.Name, *syntax.GetAttr, *syntax.Index:
		title = q.title(expr, title)
	}
	value := q.facts.Types[expr]
	if value == nil || value.Kind() == types.Unknown && value.Reason() == types.Failed {
		return nil
	}
	hover := typed(title, value, q.isSecret())
	hover.Span = span
	return hover
}

func (q *query) call(call *syntax.Call) *Hover {
	function, value := q.facts.Calls[call], q.facts.Types[call]
	if value == nil || function == nil && value.Kind() == types.Unknown {
		return nil
	}
	hover := typed(call.Name.Name, value, q.isSecret())
	if function != nil {
		hover = typed(function.Signature()+"\nresult", value, q.isSecret())
		hover.Doc = function.Doc
	}
	hover.Span = call.Name.Span
	return hover
}

// enclosingTemplate returns the innermost string or heredoc around the cursor, or nil.
// The text of a template file is none: there the whole page would answer.
func (q *query) enclosingTemplate() *syntax.Template {
	for _, node := range slices.Backward(q.nodes) {
		if template, ok := node.(*syntax.Template); ok && q.facts.Types[template] != nil && template != q.file.Template {
			return template
		}
	}
	return nil
}

func (q *query) template() *Hover {
	template := q.enclosingTemplate()
	if template == nil {
		return nil
	}
	if _, plain := syntax.StringOf(template); plain {
		return nil
	}
	hover := typed("template", q.facts.Types[template], q.isSecret())
	hover.Span = template.Span
	hover.note(ruleOf(template))
	return hover
}

// noteEnclosingTemplate states the rule for a reference that is a whole interpolation.
func (q *query) noteEnclosingTemplate(hover *Hover) {
	for _, node := range slices.Backward(q.nodes) {
		switch node := node.(type) {
		case *syntax.Name, *syntax.GetAttr, *syntax.Index, *syntax.Splat, *syntax.Literal:
			continue
		case *syntax.Template:
			if node != q.file.Template && len(node.Parts) > 0 && q.facts.Types[node] != nil {
				hover.note(ruleOf(node))
			}
		}
		return
	}
}
