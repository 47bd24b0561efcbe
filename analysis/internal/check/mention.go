package check

import (
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// mention is a reference as it is written, with no regard to scopes.
type mention struct {
	module.Address
	span syntax.Span
	rest []syntax.Expr // the steps after the name
}

// eachMention visits what looks like a reference under a node. It does not enter the blocks that skip picks.
func eachMention(node syntax.Node, skip func(*syntax.Block) bool, visit func(mention)) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Block:
			return skip == nil || !skip(node)
		case *syntax.Name, *syntax.GetAttr, *syntax.Index:
			root, steps := Chain(node.(syntax.Expr), nil)
			name, ok := root.(*syntax.Name)
			if !ok {
				return true
			}
			address, taken := AddressOf(name, steps)
			visit(mention{address, wholeSpan(name, steps[:taken]), steps[taken:]})
			for _, step := range steps {
				if index, ok := step.(*syntax.Index); ok {
					eachMention(index.Key, skip, visit)
				}
			}
			return false
		}
		return true
	})
}

func mentions(node syntax.Node, address module.Address) (found bool) {
	eachMention(node, nil, func(m mention) { found = found || m.Address == address })
	return found
}
