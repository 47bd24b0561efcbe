package cursor

import (
	"slices"
	"strings"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/lang/identity"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// documentPlace is where the cursor stands in a policy or container definition, or in an argument that takes a cloud's names.
type documentPlace struct {
	// node is the innermost one, and shape describes it. For a key, shape describes object instead.
	node   syntax.Node
	shape  *cloud.Shape
	object *syntax.Object
}

// inDocument classifies a cursor at a key or string whose names a shape lists.
func (p *probe) inDocument() (Cursor, bool) {
	place := p.documentPlace()
	literal, ok := place.node.(*syntax.Literal)
	switch {
	case !ok || !literal.Covers(p.mark):
	case place.object != nil && place.shape.Keys != nil:
		return p.namesAt(literal, place.shape.Keys, keysIn(place.object)), true
	case place.object == nil && place.shape.Names != nil:
		return p.namesAt(literal, place.shape.Names, nil), true
	}
	return Cursor{}, false
}

// kindsInDocument returns the kinds that a reference at the cursor may have there.
func (p *probe) kindsInDocument() identity.Wanted {
	place := p.documentPlace()
	if place.node == p.Node() && place.object == nil {
		return place.shape.Takes
	}
	return nil
}

func (p *probe) documentPlace() documentPlace {
	if block := p.topBlock(); block != nil && (block.Type.Name == "resource" || block.Type.Name == "data") {
		for i, node := range p.Nodes[:len(p.Nodes)-1] {
			body, isBody := node.(*syntax.Body)
			if attribute, ok := p.Nodes[i+1].(*syntax.Attribute); ok && isBody {
				if shape := cloud.ShapeOf(block.Label(0), body, attribute.Name.Name); shape != nil {
					return p.inShape(shape, p.Nodes[i+2:])
				}
			}
		}
	}
	// Anywhere else, as in a local value or a template file, a document is known by its keys.
	for i, node := range p.Nodes {
		nodes := p.Nodes[i:]
		if template, ok := node.(*syntax.Template); ok && (template.Heredoc || template == p.Template) {
			nodes = p.nodesInText(template)
		}
		if shape := recognize(nodes); shape != nil {
			return p.inShape(shape, nodes)
		}
	}
	return p.placeByKey()
}

// placeByKey knows a string by the nearest key, and by what is typed so far.
func (p *probe) placeByKey() documentPlace {
	literal, ok := p.Node().(*syntax.Literal)
	nodes, steps, inArgument := p.pathInArgument()
	if !ok || !inArgument {
		return documentPlace{}
	}
	key := nodes[len(nodes)-1].(*syntax.Attribute).Name.Name
	for _, step := range steps {
		if step != check.AnyElement {
			key = step
		}
	}
	text, _ := syntax.StringOf(literal)
	return documentPlace{node: literal, shape: &cloud.Shape{Names: cloud.NamesByKey(key, text)}}
}

// recognize returns the shape of the document that the first of some nodes is, or nil.
func recognize(nodes []syntax.Node) *cloud.Shape {
	isList := false
	if len(nodes) > 1 {
		_, isList = nodes[0].(*syntax.Tuple)
	}
	if isList {
		nodes = nodes[1:]
	}
	if len(nodes) > 0 {
		if object, ok := nodes[0].(*syntax.Object); ok {
			return cloud.Recognized(isList, keysIn(object))
		}
	}
	return nil
}

// nodesInText reads a template as JSON, and returns its nodes around the cursor.
func (p *probe) nodesInText(template *syntax.Template) []syntax.Node {
	if p.Dialect == syntax.Jinja {
		return nil
	}
	return syntax.PathTo(cloud.ParseTemplate(p.File, template).Expr, p.mark.Start+1)
}

func keysIn(object *syntax.Object) (keys []string) {
	for _, item := range object.Items {
		key, _ := syntax.StringOf(item.Key)
		keys = append(keys, key)
	}
	return keys
}

// inShape follows the nodes around the cursor, outermost first, down through a shape.
func (p *probe) inShape(shape *cloud.Shape, nodes []syntax.Node) documentPlace {
	if shape == nil || len(nodes) == 0 {
		return documentPlace{}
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
		for i, key := range keysIn(node) {
			if item := node.Items[i]; item.Key.Range().Covers(p.mark) {
				return documentPlace{item.Key, shape, node}
			} else if item.Value.Range().Covers(p.mark) {
				return p.inShape(shape.Member(key), inner)
			}
		}
	case *syntax.Template:
		if node.Heredoc {
			return p.inShape(shape.Encoded, p.nodesInText(node))
		}
		if len(node.Parts) == 1 {
			return p.inShape(shape, inner)
		}
	default:
		return documentPlace{node: node, shape: shape}
	}
	return documentPlace{}
}

// namesAt offers a list's names for a string or a bare key, but for those that are written already.
func (p *probe) namesAt(literal *syntax.Literal, names *cloud.Names, written []string) Cursor {
	c := Cursor{Place: Text, Word: p.content(literal)}
	kind, isBare := Constant, c.Word == literal.Span
	if isBare {
		c.Place, kind = ObjectKey, Argument
	}
	for _, name := range names.Beside(p.Text[c.Word.Start:p.mark.Start]) {
		if !slices.Contains(written, name) && (!isBare || !strings.Contains(name, ":")) {
			c.Offers = append(c.Offers, Offer{Name: name, Kind: kind, Type: types.Any, Detail: names.Noun, Near: true})
		}
	}
	return c
}
