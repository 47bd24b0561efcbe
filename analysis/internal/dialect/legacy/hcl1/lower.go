package hcl1

import (
	"slices"

	"tfls/analysis/internal/lazy"
	"tfls/analysis/syntax"
)

var identifier = lazy.Regexp(`^[\pL_][\pL\pN\pM_-]*$`)

// IsName reports whether later versions accept the text as a bare name.
func IsName(text string) bool { return identifier().MatchString(text) }

func (p *parser) body(g *group) *syntax.Body {
	body := &syntax.Body{Span: g.Span, Partial: g.partial}
	p.noteLayout(g)
	p.noteRepeats(g)
	for _, it := range g.items {
		name := it.keys[0]
		p.noteArgumentName(name)
		switch {
		case it.value != nil:
			body.Attributes = append(body.Attributes, &syntax.Attribute{Span: it.Span, Name: name.Ident, Value: it.value})
		case it.group != nil && (p.Values || !g.top && len(it.keys) == 1 && it.group.needsMap()):
			body.Attributes = append(body.Attributes, &syntax.Attribute{Span: it.Span, Name: name.Ident, Value: p.mapValue(it)})
		case it.group == nil && len(it.keys) == 1:
			body.Attributes = append(body.Attributes, &syntax.Attribute{Span: it.Span, Name: name.Ident, Value: &syntax.Bad{Span: endOf(it)}})
		default:
			body.Blocks = append(body.Blocks, p.block(it))
		}
	}
	return body
}

func endOf(it *item) syntax.Span { return syntax.Span{Start: it.End, End: it.End} }

func (p *parser) block(it *item) *syntax.Block {
	block := &syntax.Block{Span: it.Span, Type: it.keys[0].Ident, Body: &syntax.Body{Span: endOf(it), Partial: true}}
	for _, label := range it.keys[1:] {
		block.Labels = append(block.Labels, label.Ident)
	}
	if it.group != nil {
		block.Body = p.body(it.group)
	}
	return block
}

// needsMap reports whether the group has a key that no block could have. Only a schema can tell of any other.
func (g *group) needsMap() bool {
	return slices.ContainsFunc(g.items, func(it *item) bool { return !IsName(it.keys[0].Name) })
}

// mapValue lowers an item that is written as a block. Each label is one more level of map.
func (p *parser) mapValue(it *item) syntax.Expr {
	value := p.object(it.group)
	note := p.dated(it.keys[0].written, "Add the equals sign", "the map %q, written as a block,", it.keys[0].Name)
	for i, label := range slices.Backward(it.keys) {
		if i == len(it.keys)-1 {
			note.insert(label.written.End, " =")
		} else {
			note.insert(label.written.End, " = {").insert(it.End, " }")
		}
		if i > 0 {
			value = &syntax.Object{Span: between(label.written, it), Items: []syntax.Item{{Key: label.expr, Value: value}}}
		}
	}
	return value
}

func (p *parser) object(g *group) syntax.Expr {
	object := &syntax.Object{Span: g.Span}
	for i, it := range g.items {
		name, value := it.keys[0], it.value
		if it.group != nil {
			value = p.mapValue(it)
		} else if value == nil {
			value = &syntax.Bad{Span: endOf(it)}
		}
		if !name.quoted() && (!IsName(name.Name) || i == 0 && name.Name == "for") {
			p.dated(name.Span, "Quote the key", "the map key %s with no quotes", name.Name).replace(name.Span, `"`+name.Name+`"`)
		}
		p.noteSeparator(g, i)
		object.Items = append(object.Items, syntax.Item{Key: name.expr, Value: value})
	}
	return object
}
