package action

import (
	"context"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// site is a node of a file, with what the checker knows around it.
type site struct {
	ctx      context.Context
	snapshot *engine.Snapshot
	*engine.Inspection
	// path leads from the file's root to the node. It is never empty.
	path []syntax.Node
}

// siteAt returns the innermost node that covers a location. It fails for
// the dialects whose tree is not what their text says, as edits follow the tree.
func siteAt(ctx context.Context, snapshot *engine.Snapshot, at syntax.Location) (site, bool) {
	if kindOf(at.Path).Role == source.Other {
		return site{}, false
	}
	inspection, err := snapshot.Inspect(ctx, at.Path, at.Span)
	if err != nil || !isEditable(inspection.File) {
		return site{}, false
	}
	return site{ctx: ctx, snapshot: snapshot, Inspection: inspection}.over(at.Span), true
}

func isEditable(file *syntax.File) bool {
	return file.Dialect == syntax.Native || file.Dialect == syntax.JSON
}

// over moves to the innermost node that covers a span of the same file.
func (s site) over(span syntax.Span) site {
	s.path = syntax.PathTo(s.File.Root(), span.Start)
	for len(s.path) > 0 && !s.node().Range().Covers(span) {
		s.path = s.path[:len(s.path)-1]
	}
	if len(s.path) == 0 {
		s.path = []syntax.Node{s.File.Root()}
	}
	return s
}

func (s site) node() syntax.Node { return s.path[len(s.path)-1] }

func (s site) span() syntax.Span { return s.node().Range() }

// expr returns the node if it is an expression, or nil.
func (s site) expr() syntax.Expr {
	expr, _ := s.node().(syntax.Expr)
	return expr
}

// parent returns the node above, or nil.
func (s site) parent() syntax.Node {
	if len(s.path) < 2 {
		return nil
	}
	return s.path[len(s.path)-2]
}

func (s site) down(child syntax.Node) site {
	s.path = append(slices.Clip(s.path), child)
	return s
}

// nearest returns the innermost node of a type at or above a site, and its own site. The node is nil if there is none.
func nearest[N syntax.Node](s site) (N, site) {
	for i, node := range slices.Backward(s.path) {
		if found, ok := node.(N); ok {
			s.path = s.path[:i+1]
			return found, s
		}
	}
	var none N
	return none, s
}

// unwrapped moves into a template that is exactly one interpolation.
func (s site) unwrapped() site {
	if template, ok := s.node().(*syntax.Template); ok && template.Lone {
		return s.down(template.Parts[0]).unwrapped()
	}
	return s
}

// topBlock returns the top-level block around the site, or nil.
func (s site) topBlock() *syntax.Block {
	if len(s.path) < 2 {
		return nil
	}
	block, _ := s.path[1].(*syntax.Block)
	return block
}

// isEvaluated reports whether any expression may stand here, rather than only a constant, a keyword or an address.
func (s site) isEvaluated() bool {
	attribute, at := nearest[*syntax.Attribute](s)
	if attribute == nil || s.Role == source.Variables {
		return false
	}
	if block, _ := nearest[*syntax.Block](at); block != nil && block.Type.Name == "locals" {
		return true
	}
	arg := s.Facts.Args[attribute]
	return arg != nil && (arg.Use == lang.Value || arg.Use == lang.Repetition || arg.Use == lang.Condition)
}

// typeOf returns an expression's type, which is unknown if it was not evaluated.
func (s site) typeOf(expr syntax.Expr) *types.Type {
	if t := s.Facts.Types[expr]; t != nil {
		return t
	}
	return types.Any
}

// isBound reports whether a name such as count is in scope in the node.
func (s site) isBound(name string) (bound bool) {
	syntax.Walk(s.node(), func(node syntax.Node) bool {
		if root, ok := node.(*syntax.Name); ok {
			bound = bound || s.Facts.Scopes[root].Lookup(name) != nil
		}
		return !bound
	})
	return bound
}

// offer makes a fix, unless it has no edits, which is how their makers say that they cannot be written.
func offer(title string, edits []syntax.Edit) []diag.Fix {
	if len(edits) == 0 {
		return nil
	}
	return []diag.Fix{{Title: title, Edits: edits}}
}

// safeIf marks fixes as needing no judgement.
func safeIf(safe bool, fixes []diag.Fix) []diag.Fix {
	for i := range fixes {
		fixes[i].Safe = safe
	}
	return fixes
}
