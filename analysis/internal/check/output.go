package check

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/types"
)

func (c *declChecker) outputHead() {
	want := types.Any
	if attribute := c.enter("type"); attribute != nil {
		want = c.declaredType(attribute.Value)
	}
	attribute := c.enter("value")
	if attribute == nil {
		c.unit.value = failed
		return
	}
	value := c.assign(attribute.Value, c.eval(attribute.Value), want, subject{"the output", c.decl.Name}, nil)
	sensitive, ephemeral := c.flag("sensitive", false), c.flag("ephemeral", false)
	isRoot := c.Module.Root && !c.isInstance() && !c.decl.Body.Partial
	switch marks := value.DeepMarks(); {
	case marks&types.Ephemeral != 0 && !ephemeral:
		c.reportIfReached(diag.ExposedSecret, attribute.Value.Range(),
			"the output %q holds an ephemeral value, but is not marked ephemeral", c.decl.Name)
	case marks&types.Sensitive != 0 && !sensitive && isRoot && c.Module.Has(sensitiveAttributes):
		f := c.reportIfReached(diag.ExposedSecret, attribute.Value.Range(),
			"the output %q holds a sensitive value, but is not marked sensitive", c.decl.Name).
			explain("A root module must say so with sensitive = true.")
		f.basedOnValue(marks, constraint)
		c.pointToOrigin(f, attribute.Value)
	}
	if ephemeral && isRoot {
		c.report(diag.ExposedSecret, c.enter("ephemeral").Span, "a root module's output cannot be ephemeral")
	}
	value = value.UnmarkDeep(types.Ephemeral)
	if ephemeral {
		value = value.Mark(types.Ephemeral)
	}
	if sensitive {
		value = value.Mark(types.Sensitive)
	}
	c.unit.value = value
}

// outputs returns the object that a caller reads.
func (c *Checker) outputs() *types.Type {
	fields := make([]types.Field, 0, c.Module.Outputs)
	for _, decl := range c.Module.Decls {
		if decl.Kind != module.Output || decl.Shadowed {
			continue
		}
		var field types.Field
		if _, ok := c.indexIn(c.Previous, decl); ok && c.Previous.Outputs.Field(decl.Name) != nil {
			field = *c.Previous.Outputs.Field(decl.Name)
		} else {
			field = outputField(decl)
		}
		field.Type = c.head(decl).value
		fields = append(fields, field)
	}
	if c.Module.Partial {
		return types.CollectionOf(types.Dict, failed).WithFields(fields, false)
	}
	return types.ObjectOf(fields...)
}

// outputField describes an output, all but its type.
func outputField(decl *module.Decl) types.Field {
	field := types.Field{Name: decl.Name}
	field.Site = types.Site{Owner: decl.Owner(), Span: decl.NameAt().Span.Shift(-decl.Span().Start)}
	field.About = &types.About{
		Description: module.StringArgument(decl.Body, "description"),
		Deprecated:  module.StringArgument(decl.Body, "deprecated") != "",
		Computed:    true,
	}
	return field
}
