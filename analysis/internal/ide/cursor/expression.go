package cursor

import (
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// inExpression classifies a cursor in the value of an argument, or in a template file.
func (p *probe) inExpression(expr syntax.Expr) Cursor {
	// A bare word has an empty value, which touches the placeholder no more than a gap does.
	if !expr.Range().Covers(p.mark) {
		return Cursor{}
	}
	if c, ok := p.inDocument(); ok {
		return c
	}
	arg := p.argument()
	if p.isType(arg) {
		return p.inType(expr)
	}
	if object, ok := p.Above(1).(*syntax.Object); ok && arg.Use != lang.ProviderMap && isKeyOf(object, expr) {
		if arg == lang.StackProviders {
			arg = &lang.Arg{Use: lang.ProviderMap} // its keys are those of a module call's providers
		} else if literal, ok := expr.(*syntax.Literal); ok {
			return p.objectKey(object, literal, arg)
		}
	}
	if c, isStatic := p.inStatic(expr, arg); isStatic {
		return c
	}
	switch expr := expr.(type) {
	case *syntax.Literal:
		if around := p.around(); arg.Use == lang.Requirement && len(around) > 1 && around[0] == "source" {
			return Cursor{Place: Text, Word: p.content(expr), Offers: providerSources(around[1])}
		}
		return p.inString(expr)
	case *syntax.Name:
		return p.withKinds(p.root(expr, arg), true)
	case *syntax.GetAttr:
		return p.withKinds(p.afterDot(expr, arg), false)
	case *syntax.Call:
		return Cursor{Place: Value, Word: expr.Name.Span, Offers: p.functions(), Expected: p.expected()}
	}
	return Cursor{}
}

func isKeyOf(object *syntax.Object, expr syntax.Expr) bool {
	return slices.ContainsFunc(object.Items, func(item syntax.Item) bool { return item.Key == expr })
}

func isName(text string) bool { return text != "" && lexical.NameEnd(text, 0) == len(text) }

// content returns the span of a string or key without its quotes, of which the last may be missing.
func (p *probe) content(literal *syntax.Literal) syntax.Span {
	span := literal.Span
	if text := p.textOf(literal); strings.HasPrefix(text, `"`) {
		span.Start++
		if span.End > p.mark.End && strings.HasSuffix(text, `"`) {
			span.End--
		}
	}
	return span
}

// inString classifies a cursor in a string that has no interpolation.
func (p *probe) inString(literal *syntax.Literal) Cursor {
	var keyed syntax.Expr
	switch parent := p.Above(1).(type) {
	case *syntax.Attribute:
		if block := innermost[*syntax.Block](p); parent.Name.Name == "source" && block != nil && p.hasModuleSource(block) {
			return p.modulePath(p.content(literal))
		}
	case *syntax.Index:
		if parent.Key == literal {
			keyed = parent.Source
		}
	case *syntax.Call:
		if parent.Name.Name == "lookup" && len(parent.Args) > 1 && parent.Args[1] == literal {
			keyed = parent.Args[0]
		}
	}
	if keyed == nil {
		if offers := p.allowedValues(true); offers != nil {
			return Cursor{Place: Text, Word: p.content(literal), Offers: offers}
		}
		return Cursor{}
	}
	return Cursor{Place: Text, Word: p.content(literal), Offers: fieldsOf(p.typeOf(keyed), Attribute)}
}

var requirementEntry = types.ObjectOf(
	types.Field{Name: "source", Type: types.AnyString, About: &types.About{Description: "The provider's address, such as hashicorp/aws."}},
	types.Field{Name: "version", Type: types.AnyString, Optional: true, About: &types.About{Description: "The versions to accept."}},
	types.Field{
		Name:     "configuration_aliases",
		Type:     types.ListOf(types.Any),
		Optional: true,
		About:    &types.About{Description: "The configurations that a caller must pass in."},
	},
)

// objectKey lists the attributes that an object literal still lacks.
func (p *probe) objectKey(object *syntax.Object, key *syntax.Literal, arg *lang.Arg) Cursor {
	want := p.Facts.Expected[object]
	if _, direct := p.Above(2).(*syntax.Attribute); direct && arg.Use == lang.Requirement {
		want = requirementEntry
	}
	c := Cursor{Place: ObjectKey, Word: p.content(key)}
	if call, ok := p.Above(2).(*syntax.Call); ok && call.Name.Name == "templatefile" && p.Facts.Files[call] != "" {
		c.Offers = p.freeNames(p.snapshot.Parse(p.Facts.Files[call]).File, Argument)
	} else if want != nil {
		fields, _ := want.Fields()
		isMock := p.isMockValue()
		for _, field := range fields {
			if about := field.About; isMock || about == nil || !about.Computed || about.Optional || about.Required {
				offer := fieldOffer(field, field.Type, Argument)
				offer.Required, offer.Near = !field.Optional && !isMock, isMock && field.About != nil && field.About.Computed
				c.Offers = append(c.Offers, offer)
			}
		}
	}
	written := map[string]bool{}
	for _, item := range object.Items {
		name, _ := syntax.StringOf(item.Key)
		written[name] = true
	}
	c.Offers = slices.DeleteFunc(c.Offers, func(offer Offer) bool { return written[offer.Name] })
	return c
}

// isMockValue reports whether the cursor is in what a test makes up for a resource, which is above all its computed attributes.
func (p *probe) isMockValue() bool {
	block := innermost[*syntax.Block](p)
	return p.Role != source.Config && block != nil &&
		(strings.HasPrefix(block.Type.Name, "mock_") || strings.HasPrefix(block.Type.Name, "override_"))
}

// typeOf returns an expression's type, even where the checker had no cause to work it out.
func (p *probe) typeOf(expr syntax.Expr) *types.Type {
	if known := p.Facts.Types[expr]; known != nil {
		return known
	}
	if p.Template != nil {
		return types.Any
	}
	value, _ := p.Checker.Evaluate(p.File, expr, nil)
	return value
}

var (
	anyCollection = types.Join(types.ListOf(types.Any), types.MapOf(types.Any))
	anyInstances  = types.Join(types.SetOf(types.AnyString), types.MapOf(types.Any))
	// collectionFunctions take a collection first, although their signatures say any.
	collectionFunctions = []string{
		"length",
		"keys",
		"values",
		"element",
		"lookup",
		"contains",
		"flatten",
		"concat",
		"merge",
		"one",
		"toset",
		"tolist",
		"tomap",
		"slice",
		"index",
		"reverse",
		"coalescelist",
	}
)

// expected returns the constraint on the innermost expression, or nil.
func (p *probe) expected() *types.Type { return p.expectedAt(0) }

func (p *probe) expectedAt(steps int) *types.Type {
	expr, _ := p.Above(steps).(syntax.Expr)
	if want := p.Facts.Expected[expr]; want != nil {
		return want
	}
	switch parent := p.Above(steps + 1).(type) {
	case *syntax.Attribute:
		if block := innermost[*syntax.Block](p); parent.Name.Name == "for_each" && block != nil && block.Type.Name != "dynamic" {
			return anyInstances
		} else if parent.Name.Name == "for_each" {
			return anyCollection
		}
	case *syntax.Paren:
		return p.expectedAt(steps + 1)
	case *syntax.Conditional:
		return p.expectedAt(steps + 1)
	case *syntax.Template:
		if parent.Lone {
			return p.expectedAt(steps + 1)
		}
		return types.AnyString
	case *syntax.Splat:
		if whole := p.expectedAt(steps + 1); whole != nil && parent.Each == expr && whole.Kind().IsSequence() {
			return whole.Elem()
		}
	case *syntax.For:
		if parent.Collection == expr {
			return anyCollection
		}
	case *syntax.TemplateFor:
		return anyCollection
	case *syntax.Call:
		if len(parent.Args) > 0 && parent.Args[0] == expr && slices.Contains(collectionFunctions, parent.Name.Name) {
			return anyCollection
		}
	}
	return nil
}

// evaluated returns a cursor in an expression that is evaluated.
func (p *probe) evaluated(place Place, word syntax.Span) Cursor {
	counted, keyed := p.place.Lookup("count") != nil, p.place.Lookup("each") != nil
	return Cursor{Place: place, Word: word, Expected: p.expected(), Counted: counted, Keyed: keyed}
}
