package token

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/ide/outline"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// body classifies the content of a block, or with none, of the file.
func (c *classifier) body(body *syntax.Body, owner *syntax.Block) {
	for _, attribute := range body.Attributes {
		if c.isWanted(attribute.Span) {
			c.attribute(attribute, owner)
		}
	}
	for _, block := range body.Blocks {
		if owner == nil && c.skips(block) {
			continue
		}
		c.header(block, body, owner == nil)
		if c.isWanted(block.Span) {
			c.body(block.Body, block)
		}
	}
}

func (c *classifier) header(block *syntax.Block, parent *syntax.Body, isTop bool) {
	kind, first := structure, typeName
	def, _ := c.facts.Bodies[parent].Block(block.Type.Name)
	switch {
	case block.Type.Name == "dynamic":
		kind, first = keyword, structure
	case isTop && len(block.Labels) == 1 && block.Type.Name != "provider" && block.Type.Name != "mock_provider":
		kind, first = keyword, variable
	case isTop:
		kind = keyword
	}
	c.name(block.Type, kind, when(def != nil && def.Deprecated, deprecated))
	for i, label := range block.Labels {
		if i > 0 || first == variable {
			c.name(label, variable, declaration)
		} else {
			c.name(label, first, 0)
		}
	}
}

func (c *classifier) attribute(attribute *syntax.Attribute, owner *syntax.Block) {
	arg := c.facts.Args[attribute]
	if arg == nil {
		arg = lang.Unknown.Rest
	}
	switch {
	case owner != nil && owner.Type.Name == "locals":
		c.name(attribute.Name, variable, declaration)
	case arg.Use == lang.Repetition || arg.Use == lang.DependsOn:
		c.name(attribute.Name, keyword, 0)
	default:
		c.name(attribute.Name, property, when(arg.Deprecated != "", deprecated))
	}
	if kind, ok := bareWords[arg.Use]; ok {
		syntax.Walk(attribute.Value, func(node syntax.Node) bool {
			switch node.(type) {
			case *syntax.Name, *syntax.Call:
				c.name(outline.Names(node)[0], kind, when(arg.Use == lang.Iterator, declaration))
			}
			return true
		})
	}
	c.expr(attribute.Value)
}

// bareWords says what the words are in the arguments that hold no references.
var bareWords = map[lang.Use]Kind{
	lang.TypeExpr: typeName, lang.ProviderRef: typeName, lang.ProviderMap: typeName, lang.Requirement: typeName,
	lang.Keyword: enumMember, lang.Keywords: enumMember, lang.Iterator: parameter, lang.OwnPaths: property,
}

func (c *classifier) expr(expr syntax.Expr) {
	syntax.Walk(expr, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Literal:
			c.literal(node)
		case *syntax.Text:
			// A template file's text is in some other language.
			if c.file.Dialect == syntax.Native && c.file.Template == nil {
				c.add(node.Span, text, 0)
			}
		case *syntax.Name:
			c.root(node)
		case *syntax.GetAttr:
			c.step(node)
		case *syntax.Call:
			c.name(node.Name, function, when(c.facts.Calls[node] != nil && !strings.HasPrefix(node.Name.Name, "provider::"), builtIn))
		case *syntax.For, *syntax.TemplateFor:
			for _, name := range outline.Names(node) {
				c.name(name, parameter, declaration)
			}
		case *syntax.Object:
			for _, item := range node.Items {
				if key, ok := syntax.StringOf(item.Key); ok {
					c.name(syntax.Ident{Span: item.Key.Range(), Name: key}, property, 0)
				}
			}
		}
		return true
	})
}

func (c *classifier) literal(literal *syntax.Literal) {
	switch kind := literal.Value.Type(); {
	case c.file.Dialect != syntax.Native:
	case kind == cty.String:
		c.add(literal.Span, text, 0)
	case kind == cty.Number:
		c.add(literal.Span, number, 0)
	default:
		c.add(literal.Span, keyword, builtIn)
	}
}

// resolve says what an expression starts with. The checker has recorded the bindings around it.
func (c *classifier) resolve(expr syntax.Expr) (resolve.Reference, []syntax.Expr) {
	root, _ := resolve.Chain(expr, nil)
	name, _ := root.(*syntax.Name)
	scope := c.scope
	scope.Bindings = c.facts.Scopes[name]
	return scope.ResolveExpr(expr)
}

func (c *classifier) root(name *syntax.Name) {
	ident := syntax.Ident{Span: name.Span, Name: name.Name}
	switch r, _ := c.resolve(name); {
	case r.Binding != nil && !r.Binding.IsImplicit():
		c.name(ident, parameter, 0)
	case !c.scope.Template && c.scope.Language.Roots[name.Name] != nil:
		c.name(ident, namespace, builtIn)
	default:
		c.name(ident, variable, 0)
	}
}

func (c *classifier) step(step *syntax.GetAttr) {
	if r, _ := c.resolve(step); r.Last == step && r.Address.Kind != 0 {
		if r.Address.Kind.HasTwoLabels() {
			c.name(outline.Names(step.Source)[0], typeName, 0)
		}
		c.name(step.Name, variable, when(isDeprecatedVariable(r.Decl), deprecated))
		return
	}
	var modifiers Modifiers
	if holder := c.facts.Types[step.Source]; holder != nil {
		if field := holder.Field(step.Name.Name); field != nil && field.About != nil {
			modifiers = when(field.About.Deprecated, deprecated) | when(field.About.Computed && !field.About.Optional, readOnly)
		}
	}
	c.name(step.Name, property, modifiers)
}
