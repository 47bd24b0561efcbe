package astutil

import "tfls/analysis/syntax"

// NamesSetIn lists a body's arguments and nested blocks, in the order in which they are written.
func NamesSetIn(body *syntax.Body) (names []string) {
	syntax.Walk(body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Attribute:
			names = append(names, node.Name.Name)
		case *syntax.Block:
			if node.Type.Name == "dynamic" {
				names = append(names, node.Label(0))
			} else {
				names = append(names, node.Type.Name)
			}
		}
		return node == body
	})
	return names
}
