// Package astutil tests the nodes of a syntax tree. It stands apart from package syntax so that it is no public promise.
package astutil

import "tfls/analysis/syntax"

// Is reports whether a node is a T.
func Is[T syntax.Node](node syntax.Node) bool {
	_, ok := node.(T)
	return ok
}

// Any reports whether a node or any below it passes a test.
func Any(root syntax.Node, test func(syntax.Node) bool) (found bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		found = found || test(node)
		return !found
	})
	return found
}

// IsOperation reports whether a node is a unary, binary or conditional operation.
func IsOperation(node syntax.Node) bool {
	return Is[*syntax.Unary](node) || Is[*syntax.Binary](node) || Is[*syntax.Conditional](node)
}

// TextOf returns a node as it is written in its file.
func TextOf(file *syntax.File, node syntax.Node) string {
	return file.Text[node.Range().Start:node.Range().End]
}
