package query

import (
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// Site is a node of a file, with what the checker knows around it.
type Site struct {
	*Context
	*engine.Inspection
	// Nodes leads from the file's root to the node. It is empty for an offset outside the tree.
	Nodes []syntax.Node
}

// SiteAt returns the innermost node at an offset of a file.
func (c *Context) SiteAt(file *engine.Inspection, offset int) Site {
	file.FactsAt(offset)
	return Site{Context: c, Inspection: file, Nodes: syntax.PathTo(file.Root(), offset)}
}

// Node returns the site's own node, or nil.
func (s Site) Node() syntax.Node { return s.Above(0) }

// Above returns the node that many steps out from the site's own, or nil.
func (s Site) Above(steps int) syntax.Node {
	if steps >= len(s.Nodes) {
		return nil
	}
	return s.Nodes[len(s.Nodes)-1-steps]
}

// Place returns what the resolver says of the site: its scope, and what its body may hold.
func (s Site) Place() resolve.Place { return resolve.Top(s.Module, s.File, s.Facts.Bodies).At(s.Nodes) }

// Nearest returns the innermost node of a type at or above a site, and its own site. The node is nil if there is none.
func Nearest[N syntax.Node](s Site) (N, Site) {
	for i, node := range slices.Backward(s.Nodes) {
		if found, ok := node.(N); ok {
			s.Nodes = s.Nodes[:i+1]
			return found, s
		}
	}
	var none N
	return none, s
}
