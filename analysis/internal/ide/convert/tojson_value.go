package convert

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyconvert "github.com/zclconf/go-cty/cty/convert"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

func (c *toJSON) attribute(attribute *syntax.Attribute, in scope) any {
	name, value := attribute.Name, attribute.Value
	_, isTuple := value.(*syntax.Tuple)
	switch _, isBlock := in.Labels(name.Name); {
	case isBlock:
		c.refuse(name.Span, "%q is written as an argument, but JSON would read it as the block that it is known to be", name.Name)
	case in.use(name.Name) == lang.Setting && in.module.Flavor == lang.AnyFlavor && refers(value):
		c.note(value.Range(), "only OpenTofu evaluates %q here; Terraform will read the JSON string as plain text", name.Name)
		return c.template(value)
	case isTuple && in.isUnknown(name.Name) && !in.isSettings() && looksLikeBlocks(value):
		// An interpolation shows whoever reads the JSON without a schema that these are no blocks.
		return c.interpolation(value)
	}
	return c.value(value, in.Reading(name.Name))
}

func (c *toJSON) value(expr syntax.Expr, reading parse.Reading) any {
	switch expr := expr.(type) {
	case *syntax.Tuple:
		return each(expr.Elements, func(element syntax.Expr) any { return c.value(element, reading) })
	case *syntax.Object:
		if keys, ok := c.keys(expr, reading); ok {
			return c.object(expr, keys, reading)
		}
	}
	switch reading {
	case parse.AsTemplate:
		return c.scalar(expr)
	case parse.AsExpression:
		return c.bare(expr)
	}
	return c.constant(expr)
}

func (c *toJSON) template(expr syntax.Expr) any { return c.value(expr, parse.AsTemplate) }

// keys returns an object's keys, unless they may repeat, which native syntax allows and JSON does not.
func (c *toJSON) keys(expr *syntax.Object, reading parse.Reading) ([]string, bool) {
	keys, seen := make([]string, len(expr.Items)), map[string]bool{}
	for i, item := range expr.Items {
		key, ok := constantKey(item.Key)
		switch {
		case reading == parse.AsTemplate:
			key = escapeMarks(key)
		case reading == parse.AsExpression && !ok:
			key, ok = c.Text[item.Key.Range().Start:item.Key.Range().End], true
		}
		if !ok || seen[key] {
			return nil, false
		}
		keys[i], seen[key] = key, true
	}
	return keys, true
}

func constantKey(key syntax.Expr) (string, bool) {
	if literal, ok := key.(*syntax.Literal); ok {
		if text, err := ctyconvert.Convert(literal.Value, cty.String); err == nil && !text.IsNull() {
			return text.AsString(), true
		}
	}
	return syntax.StringOf(key)
}

func (c *toJSON) object(expr *syntax.Object, keys []string, reading parse.Reading) *object {
	out := &object{}
	for i, key := range keys {
		inner := reading
		if reading == parse.AsRequirement && key == "configuration_aliases" {
			inner = parse.AsExpression
		}
		out.set(key, c.value(expr.Items[i].Value, inner))
	}
	return out
}

// source returns an expression's text, which takes the comments inside it along.
func (c *toJSON) source(expr syntax.Expr) string {
	span := expr.Range()
	c.displaced = append(c.displaced, c.comments.before(span.Start)...)
	c.comments.before(span.End)
	return unindent(c.Text[span.Start:span.End])
}

func (c *toJSON) interpolation(expr syntax.Expr) string { return "${" + c.source(expr) + "}" }

func (c *toJSON) scalar(expr syntax.Expr) any {
	if text, ok := syntax.StringOf(expr); ok {
		return escapeMarks(text)
	}
	if number, ok := c.number(expr); ok {
		return number
	}
	switch expr := expr.(type) {
	case *syntax.Literal:
		return c.data(expr.Value, expr.Span)
	case *syntax.Template:
		return writeTemplate(expr, escapeMarks, c.source)
	}
	return c.interpolation(expr)
}

// number keeps the spelling of a number that JSON accepts as it is.
func (c *toJSON) number(expr syntax.Expr) (json.Number, bool) {
	text := c.Text[expr.Range().Start:expr.Range().End]
	return json.Number(text), text != "" && strings.IndexByte("-0123456789", text[0]) >= 0 && json.Valid([]byte(text))
}

func (c *toJSON) bare(expr syntax.Expr) any {
	if text, quoted := syntax.StringOf(expr); quoted {
		return text
	}
	if template, ok := expr.(*syntax.Template); ok && template.Lone {
		expr = template.Parts[0]
	}
	return c.source(expr)
}

// maxLoops bounds the work of evaluating a constant, which grows exponentially with its loops.
const maxLoops = 3

// constant evaluates an expression that stands where JSON takes only literal values.
func (c *toJSON) constant(expr syntax.Expr) any {
	if text, ok := syntax.StringOf(expr); ok {
		return text
	}
	if number, ok := c.number(expr); ok {
		return number
	}
	span, loops := expr.Range(), 0
	if literal, ok := expr.(*syntax.Literal); ok {
		return c.data(literal.Value, span)
	}
	syntax.Walk(expr, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.For, *syntax.TemplateFor:
			loops++
		}
		return true
	})
	if loops > maxLoops {
		c.refuse(span, "JSON takes only a literal value here, and one with more than %d loops is not evaluated", maxLoops)
		return nil
	}
	parsed, diagnostics := hclsyntax.ParseExpression([]byte(c.Text[span.Start:span.End]+"\n"), c.Path, hcl.InitialPos)
	var value cty.Value
	if !diagnostics.HasErrors() {
		value, diagnostics = parsed.Value(nil)
	}
	if diagnostics.HasErrors() {
		c.refuse(span, "JSON takes only a literal value here, and this is not a constant: %s", diagnostics[0].Detail)
		return nil
	}
	return c.data(value, span)
}

func (c *toJSON) data(value cty.Value, at syntax.Span) any {
	switch ty := value.Type(); {
	case value.IsNull():
		return nil
	case ty == cty.Bool:
		return value.True()
	case ty == cty.String:
		return value.AsString()
	case ty == cty.Number && value.AsBigFloat().IsInf():
		c.refuse(at, "this number is infinite, which JSON cannot hold")
		return nil
	case ty == cty.Number:
		return json.Number(value.AsBigFloat().Text('f', -1))
	case ty.IsObjectType() || ty.IsMapType():
		out := &object{}
		for key, element := range value.Elements() {
			out.set(key.AsString(), c.data(element, at))
		}
		return out
	}
	return each(value.AsValueSlice(), func(element cty.Value) any { return c.data(element, at) })
}

// refers reports whether an expression holds a name or a call.
func refers(expr syntax.Expr) (found bool) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.Name, *syntax.Call:
			found = true
		}
		return !found
	})
	return found
}
