package check

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// TypeKeywords are the types that take no argument.
var TypeKeywords = map[string]*types.Type{"string": types.AnyString, "number": types.AnyNumber, "bool": types.AnyBool, "any": types.Any}

var collectionKinds = map[string]types.Kind{"list": types.List, "set": types.Set, "map": types.Map}

var (
	requiredAttribute = &types.About{Required: true}
	optionalAttribute = &types.About{Optional: true}
)

// declaredType reads the type argument of a variable or output, where a bare list or map holds anything.
func (c *evaluator) declaredType(expr syntax.Expr) *types.Type {
	if name, ok := expr.(*syntax.Name); ok && (name.Name == "list" || name.Name == "map") && !c.isStack() {
		return c.record(expr, types.CollectionOf(collectionKinds[name.Name], types.Any))
	}
	return c.constraint(expr)
}

func (c *evaluator) constraint(expr syntax.Expr) *types.Type {
	return c.record(expr, c.readConstraint(expr))
}

func (c *evaluator) readConstraint(expr syntax.Expr) *types.Type {
	if special := c.stackConstraint(expr); special != nil {
		return special
	}
	switch expr := expr.(type) {
	case *syntax.Bad:
		return failed
	case *syntax.Paren:
		return c.constraint(expr.Inner)
	case *syntax.Name:
		if keyword := TypeKeywords[expr.Name]; keyword != nil {
			return keyword
		}
		if _, ok := collectionKinds[expr.Name]; ok || expr.Name == "object" || expr.Name == "tuple" {
			c.report(diag.InvalidType, expr.Span, "the type %s needs an argument that describes its elements", expr.Name)
		} else if !c.Module.Newer {
			c.report(diag.InvalidType, expr.Span, "there is no type %q", expr.Name).
				Suggest(syntax.Ident{Span: expr.Span, Name: expr.Name}, []string{"string", "number", "bool", "any"})
		}
		return failed
	case *syntax.Call:
		return c.constructor(expr)
	}
	if text, quoted := syntax.StringOf(expr); quoted {
		c.report(diag.InvalidType, expr.Range(), "a type is written without quotes, not as %q", text)
	} else if !c.Module.Newer {
		c.report(diag.InvalidType, expr.Range(), "expected a type, such as string or list(number)")
	}
	return failed
}

func (c *evaluator) constructor(call *syntax.Call) *types.Type {
	name := call.Name.Name
	kind, isCollection := collectionKinds[name]
	switch {
	case name == "optional":
		c.report(diag.InvalidType, call.Name.Span, "optional is only for the attributes of an object type")
	case !isCollection && name != "object" && name != "tuple":
		if !c.Module.Newer {
			c.report(diag.InvalidType, call.Name.Span, "there is no type %s(...)", name).
				Suggest(call.Name, []string{"list", "set", "map", "object", "tuple"})
		}
	case len(call.Args) != 1:
		c.report(diag.InvalidType, call.Span, "the type %s takes exactly one argument", name)
	case isCollection:
		return types.CollectionOf(kind, c.constraint(call.Args[0]))
	case isBad(call.Args[0]):
	case name == "tuple":
		return c.tupleConstraint(call.Args[0])
	default:
		return c.objectConstraint(call.Args[0])
	}
	return failed
}

func (c *evaluator) tupleConstraint(arg syntax.Expr) *types.Type {
	list, ok := arg.(*syntax.Tuple)
	if !ok {
		c.report(diag.InvalidType, arg.Range(), "the type tuple takes a list of types, as in tuple([string, number])")
		return failed
	}
	items := make([]*types.Type, len(list.Elements))
	for i, element := range list.Elements {
		items[i] = c.constraint(element)
	}
	return types.TupleOf(items...).Nullable()
}

func (c *evaluator) objectConstraint(arg syntax.Expr) *types.Type {
	object, ok := arg.(*syntax.Object)
	if !ok {
		c.report(diag.InvalidType, arg.Range(), "the type object takes its attributes' types, as in object({ name = string })")
		return failed
	}
	fields := make([]types.Field, 0, len(object.Items))
	for _, item := range object.Items {
		name, ok := syntax.StringOf(item.Key)
		if !ok {
			if !isBad(item.Key) {
				c.report(diag.InvalidType, item.Key.Range(), "an attribute's name in an object type is a bare word")
			}
			return failed
		}
		fields = append(fields, c.attributeConstraint(types.Field{Name: name, Site: c.siteOf(item.Key.Range())}, item.Value))
	}
	declared := types.ObjectOf(fields...)
	if distinct, _ := declared.Fields(); len(distinct) < len(object.Items) {
		c.checkRepeatedAttributes(object)
	}
	return c.record(arg, declared.Nullable())
}

func (c *evaluator) checkRepeatedAttributes(object *syntax.Object) {
	first := map[string]syntax.Span{}
	for _, item := range object.Items {
		name, _ := syntax.StringOf(item.Key)
		if earlier, repeated := first[name]; repeated {
			c.reportIfRefused(uniqueTypeAttributes, diag.InvalidType, item.Key.Range(),
				"the object type names the attribute %q twice", name).
				relate(syntax.Location{Path: c.file.Path, Span: earlier}, "first named here")
		} else {
			first[name] = item.Key.Range()
		}
	}
}

func (c *evaluator) attributeConstraint(field types.Field, expr syntax.Expr) types.Field {
	call, ok := expr.(*syntax.Call)
	if !ok || call.Name.Name != "optional" {
		field.Type, field.About, field.Optional = c.constraint(expr), requiredAttribute, isBad(expr)
		return field
	}
	field.Type, field.About, field.Optional = failed, optionalAttribute, true
	if len(call.Args) < 1 || len(call.Args) > 2 {
		c.report(diag.InvalidType, call.Span, "optional takes a type and, if wanted, a default")
		return field
	}
	c.requireFeature(optionalAttributes, diag.InvalidType, call.Name.Span, "an optional attribute")
	field.Type = c.record(expr, c.constraint(call.Args[0]))
	if len(call.Args) == 2 {
		if c.Module.Has(optionalAttributes) {
			c.requireFeature(optionalDefaults, diag.InvalidType, call.Args[1].Range(), "a default for an optional attribute")
		}
		field.Default = c.constantValue(call.Args[1], field.Type, subject{"the default of", field.Name})
	}
	return field
}

// constantValue types an expression that may hold no reference or call.
func (c *evaluator) constantValue(expr syntax.Expr, want *types.Type, what subject) *types.Type {
	outer := c.place
	c.place = place{scope: resolve.Scope{Module: c.Module, Language: c.scope.Language, Constant: true}, repeated: true}
	value := c.eval(expr)
	if outer.secret {
		value = value.Mark(types.Private)
	}
	value = c.assign(expr, value, want, what, nil)
	c.place = outer
	return value
}
