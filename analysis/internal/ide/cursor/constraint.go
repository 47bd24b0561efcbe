package cursor

import (
	"slices"

	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
)

var typeNames = []Offer{
	{Name: "string", Kind: TypeName, Near: true, Doc: "Unicode text."},
	{Name: "number", Kind: TypeName, Near: true, Doc: "A whole or fractional number."},
	{Name: "bool", Kind: TypeName, Near: true, Doc: "True or false."},
	{Name: "any", Kind: TypeName, Doc: "Whatever type the value has."},
	{Name: "list", Kind: TypeName, Parameters: "()", Detail: "list(TYPE)", Doc: "Values of one type, in order."},
	{Name: "set", Kind: TypeName, Parameters: "()", Detail: "set(TYPE)", Doc: "Distinct values of one type, in no order."},
	{Name: "map", Kind: TypeName, Parameters: "()", Detail: "map(TYPE)", Doc: "Values of one type, each under a string key."},
	{
		Name:       "object",
		Kind:       TypeName,
		Parameters: "({})",
		Detail:     "object({ NAME = TYPE, ... })",
		Doc:        "Named attributes, each with its own type.",
	},
	{
		Name:       "tuple",
		Kind:       TypeName,
		Parameters: "([])",
		Detail:     "tuple([TYPE, ...])",
		Doc:        "A fixed number of values, each with its own type.",
	},
}

var optionalModifier = Offer{
	Name:       "optional",
	Kind:       TypeName,
	Parameters: "()",
	Detail:     "optional(TYPE, DEFAULT)",
	Doc:        "An attribute that may be left out, with a default if wanted.",
}

var providerConfigType = Offer{
	Name: "providerconfig", Kind: TypeName, Parameters: "()", Detail: "providerconfig(PROVIDER)", Doc: "A configuration of a provider.",
}

// isType reports whether the cursor is in a type constraint.
func (p *probe) isType(arg *lang.Arg) bool {
	return arg.Use == lang.TypeExpr || p.inSecondArgumentOf("convert")
}

func (p *probe) inSecondArgumentOf(function string) bool {
	return slices.ContainsFunc(p.Nodes, func(node syntax.Node) bool {
		call, ok := node.(*syntax.Call)
		return ok && call.Name.Name == function && len(call.Args) > 1 && call.Args[1].Range().Covers(p.mark)
	})
}

func (p *probe) inType(expr syntax.Expr) Cursor {
	object, inObject := p.Above(1).(*syntax.Object)
	isKey, isDefault := inObject && isKeyOf(object, expr), p.inSecondArgumentOf("optional")
	c := Cursor{Place: Bare, Offers: typeNames}
	if p.place.Language == lang.Stack {
		c.Offers = append(slices.DeleteFunc(slices.Clone(typeNames), func(offer Offer) bool { return offer.Name == "any" }), providerConfigType)
	}
	switch expr := expr.(type) {
	case *syntax.Name:
		c.Word = expr.Span
	case *syntax.Call:
		c.Word = expr.Name.Span
	case *syntax.Literal:
		if isKey && isDefault {
			return p.objectKey(object, expr, lang.Unknown.Rest)
		}
	}
	if isDefault {
		c.Offers, c.Expected = constants, p.expected()
	} else if inObject {
		c.Offers = append(slices.Clip(c.Offers), optionalModifier)
	}
	return c
}
