package check

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/types"
	"tfls/schema"
)

func init() {
	rulesOf[lang.ListKind] = kindRules{head: (*declChecker).listHead, body: (*declChecker).checkListOptions}
}

// listHead types a list block, whose one attribute holds a result for each object that was found.
func (c *declChecker) listHead() {
	result := types.ObjectOf(
		listField("display_name", someString, "A name for the object, for people to read."),
		listField("identity", c.listed(schema.Identity), "The attributes that identify the object."),
		listField("state", c.listed(schema.Resource), "All the attributes of the object, if include_resource is true."),
	)
	results := types.CollectionOf(types.Seq, result).NotNull()
	instance := types.ObjectOf(listField("data", results, "The objects that were found."))
	c.unit.repeat = c.repetition()
	c.unit.value = c.unit.repeat.instances(instance.WithLabel(&types.Label{Name: "list." + c.decl.Type}))
}

func listField(name string, value *types.Type, description string) types.Field {
	return types.Field{Name: name, Type: value, About: &types.About{Description: description, Computed: true}}
}

// listed returns one of the provider's schemas for the listed type. The objects exist, so nothing in them waits for an apply.
func (c *declChecker) listed(section schema.Kind) *types.Type {
	if provided := c.Module.ProvidedBy(c.decl.Provider, section, c.decl.Type); provided != nil {
		return provided.Type.UnmarkDeep(types.AfterApply)
	}
	return types.UnknownBecause(types.NoSchema)
}

func (c *declChecker) checkListOptions() {
	c.head(c.decl).repeat.bindAny(c)
	for _, name := range [...]string{"limit", "include_resource"} {
		attribute := c.enter(name)
		if attribute == nil {
			continue
		}
		value, span := c.peek(attribute.Value), attribute.Value.Range()
		number, whole := value.AsInt()
		if value.IsNull() {
			c.report(diag.NullValue, span, "%s cannot be null: leave it out for its default", name)
		} else if name == "limit" && value.Kind() == types.Number && value.IsConstant() && (!whole || number < 0) {
			c.report(diag.InvalidArgument, span, "limit must be a whole number that is not negative")
		}
	}
}
