package check

import (
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// template types a template by the interpolation rule, which types.Interpolate holds.
func (c *evaluator) template(expr *syntax.Template) *types.Type {
	if expr == nil {
		return types.StringValue("")
	}
	c.checkWrittenPath(expr)
	parts := make([]*types.Type, len(expr.Parts))
	for i, part := range expr.Parts {
		switch part := part.(type) {
		case *syntax.Text:
			parts[i] = types.StringValue(part.Value)
		case *syntax.TemplateIf:
			parts[i] = c.ifDirective(part)
		case *syntax.TemplateFor:
			parts[i] = c.forDirective(part)
		default:
			parts[i] = c.eval(part)
			if !expr.Lone {
				parts[i] = c.printable(part, parts[i])
			}
		}
	}
	return types.Interpolate(parts, expr.Lone)
}

// printable checks a part of a larger template. It keeps a number's type, which limits what it can print.
func (c *evaluator) printable(part syntax.Expr, value *types.Type) *types.Type {
	mark := len(c.unit.findings)
	text := c.present(part, value, types.AnyString, subject{noun: "a part of a string template"})
	if c.hasFindingsSince(mark) {
		c.unit.findings[mark].explain("Text or other parts around the interpolation make this template a string; " +
			"only a template that is exactly one interpolation keeps its type.")
	}
	if value.Kind().IsPrimitive() && !value.IsNull() && value.Marks()&types.Loose == 0 {
		return value
	}
	return text
}

func (c *evaluator) ifDirective(directive *syntax.TemplateIf) *types.Type {
	condition := c.require(directive.Condition, types.AnyBool, subject{noun: "a condition"})
	var then, otherwise, taken *types.Type
	c.branch(condition, true, func() { then = c.template(directive.Then) })
	c.branch(condition, false, func() { otherwise = c.template(directive.Else) })
	if value, known := condition.AsBool(); known && value {
		taken = then
	} else if known {
		taken = otherwise
	}
	text, _ := types.Choose(then, otherwise, taken)
	return text.Mark(condition.Marks() & carried)
}

func (c *evaluator) forDirective(directive *syntax.TemplateFor) *types.Type {
	collection := c.collection(directive.Collection)
	marks := collection.Marks()
	c.iterate(collection, maxForElements, func(entry types.Entry) {
		c.bind(directive.KeyVar, entry.Key)
		c.bind(directive.ValueVar, entry.Value)
		if text := c.template(directive.Body); !c.isSkipped(collection) {
			marks |= text.Marks()
		}
	})
	return someString.Mark(marks & carried)
}

// whyString explains a string that the writer may have taken for something else.
func whyString(value *types.Type) string {
	if value.IsTemplated() {
		return "Text around the interpolation makes this a string."
	}
	return ""
}
