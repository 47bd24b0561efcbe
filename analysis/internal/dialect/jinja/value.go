package jinja

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/syntax"
)

// valueOf reads a default or a value in terraform.tfvars as Jinjaform does, with no regard
// to the variable's type. Its reader, pyhcl, knows only constants, and treats escapes its own way.
func valueOf(text string, expr syntax.Expr) python.Value {
	switch expr := expr.(type) {
	case *syntax.Literal:
		return literalValue(textAt(text, expr.Span), expr.Value)
	case *syntax.Unary:
		if number := valueOf(text, expr.Operand); expr.Op == "-" && (python.TypeName(number) == "int" || python.TypeName(number) == "float") {
			return python.Operate("*", number, int64(-1))
		}
	case *syntax.Tuple:
		list := &python.List{}
		for _, element := range expr.Elements {
			list.Items = append(list.Items, valueOf(text, element))
		}
		return list
	case *syntax.Object:
		dict := &python.Dict{}
		for _, item := range expr.Items {
			key := valueOf(text, item.Key)
			if python.IsData(key) {
				key = python.Str(key)
			}
			dict.Set(key, valueOf(text, item.Value))
		}
		return dict
	}
	return python.Unknown{}
}

func literalValue(source string, value cty.Value) python.Value {
	switch {
	case value.IsNull():
		return nil
	case value.Type() == cty.Bool:
		return value.True()
	case value.Type() == cty.String && !strings.Contains(source, `\`) && !strings.Contains(value.AsString(), "{"):
		return value.AsString()
	case value.Type() == cty.String && source == `"`+value.AsString()+`"`:
		return value.AsString()
	}
	if integer, err := strconv.ParseInt(source, 10, 64); err == nil {
		return integer
	}
	if float, err := strconv.ParseFloat(source, 64); err == nil && strings.ContainsAny(source, ".eE") {
		return float
	}
	return python.Unknown{}
}

// defaults returns the default of each variable that a file declares, or noDefault.
func defaults(text string, body *syntax.Body) map[string]python.Value {
	values := map[string]python.Value{}
	for _, block := range body.Blocks {
		if block.Type.Name != "variable" || len(block.Labels) != 1 {
			continue
		}
		var value python.Value = noDefault{}
		if attribute := block.Body.Attribute("default"); attribute != nil {
			value = valueOf(text, attribute.Value)
		} else if block.Body.Partial || block.Body.Block("default") != nil {
			value = python.Unknown{}
		}
		values[block.Label(0)] = value
	}
	return values
}

type noDefault struct{}
