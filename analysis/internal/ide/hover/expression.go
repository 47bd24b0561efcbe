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

func (q *describer) expression(expr syntax.Expr) *Hover {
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
	value := q.Facts.Types[expr]
	if value == nil || value.Kind() == types.Unknown && value.Reason() == types.Failed {
		return nil
	}
	hover := typed(title, value, q.isSecret())
	hover.Span = span
	return hover
}

func (q *describer) call(call *syntax.Call) *Hover {
	function, value := q.Facts.Calls[call], q.Facts.Types[call]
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
func (q *describer) enclosingTemplate() *syntax.Template {
	for _, node := range slices.Backward(q.Nodes) {
		if template, ok := node.(*syntax.Template); ok && q.Facts.Types[template] != nil && template != q.Template {
			return template
		}
	}
	return nil
}

func (q *describer) template() *Hover {
	template := q.enclosingTemplate()
	if template == nil {
		return nil
	}
	if _, plain := syntax.StringOf(template); plain {
		return nil
	}
	hover := typed("template", q.Facts.Types[template], q.isSecret())
	hover.Span = template.Span
	hover.note(ruleOf(template))
	return hover
}

// noteEnclosingTemplate states the rule for a reference that is a whole interpolation.
func (q *describer) noteEnclosingTemplate(hover *Hover) {
	for _, node := range slices.Backward(q.Nodes) {
		switch node := node.(type) {
		case *syntax.Name, *syntax.GetAttr, *syntax.Index, *syntax.Splat, *syntax.Literal:
			continue
		case *syntax.Template:
			if node != q.Template && len(node.Parts) > 0 && q.Facts.Types[node] != nil {
				hover.note(ruleOf(node))
			}
		}
		return
	}
}
