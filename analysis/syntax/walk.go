package syntax

// Walk visits node and all below it, parents first and in source order.
// It skips the children of a node for which visit returns false.
// It visits bodies, attributes, blocks and expressions, but no Ident.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	switch node := node.(type) {
	case *Body:
		walkBody(node, visit)
	case *Attribute:
		Walk(node.Value, visit)
	case *Block:
		Walk(node.Body, visit)
	case *Template:
		walkAll(visit, node.Parts...)
	case *TemplateIf:
		walkAll(visit, node.Condition, node.Then)
		if node.Else != nil {
			Walk(node.Else, visit)
		}
	case *TemplateFor:
		walkAll(visit, node.Collection, node.Body)
	case *GetAttr:
		Walk(node.Source, visit)
	case *Index:
		walkAll(visit, node.Source, node.Key)
	case *Splat:
		walkAll(visit, node.Source, node.Each)
	case *Call:
		walkAll(visit, node.Args...)
	case *Unary:
		Walk(node.Operand, visit)
	case *Binary:
		walkAll(visit, node.Left, node.Right)
	case *Conditional:
		walkAll(visit, node.Condition, node.Then, node.Else)
	case *Paren:
		Walk(node.Inner, visit)
	case *Tuple:
		walkAll(visit, node.Elements...)
	case *Object:
		for _, item := range node.Items {
			walkAll(visit, item.Key, item.Value)
		}
	case *For:
		walkAll(visit, node.Collection, node.Key, node.Value, node.Filter)
	}
}

func walkAll(visit func(Node) bool, exprs ...Expr) {
	for _, expr := range exprs {
		Walk(expr, visit)
	}
}

func walkBody(body *Body, visit func(Node) bool) {
	blocks := body.Blocks
	for _, attribute := range body.Attributes {
		for ; len(blocks) > 0 && blocks[0].Start < attribute.Start; blocks = blocks[1:] {
			Walk(blocks[0], visit)
		}
		Walk(attribute, visit)
	}
	for _, block := range blocks {
		Walk(block, visit)
	}
}

// PathTo returns the nodes that touch offset, from node down to the innermost,
// each the parent of the next. Where two siblings meet at offset it takes the
// later one, unless that is only text or a gap. A JSON block is also touched
// at its type and labels; of several blocks that share those, the first is taken.
func PathTo(node Node, offset int) []Node {
	if node == nil || !touches(node, offset) {
		return nil
	}
	var path []Node
	for node != nil {
		path = append(path, node)
		node = childAt(node, offset)
	}
	return path
}

func childAt(parent Node, offset int) Node {
	var found Node
	atParent := true
	Walk(parent, func(child Node) bool {
		if atParent {
			atParent = false
			return true
		}
		if touches(child, offset) && (found == nil || child.Range().Start == offset && !isFiller(child)) {
			found = child
		}
		return false
	})
	return found
}

func isFiller(node Node) bool {
	switch node.(type) {
	case *Text, *Bad:
		return true
	}
	return false
}

func touches(node Node, offset int) bool {
	if block, ok := node.(*Block); ok {
		if block.Type.Touches(offset) {
			return true
		}
		for _, label := range block.Labels {
			if label.Touches(offset) {
				return true
			}
		}
	}
	return node.Range().Touches(offset)
}

// Root returns the node that holds all of a file: its template, or else its body.
func (f *File) Root() Node {
	if f.Template != nil {
		return f.Template
	}
	return f.Body
}
