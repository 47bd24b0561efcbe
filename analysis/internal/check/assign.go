package check

import (
	"strconv"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// subject names what a value is for, without building the words until a finding needs them.
type subject struct{ noun, name string }

func (s subject) String() string {
	if s.name == "" {
		return s.noun
	}
	return s.noun + " " + strconv.Quote(s.name)
}

// require types an expression that must convert to a constraint and must not be null.
func (c *evaluator) require(expr syntax.Expr, want *types.Type, what subject) *types.Type {
	return c.present(expr, c.eval(expr), want, what)
}

func (c *evaluator) present(expr syntax.Expr, value, want *types.Type, what subject) *types.Type {
	if value.IsNull() {
		c.pointToOrigin(c.reportIfInstantiated(diag.NullValue, expr.Range(), "%s cannot be null", what), expr)
		return types.Instance(want)
	}
	if !value.IsNotNull() {
		c.risks++
	}
	return c.convert(expr, value, want, what, nil)
}

// convert converts an expression's value to a constraint, which may be based on a provider's schema.
func (c *evaluator) convert(expr syntax.Expr, value, want *types.Type, what subject, source *lang.Source) *types.Type {
	c.expect(expr, want)
	if want.Kind() == types.Number {
		c.checkOctal(expr)
	}
	converted, fault := types.Convert(value, want)
	if fault != nil {
		c.mismatch(expr, fault, diag.TypeMismatch, what, source)
		return converted
	}
	if value.Shape() == want.Shape() || want.Kind() == types.Unknown {
		return converted
	}
	if !converted.IsConstant() {
		c.risks++
	}
	if c.Strict && !c.isInstance() {
		if doubt := types.Doubt(value, want); doubt != nil && doubt.Have.Kind() == types.String {
			c.mismatch(expr, doubt, diag.ImplicitConversion, what, source).explain("It converts only if its content is right.")
		}
	}
	return converted
}

func (c *evaluator) mismatch(expr syntax.Expr, fault *types.Fault, code *diag.Code, what subject, source *lang.Source) *finding {
	culprit := narrow(expr, fault.Path)
	if source != nil && fault.Have != nil && fault.Have.Kind().IsMapping() && c.file.Dialect == syntax.JSON {
		// In JSON this looks like a block that lacks arguments, which Terraform places on the argument.
		culprit = expr
	}
	where := ""
	if len(fault.Path) > 0 {
		where = " at " + fault.Where()
	}
	f := c.reportFault(fault, code, culprit.Range(), "%s%s: %s", what, where, fault.Message)
	if f.withdrawn {
		return f
	}
	var marks types.Marks
	ofKind := false
	if have := fault.Have; have != nil {
		marks = have.Marks()
		ofKind = fault.Want != nil && have.Kind().IsPrimitive() != fault.Want.Kind().IsPrimitive()
		f.explain(whyString(have))
		if template, ok := culprit.(*syntax.Template); ok && template.Lone {
			f.explain("A template that is exactly one interpolation has that expression's type, here " + have.Brief() + ".")
		}
	}
	f.basedOn(source, claimOfType(ofKind)).basedOnValue(marks, claimOfType(ofKind))
	c.pointToOrigin(f, culprit)
	return f
}

// narrow follows a path into tuple and object literals as far as they go.
func narrow(expr syntax.Expr, path []types.Step) syntax.Expr {
	for _, step := range path {
		var next syntax.Expr
		switch literal := unwrap(expr).(type) {
		case *syntax.Tuple:
			if step.Name == "" && step.Index >= 0 && step.Index < len(literal.Elements) {
				next = literal.Elements[step.Index]
			}
		case *syntax.Object:
			for _, item := range literal.Items {
				if key, ok := syntax.StringOf(item.Key); ok && key == step.Name {
					next = item.Value
				}
			}
		}
		if next == nil {
			break
		}
		expr = next
	}
	return expr
}

// assign converts the value of an argument, and warns of the keys that this drops.
func (c *evaluator) assign(expr syntax.Expr, value, want *types.Type, what subject, source *lang.Source) *types.Type {
	mark := len(c.unit.findings)
	converted := c.convert(expr, value, want, what, source)
	if !c.hasFindingsSince(mark) && !c.isInstance() && !want.Kind().IsPrimitive() && source.ListsKeys() {
		c.droppedLiteralKeys(expr, want)
		if !c.hasFindingsSince(mark) {
			c.droppedSlips(expr, value, want, 0)
		}
	}
	return converted
}

// droppedLiteralKeys warns of keys that are written for an object type that lacks them.
func (c *evaluator) droppedLiteralKeys(expr syntax.Expr, want *types.Type) {
	if want == nil || want.Kind() == types.Unknown || want.Kind().IsPrimitive() {
		return
	}
	switch expr := unwrap(expr).(type) {
	case *syntax.Conditional:
		c.droppedLiteralKeys(expr.Then, want)
		c.droppedLiteralKeys(expr.Else, want)
	case *syntax.For:
		if !expr.Group {
			c.droppedLiteralKeys(expr.Value, memberConstraint(want, ""))
		}
	case *syntax.Call:
		for _, arg := range expr.Args {
			if keepsShape[expr.Name.Name] && !expr.Expand {
				c.droppedLiteralKeys(arg, want)
			}
		}
	case *syntax.Tuple:
		for i, element := range expr.Elements {
			c.droppedLiteralKeys(element, elementConstraint(want, i))
		}
	case *syntax.Object:
		for _, item := range expr.Items {
			key, literal := syntax.StringOf(item.Key)
			if literal && want.Kind() == types.Object && want.Field(key) == nil && key != "//" && !isBad(item.Value) {
				c.report(diag.DroppedKey, item.Key.Range(), "the key %q is dropped, because the object type lacks it", key).
					Suggest(resolve.Unquoted(item.Key, key), want.FieldNames())
			}
			c.droppedLiteralKeys(item.Value, memberConstraint(want, key))
		}
	}
}

func isBad(expr syntax.Expr) bool { return astutil.Is[*syntax.Bad](expr) }

// droppedSlips warns of a dropped key in a value built elsewhere. Passing a wider
// object on purpose is common, so only a key that is near an unset attribute counts.
func (c *evaluator) droppedSlips(expr syntax.Expr, value, want *types.Type, depth int) {
	const deepest = 6
	if value == nil || want == nil || value.Shape() == want.Shape() || value.Label() != nil || value.IsSecret() || depth > deepest {
		return
	}
	if kind := want.Kind(); kind == types.List || kind == types.Set || kind == types.Map {
		if !want.Elem().Kind().IsPrimitive() {
			c.droppedSlips(expr, value.Elem(), want.Elem(), depth+1)
		}
		return
	}
	if want.Kind() != types.Object {
		return
	}
	fields, _ := value.Fields()
	for _, field := range fields {
		if wanted := want.Field(field.Name); wanted != nil {
			c.droppedSlips(expr, field.Type, wanted.Type, depth+1)
		} else if near := diag.Nearest(field.Name, want.FieldNames()); near != "" && value.Field(near) == nil {
			c.pointToOrigin(c.report(diag.DroppedKey, expr.Range(),
				"the key %q is dropped, because the object type lacks it; did you mean %q?", field.Name, near), expr)
		}
	}
}
