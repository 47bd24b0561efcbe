package schema

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"
)

// mergedBlock returns a type that accepts whatever either neighbour does.
// So whatever it proves wrong is wrong in both releases.
func (p *Provider) mergedBlock(kind Kind, name string) *Block {
	key := recordKey{byte(kind), name}
	if block, ok := p.decoded.Load(key); ok {
		return block.(*Block)
	}
	earlier, later := p.merged.earlier.Block(kind, name), p.merged.later.Block(kind, name)
	if earlier == nil && later == nil {
		return nil
	}
	stored, _ := p.decoded.LoadOrStore(key, merger{}.block(earlier, later))
	return stored.(*Block)
}

// merger remembers the pairs of blocks that it has merged, so that shared blocks stay shared.
// In each of its methods, either release may lack the thing. The thing is deprecated
// only if the earlier release says so, since the module's release may precede the deprecation.
type merger map[[2]*Block]*Block

func (m merger) block(earlier, later *Block) *Block {
	pair := [2]*Block{earlier, later}
	if m[pair] != nil {
		return m[pair]
	}
	deprecated := earlier != nil && earlier.Deprecated && (later == nil || later.Deprecated)
	// A block that one release lacks is what the other says, but for deprecations.
	a, b := cmp.Or(earlier, &Block{}), cmp.Or(later, &Block{})
	inBoth := earlier != nil && later != nil
	merged := &Block{Attributes: map[string]*Attribute{}, Blocks: map[string]*Nested{}, Deprecated: deprecated}
	for _, side := range []*Block{a, b} {
		for name := range side.Attributes {
			if merged.Attributes[name] == nil {
				merged.Attributes[name] = m.attribute(a.Attributes[name], b.Attributes[name], inBoth)
			}
		}
		for name := range side.Blocks {
			if merged.Blocks[name] == nil {
				merged.Blocks[name] = m.nested(a.Blocks[name], b.Blocks[name], inBoth)
			}
		}
	}
	for name, nested := range merged.Blocks {
		changedNesting := a.Blocks[name] != nil && b.Blocks[name] != nil && !readAlike(a.Blocks[name].Nesting, b.Blocks[name].Nesting)
		if merged.Attributes[name] != nil || changedNesting {
			// It may be written in either form, and what reading it gives is open.
			merged.Attributes[name] = &Attribute{Type: cty.DynamicPseudoType, Optional: true, Computed: true}
			nested.MinItems = 0
		}
	}
	m[pair] = merged
	return merged
}

func (m merger) attribute(earlier, later *Attribute, parentInBoth bool) *Attribute {
	a, b := cmp.Or(earlier, later), cmp.Or(later, earlier)
	merged := &Attribute{
		Required:   a.Required && b.Required && (a != b || !parentInBoth),
		Computed:   a.Computed || b.Computed,
		Sensitive:  a.Sensitive && b.Sensitive,
		WriteOnly:  a.WriteOnly || b.WriteOnly,
		Deprecated: earlier != nil && a.Deprecated && b.Deprecated,
	}
	merged.Optional = !merged.Required && (a.Required || a.Optional || b.Required || b.Optional)
	switch {
	case a.Nested == nil && b.Nested == nil:
		merged.Type = mergeTypes(a.Type, b.Type)
	case a.Nested != nil && b.Nested != nil && a.Nested.Nesting == b.Nested.Nesting:
		merged.Nested = m.nested(nestedOf(earlier), nestedOf(later), false)
	default:
		merged.Type = cty.DynamicPseudoType
	}
	return merged
}

func nestedOf(attribute *Attribute) *Nested {
	if attribute == nil {
		return nil
	}
	return attribute.Nested
}

func (m merger) nested(earlier, later *Nested, parentInBoth bool) *Nested {
	a, b := cmp.Or(earlier, later), cmp.Or(later, earlier)
	merged := &Nested{Block: m.block(cmp.Or(earlier, &Nested{}).Block, cmp.Or(later, &Nested{}).Block), Nesting: a.Nesting}
	if a.Nesting != b.Nesting {
		merged.Nesting = List
	}
	if a != b || !parentInBoth {
		merged.MinItems = min(a.MinItems, b.MinItems)
	}
	if a.MaxItems > 0 && b.MaxItems > 0 {
		merged.MaxItems = max(a.MaxItems, b.MaxItems)
	}
	return merged
}

// readAlike reports whether one nesting mode can stand for both. A list of blocks allows all that a set of them does.
func readAlike(a, b Nesting) bool {
	return a == b || (a == List || a == Set) && (b == List || b == Set)
}

func mergeTypes(a, b cty.Type) cty.Type {
	isSequence := func(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() }
	switch {
	case a.Equals(b):
		return a
	case a.IsObjectType() && b.IsObjectType():
		return mergeObjects(a, b)
	case a.IsMapType() && b.IsMapType():
		return cty.Map(mergeTypes(a.ElementType(), b.ElementType()))
	case a.IsSetType() && b.IsSetType():
		return cty.Set(mergeTypes(a.ElementType(), b.ElementType()))
	case a.IsListType() && b.IsListType(), isSequence(a) && isSequence(b) && a.ElementType().IsObjectType():
		// Objects stay in a list, so that they may still be written as blocks.
		return cty.List(mergeTypes(a.ElementType(), b.ElementType()))
	}
	return cty.DynamicPseudoType
}

func mergeObjects(a, b cty.Type) cty.Type {
	attributes := map[string]cty.Type{}
	var optional []string
	for _, side := range []cty.Type{a, b} {
		for name, ty := range side.AttributeTypes() {
			inBoth := a.HasAttribute(name) && b.HasAttribute(name)
			if inBoth {
				ty = mergeTypes(a.AttributeType(name), b.AttributeType(name))
			}
			attributes[name] = ty
			if !inBoth || side.AttributeOptional(name) {
				optional = append(optional, name)
			}
		}
	}
	return cty.ObjectWithOptionalAttrs(attributes, optional)
}
