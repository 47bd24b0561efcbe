package lang

import (
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/types"
	"tfls/schema"
)

// Provided is one block type of a provider: what its body may hold and what reading it gives.
type Provided struct {
	Body       *Body
	Type       *types.Type
	Doc        string
	Deprecated bool
}

// Catalog converts provider schemas on first use. It is safe for concurrent use.
type Catalog struct{ converted sync.Map }

type catalogKey struct {
	choice schema.Choice
	kind   schema.Kind
	name   string
}

// Lookup returns a block type of the chosen schema, or nil.
func (c *Catalog) Lookup(choice schema.Choice, kind schema.Kind, name string) *Provided {
	if choice.Provider == nil {
		return nil
	}
	// Modules that ask for one release in different words share its conversion.
	choice.Reason = ""
	key := catalogKey{choice, kind, name}
	if provided, ok := c.converted.Load(key); ok {
		return provided.(*Provided)
	}
	block := choice.Provider.Block(kind, name)
	if block == nil {
		return nil
	}
	source := SourceOf(choice).OfType(kind, name)
	conversion := conversion{note: "This is based on the schema of " + source.Release() + ".", done: map[*schema.Block]*Provided{}}
	provided := *conversion.block(block, source, kind == schema.Resource)
	provided.Type = provided.Type.WithLabel(&types.Label{Name: name, Schema: conversion.note, Source: source}).NotNull().Mark(source.Marks())
	stored, _ := c.converted.LoadOrStore(key, &provided)
	return stored.(*Provided)
}

type conversion struct {
	note string
	done map[*schema.Block]*Provided
}

// block converts a body. Created is true for the top of a managed resource.
func (c *conversion) block(block *schema.Block, source *Source, created bool) *Provided {
	if provided := c.done[block]; provided != nil {
		return provided
	}
	body := &Body{Args: make(map[string]*Arg, len(block.Attributes)), Blocks: map[string]*Block{}, Dynamic: true, Source: source}
	fields := make([]types.Field, 0, len(block.Attributes)+len(block.Blocks))
	for name, attribute := range block.Attributes {
		arg, value := c.attribute(attribute, source, name)
		// Older providers call id optional, although only they can set it.
		if created && attribute.Computed && (!attribute.Optional || name == "id") && value.Kind().IsPrimitive() {
			value = value.Mark(types.AfterApply)
		}
		body.Args[name] = arg
		if form := c.blockForm(attribute.Type, source, name); form != nil && !arg.ReadOnly {
			body.Blocks[name] = form
		}
		fields = append(fields, types.Field{Name: name, Type: value, About: &types.About{
			Description: attribute.Description, Deprecated: attribute.Deprecated, WriteOnly: attribute.WriteOnly,
			Required: attribute.Required, Optional: attribute.Optional, Computed: attribute.Computed,
		}})
	}
	// In order, so that a shared block always gets the same path.
	for _, name := range slices.Sorted(maps.Keys(block.Blocks)) {
		nested := block.Blocks[name]
		inner := c.block(nested.Block, source.Member(name), false)
		def := &Block{Body: inner.Body, Min: nested.MinItems, Max: nested.MaxItems, Doc: inner.Doc, Deprecated: inner.Deprecated}
		switch nested.Nesting {
		case schema.Single, schema.Group:
			def.Max = 1
		case schema.Map:
			def.Labels = []string{"key"}
		}
		body.Blocks[name] = def
		if block.Attributes[name] != nil {
			// The releases on either side of the module's differ in its form.
			def.IsArgument = true
			continue
		}
		fields = append(fields, types.Field{Name: name, Type: nest(nested.Nesting, inner.Type).Sparse(), About: &types.About{
			Description: inner.Doc, Deprecated: inner.Deprecated, Required: def.Min > 0, Optional: def.Min == 0,
		}})
	}
	c.done[block] = &Provided{Body: body, Type: c.object(fields, source), Doc: block.Description, Deprecated: block.Deprecated}
	return c.done[block]
}

func (c *conversion) object(fields []types.Field, source *Source) *types.Type {
	return types.ObjectOf(fields...).Nullable().WithLabel(&types.Label{Schema: c.note, Source: source})
}

// attribute returns an attribute as an argument, and the type that reading it gives.
func (c *conversion) attribute(attribute *schema.Attribute, parent *Source, name string) (*Arg, *types.Type) {
	arg := &Arg{
		Doc: attribute.Description, Required: attribute.Required, Sensitive: attribute.Sensitive,
		ReadOnly: !attribute.Required && !attribute.Optional, TakesEphemeral: attribute.WriteOnly,
	}
	if attribute.Deprecated {
		arg.Deprecated = "The provider marks it as deprecated."
	}
	var value *types.Type
	if attribute.Nested == nil {
		arg.Type = c.plain(attribute.Type, parent, name)
		value = parent.identified(name, arg.Type)
	} else {
		inner := c.block(attribute.Nested.Block, parent.Member(name), false)
		var fields []types.Field
		for name, member := range inner.Body.Args {
			fields = append(fields, types.Field{Name: name, Type: member.Type, Optional: !member.Required, About: inner.Type.Field(name).About})
			arg.TakesEphemeral = arg.TakesEphemeral || member.TakesEphemeral
		}
		arg.Type = nest(attribute.Nested.Nesting, types.ObjectOf(fields...).Nullable())
		value = nest(attribute.Nested.Nesting, inner.Type).Sparse()
	}
	if attribute.Sensitive {
		value = value.Mark(types.Sensitive)
	}
	return arg, value
}

var plainMember = &types.About{}

// plain converts an attribute's type, labelling its objects as the schema's.
func (c *conversion) plain(ty cty.Type, parent *Source, name string) *types.Type {
	switch {
	case ty.IsListType():
		return types.ListOf(c.plain(ty.ElementType(), parent, name))
	case ty.IsSetType():
		return types.SetOf(c.plain(ty.ElementType(), parent, name))
	case ty.IsMapType():
		return types.MapOf(c.plain(ty.ElementType(), parent, name))
	case ty.IsObjectType() && len(ty.OptionalAttributes()) == 0 && !ty.HasDynamicTypes():
		source := parent.Member(name)
		var fields []types.Field
		for name, member := range ty.AttributeTypes() {
			fields = append(fields, types.Field{Name: name, Type: c.plain(member, source, name), About: plainMember})
		}
		return c.object(fields, source)
	}
	return types.FromCty(ty)
}

// blockForm describes the blocks that native syntax accepts in place of a list or set of objects.
func (c *conversion) blockForm(ty cty.Type, parent *Source, name string) *Block {
	if ty == cty.NilType || !ty.IsListType() && !ty.IsSetType() || !ty.ElementType().IsObjectType() {
		return nil
	}
	source := parent.Member(name)
	body := &Body{Args: map[string]*Arg{}, Blocks: map[string]*Block{}, Dynamic: true, Source: source}
	for name, member := range ty.ElementType().AttributeTypes() {
		body.Args[name] = &Arg{Type: c.plain(member, source, name)}
		if form := c.blockForm(member, source, name); form != nil {
			body.Blocks[name] = form
		}
	}
	return &Block{Body: body, IsArgument: true}
}

func nest(nesting schema.Nesting, object *types.Type) *types.Type {
	switch nesting {
	case schema.List:
		return types.ListOf(object)
	case schema.Set:
		return types.SetOf(object)
	case schema.Map:
		return types.MapOf(object)
	}
	return object
}
