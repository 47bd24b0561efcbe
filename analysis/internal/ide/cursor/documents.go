package cursor

import (
	"slices"
	"strings"

	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// inDocument classifies a cursor at a key or string of a policy or container definition, or at a name from a cloud's lists.
func (p *probe) inDocument() (Cursor, bool) {
	block := p.topBlock()
	start := slices.IndexFunc(p.Nodes, func(node syntax.Node) bool {
		_, ok := node.(*syntax.Attribute)
		return ok
	})
	if block == nil || start < 0 || block.Type.Name != "resource" && block.Type.Name != "data" {
		return Cursor{}, false
	}
	shape := cloud.ShapeOf(block.Label(0), p.Nodes[start].(*syntax.Attribute).Name.Name)
	return p.inShape(shape, p.Nodes[start+1:])
}

// inShape follows the nodes around the cursor, outermost first, down through a shape.
func (p *probe) inShape(shape *cloud.Shape, nodes []syntax.Node) (Cursor, bool) {
	if shape == nil || len(nodes) == 0 {
		return Cursor{}, false
	}
	inner := nodes[1:]
	switch node := nodes[0].(type) {
	case *syntax.Paren:
		return p.inShape(shape, inner)
	case *syntax.For:
		if node.Key == nil && node.Value.Range().Covers(p.mark) {
			return p.inShape(shape.Element, inner)
		}
	case *syntax.Conditional:
		if !node.Condition.Range().Covers(p.mark) {
			return p.inShape(shape, inner)
		}
	case *syntax.Call:
		switch node.Name.Name {
		case "jsonencode":
			return p.inShape(shape.Encoded, inner)
		case "concat", "merge", "distinct", "compact", "flatten", "toset":
			return p.inShape(shape, inner)
		}
	case *syntax.Tuple:
		return p.inShape(shape.Element, inner)
	case *syntax.Object:
		return p.inMembers(shape, node, inner)
	case *syntax.Template, *syntax.Literal:
		if shape.Encoded != nil {
			if document, _ := cloud.ParseTemplate(p.File, node.(syntax.Expr)); document != nil {
				return p.inShape(shape.Encoded, syntax.PathTo(document, p.mark.Start+1))
			}
		} else if literal, ok := node.(*syntax.Literal); ok && shape.Names != nil && literal.Covers(p.mark) {
			return p.namesAt(literal, shape.Names, nil), true
		}
	}
	return Cursor{}, false
}

func (p *probe) inMembers(shape *cloud.Shape, object *syntax.Object, inner []syntax.Node) (Cursor, bool) {
	var written []string
	for _, item := range object.Items {
		key, _ := syntax.StringOf(item.Key)
		written = append(written, key)
	}
	for i, item := range object.Items {
		if key, ok := item.Key.(*syntax.Literal); ok && key.Covers(p.mark) && shape.Keys != nil {
			return p.namesAt(key, shape.Keys, written), true
		}
		if item.Value.Range().Covers(p.mark) {
			return p.inShape(shape.Member(written[i]), inner)
		}
	}
	return Cursor{}, false
}

// namesAt offers a list's names for a string or a bare key, but for those that are written already.
func (p *probe) namesAt(literal *syntax.Literal, names *cloud.Names, written []string) Cursor {
	c := Cursor{Place: Text, Word: p.content(literal)}
	kind, isBare := Constant, c.Word == literal.Span
	if isBare {
		c.Place, kind = ObjectKey, Argument
	}
	for _, name := range names.Beside(p.File.Text[c.Word.Start:p.mark.Start]) {
		if !slices.Contains(written, name) && (!isBare || !strings.Contains(name, ":")) {
			c.Offers = append(c.Offers, Offer{Name: name, Kind: kind, Type: types.Any, Detail: names.Noun, Near: true})
		}
	}
	return c
}
