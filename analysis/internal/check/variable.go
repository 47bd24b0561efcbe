package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Variable is what a variable block declares.
type Variable struct {
	Constraint *types.Type
	Default    *types.Type // nil if the variable is required

	Description, Deprecated               string
	Sensitive, Ephemeral, Nullable, Const bool
}

var untypedVariable = &Variable{Constraint: types.Any, Default: unknown, Nullable: true}

// ReservedNames cannot name a variable, because a module block takes them for itself.
var ReservedNames = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider", "_"}

func (v *Variable) asInput() *lang.Arg {
	return &lang.Arg{
		Type: v.Constraint, Doc: v.Description, Deprecated: v.Deprecated, Required: v.Default == nil,
		Sensitive: v.Sensitive, Nullable: v.Nullable, TakesEphemeral: v.Ephemeral,
	}
}

// valueFor returns the variable's value when it is given one, or when it is left out (nil).
func (v *Variable) valueFor(given *types.Type) *types.Type {
	value := v.Default
	if given != nil {
		value, _ = types.Convert(given, v.Constraint)
	}
	switch {
	case value == nil, !v.Nullable && value.IsNull() && v.Default == nil:
		value = types.Instance(v.Constraint)
	case v.Nullable || value.IsNotNull() || v.Default == nil:
	case value.IsNull():
		value = v.Default
	default:
		value = types.Join(value.NotNull(), v.Default).Mark(value.Marks())
	}
	return v.marked(value)
}

func (v *Variable) marked(value *types.Type) *types.Type {
	if !v.Nullable {
		value = value.NotNull()
	}
	if v.Sensitive {
		value = value.Mark(types.Sensitive)
	}
	if v.Ephemeral {
		return value.Mark(types.Ephemeral)
	}
	// The caller is told if it passes an ephemeral value.
	return value.UnmarkDeep(types.Ephemeral)
}

// inputDigest tells apart what an instance gives a declaration, other than through those that it reads.
func (c *Checker) inputDigest(decl *module.Decl) uint64 {
	if c.Deferred && decl.Kind == module.Data || c.assumption != nil && c.assumption.holders[decl] {
		return 1
	}
	if decl.Kind != module.Variable || !c.isInstance() {
		return 0
	}
	if value := c.Values[decl.Name]; value != nil {
		return value.Hash()
	}
	if c.Partial {
		return 0
	}
	return 1
}

func (c *declChecker) variableHead() {
	if c.isInstance() {
		general := c.General.heads[c.decl.Index]
		c.unit.variable, c.unit.value = general.variable, general.value
		if given := c.Values[c.decl.Name]; given != nil || !c.Partial {
			c.unit.value = general.variable.valueFor(given)
		}
		return
	}
	v := &Variable{
		Constraint:  types.Any,
		Description: c.textArgument("description"),
		Deprecated:  c.textArgument("deprecated"),
		Sensitive:   c.flag("sensitive", false),
		Ephemeral:   c.flag("ephemeral", false),
		Nullable:    c.flag("nullable", true),
		Const:       c.flag("const", false),
	}
	if attribute := c.enter("type"); attribute != nil {
		v.Constraint = c.declaredType(attribute.Value)
	}
	if attribute := c.enter("default"); attribute != nil {
		c.secret = v.Sensitive || v.Ephemeral
		v.Default = c.constantValue(attribute.Value, v.Constraint, subject{"the default of", c.decl.Name})
		if v.Default.IsNull() && !v.Nullable {
			c.report(diag.NullValue, attribute.Value.Range(), "a variable that is not nullable cannot default to null")
			v.Default = types.Instance(v.Constraint)
		}
	} else if c.decl.Body.Partial {
		v.Default = types.Instance(v.Constraint)
	}
	c.unit.variable, c.unit.value = v, v.marked(types.Instance(v.Constraint))
	if c.Module.Legacy && v.Constraint == types.Any && v.Default != nil {
		c.unit.value = legacyKindOf(v.Default, c.unit.value)
	}
	if c.isEarly() && c.early.defaults {
		c.unit.value = v.valueFor(nil)
	}
	c.file = c.decl.File
	if slices.Contains(ReservedNames, c.decl.Name) && !c.isStack() {
		c.report(
			diag.InvalidLabel,
			c.decl.NameAt().Span,
			"a variable cannot be named %q, which has a meaning of its own in a module block",
			c.decl.Name,
		)
	}
}

// enter returns one of the current declaration's arguments, and makes its file the current one.
func (c *declChecker) enter(name string) *syntax.Attribute {
	attribute := c.decl.Body.Attribute(name)
	c.file = c.decl.FileOf(attribute, c.decl.File)
	return attribute
}

// flag reads a constant bool argument of the current declaration. The body checks it.
func (c *declChecker) flag(name string, fallback bool) bool {
	if attribute := c.decl.Body.Attribute(name); attribute != nil {
		converted, _ := types.Convert(c.peekConstant(attribute.Value), types.AnyBool)
		if value, ok := converted.AsBool(); ok {
			return value
		}
	}
	return fallback
}

func (c *declChecker) textArgument(name string) string {
	return module.StringArgument(c.decl.Body, name)
}

func (c *evaluator) peekConstant(expr syntax.Expr) *types.Type {
	outer := c.place
	c.scope.Constant = true
	value := c.peek(expr)
	c.place = outer
	return value
}

// rejections returns the faults that a variable's validations find in a value.
func (c *Checker) rejections(decl *module.Decl, value *types.Type) (faults []finding) {
	d := c.newDeclChecker(decl, &unit{}, nil)
	d.assumed, d.repeated = c.head(decl).variable.valueFor(value), true
	for _, block := range decl.Body.Blocks {
		if block.Type.Name == "validation" {
			d.file = decl.FileOf(block, decl.File)
			d.content(block.Body, lang.Assertion, block.Type.Span)
		}
	}
	for _, f := range d.unit.findings {
		if f.Code == diag.FailedCondition && f.isCertainAt(0) {
			faults = append(faults, f)
		}
	}
	return faults
}
