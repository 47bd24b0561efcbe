package plugin

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/record"
)

// Type is a provider's own block, or one of its types of resource.
type Type struct {
	Section byte // as in package record
	Name    string
	Object  *Object
}

// Object is a block or an object. Equal blocks share one pointer.
type Object struct {
	Members []Member // by name
	// Size counts the members at all depths.
	Size int
}

// Member is an attribute or a nested block.
type Member struct {
	Name string
	// Collections lists those that stand between the member and its Object or Element, outermost first.
	Collections []Collection
	Object      *Object
	Element     cty.Type // if Object is nil

	IsBlock, IsGroup   bool
	Required, ReadOnly bool
	MinItems, MaxItems int
}

// Collection is a way to hold many values.
type Collection uint8

// The collections, numbered as the protocol numbers its ways of nesting.
const (
	List Collection = 2
	Set  Collection = 3
	Map  Collection = 4

	groupNesting = 5
)

// Types returns the schema of all that the provider can validate, in order.
func (p *Provider) Types(ctx context.Context) ([]Type, error) {
	answer, err := p.call(ctx, [2]string{"GetSchema", "GetProviderSchema"}, nil)
	if err != nil {
		return nil, err
	}
	sections := map[uint64]byte{2: record.Resources, 3: record.DataSources, 8: record.Ephemerals}
	reader := schemaReader{}
	types := []Type{{record.Config, "", reader.block(answer.get(1).data.get(2).data)}}
	for tag, entry := range answer.fields() {
		if section, ok := sections[tag]; ok {
			types = append(types, Type{section, string(entry.data.get(1).data), reader.block(entry.data.get(2).data.get(2).data)})
		}
	}
	slices.SortFunc(types, func(a, b Type) int { return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Name, b.Name)) })
	return types, nil
}

// schemaReader remembers the blocks that it has read.
type schemaReader map[message]*Object

func (r schemaReader) block(encoded message) *Object {
	if object := r[encoded]; object != nil {
		return object
	}
	var members []Member
	for tag, entry := range encoded.fields() {
		switch tag {
		case 2:
			members = append(members, readAttribute(entry.data))
		case 3:
			nesting := entry.data.get(3).number
			members = append(members, Member{
				Name: string(entry.data.get(1).data), Object: r.block(entry.data.get(2).data), Collections: collectionsOf(nesting),
				IsBlock: true, IsGroup: nesting == groupNesting,
				MinItems: int(entry.data.get(4).number), MaxItems: int(entry.data.get(5).number),
			})
		}
	}
	r[encoded] = newObject(members)
	return r[encoded]
}

func readAttribute(encoded message) Member {
	member := Member{Name: string(encoded.get(1).data), Required: encoded.get(4).number != 0}
	member.ReadOnly = !member.Required && encoded.get(5).number == 0
	var ty cty.Type
	if ty.UnmarshalJSON([]byte(encoded.get(2).data)) == nil {
		return withType(member, ty)
	}
	nested := encoded.get(10).data
	var members []Member
	for tag, entry := range nested.fields() {
		if tag == 1 {
			members = append(members, readAttribute(entry.data))
		}
	}
	member.Object, member.Collections = newObject(members), collectionsOf(nested.get(3).number)
	return member
}

func withType(member Member, ty cty.Type) Member {
	for ; ty.IsCollectionType(); ty = ty.ElementType() {
		collection := List
		if ty.IsSetType() {
			collection = Set
		} else if ty.IsMapType() {
			collection = Map
		}
		member.Collections = append(member.Collections, collection)
	}
	if !ty.IsObjectType() {
		member.Element = ty
		return member
	}
	var members []Member
	for name := range ty.AttributeTypes() {
		members = append(members, withType(Member{Name: name}, ty.AttributeType(name)))
	}
	member.Object = newObject(members)
	return member
}

func collectionsOf(nesting uint64) []Collection {
	if collection := Collection(nesting); collection == List || collection == Set || collection == Map {
		return []Collection{collection}
	}
	return nil
}

func newObject(members []Member) *Object {
	slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
	object := &Object{Members: members, Size: len(members)}
	for _, member := range members {
		if member.Object != nil {
			object.Size += member.Object.Size
		}
	}
	return object
}
