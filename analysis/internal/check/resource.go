package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/types"
	"tfls/schema"
)

func (c *declChecker) resourceHead() {
	c.unit.repeat = c.repetition()
	instance := types.UnknownBecause(types.NoSchema)
	if provided := c.Module.Provided(c.decl); provided != nil {
		instance = provided.Type
	}
	if c.decl.Kind == module.Ephemeral {
		instance = instance.Mark(types.Ephemeral)
	}
	if c.decl.Kind == module.Data && (c.Deferred || c.dependsOnResource()) {
		instance = readDuringApply(instance)
	}
	c.unit.value = c.unit.repeat.instances(instance)
	if c.decl.Kind == module.Resource && c.decl.Type == "terraform_data" && instance.Kind() == types.Object {
		c.unit.value = c.unit.repeat.instances(c.withStoredInput(instance))
	}
	if c.decl.Kind == module.Data && c.decl.Type == lang.RemoteState && instance.Kind() == types.Object {
		c.unit.value = c.unit.repeat.instances(c.withStateOutputs(instance))
	}
}

// readDuringApply marks what a data source's provider fills in.
func readDuringApply(instance *types.Type) *types.Type {
	fields, all := instance.Fields()
	if !all {
		return instance
	}
	fields = slices.Clone(fields)
	for i, field := range fields {
		if about := field.About; about != nil && about.Computed && !about.Optional {
			fields[i].Type = field.Type.Mark(types.AfterApply)
		}
	}
	return types.ObjectOf(fields...).WithLabel(instance.Label()).Mark(instance.Marks())
}

// withStoredInput gives terraform_data's input and output the type of what it is given.
func (c *declChecker) withStoredInput(instance *types.Type) *types.Type {
	attribute := c.enter("input")
	if attribute == nil {
		return instance
	}
	c.unit.repeat.bindAny(c)
	// State may hold an older value, so only the type carries over.
	stored := c.peek(attribute.Value).Widen().UnmarkDeep(types.Ephemeral)
	if stored.Kind() == types.Null {
		return instance
	}
	fields, _ := instance.Fields()
	fields = slices.Clone(fields)
	for i, field := range fields {
		switch field.Name {
		case "input":
			fields[i].Type = stored
		case "output":
			fields[i].Type = stored.UnmarkDeep(types.Sensitive).Mark(types.AfterApply)
		}
	}
	// Its size counts, unlike a schema's: one may store another.
	return types.ObjectOf(fields...).WithLabel(&types.Label{Name: instance.Label().Name})
}

// checkType checks that a provider has the type that the current declaration names.
func (c *declChecker) checkType(def *lang.Block) {
	choice := c.decl.Provider.Choice
	if !c.decl.Kind.HasType() {
		return
	}
	c.checkImplied()
	// A schema that was stored before tfls read list resources has none.
	if choice.Provider == nil || def.Section == schema.ListResource && len(choice.Provider.Names(def.Section)) == 0 {
		return
	}
	label := c.decl.Block.Labels[0]
	provided := c.Module.Provided(c.decl)
	if provided != nil {
		if provided.Deprecated {
			c.report(diag.Deprecated, label.Span, "the %s type %q is deprecated", c.decl.Kind.Noun(), label.Name).
				basedOnDeprecation(provided.Body.Source)
		}
		return
	}
	f := c.report(diag.UnknownType, label.Span, "the provider %q has no %s type %q", c.decl.Provider.Name, c.decl.Kind.Noun(), label.Name)
	absent := lang.SourceOf(choice).OfType(def.Section, label.Name)
	// A type of another release, or of another kind of block, is no slip for one that looks like it.
	isReal := absent.History().First != ""
	for _, other := range [...]string{"resource", "data", "ephemeral"} {
		if choice.Provider.Block(lang.Module.Blocks[other].Section, label.Name) != nil {
			f.explain("It has one for a " + other + " block.")
			isReal = true
			break
		}
	}
	near := ""
	if !isReal {
		near = f.Suggest(label, choice.Provider.Names(def.Section))
	}
	f.basedOnAbsence(absent, label.Name, near)
}
