package cursor

import (
	"tfls/analysis/internal/ide/providerdoc"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// manual returns the function for Cursor.Manual, or nil where no provider defines the offers.
func (p *probe) manual(c *Cursor) func(*Offer) string {
	reader := providerdoc.For(p.snapshot, p.Module)
	switch c.Place {
	case Item:
		contents, path := p.place.Contents, p.Nodes
		return func(offer *Offer) string {
			_, definer := contents.Arg(offer.Name)
			if offer.Kind == Block {
				_, definer = contents.Block(offer.Name)
			}
			if definer == nil || definer.Base != nil {
				return ""
			}
			return reader.Argument(definer.Source, path, offer.Name)
		}
	case Member:
		holder := c.Source
		return func(offer *Offer) string { return reader.Attribute(sourceOfObjects(holder), offer.Name) }
	case Label:
		block, ok := p.Node().(*syntax.Block)
		if !ok {
			return nil
		}
		def, _ := p.place.Contents.Block(block.Type.Name)
		return func(offer *Offer) string {
			if def == nil || offer.Kind != ResourceType {
				return ""
			}
			return reader.Summary(module.ImpliedProvider(offer.Name), def.Section, offer.Name)
		}
	}
	return nil
}

// sourceOfObjects returns the place in a schema of a value or of its elements, or nil.
func sourceOfObjects(value *types.Type) *lang.Source {
	if value == nil {
		return nil
	}
	for _, choice := range value.Choices() {
		for _, object := range []*types.Type{choice, choice.Elem()} {
			if source := lang.SourceOfType(object); source != nil {
				return source
			}
		}
	}
	return nil
}
