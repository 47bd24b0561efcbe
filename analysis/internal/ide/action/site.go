package action

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/ide/query"
	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// site is where an action is worked out. It always has a node.
type site struct{ query.Site }

// siteAt returns the innermost node that covers a location. It fails for
// the dialects whose tree is not what their text says, as edits follow the tree.
func siteAt(ctx context.Context, snapshot *engine.Snapshot, at syntax.Location) (site, bool) {
	if snapshot.KindOf(at.Path).Role == source.Other {
		return site{}, false
	}
	inspection, err := snapshot.Inspect(ctx, at.Path, at.Span)
	if err != nil || !edit.IsEditable(inspection.File) {
		return site{}, false
	}
	return site{query.Site{Context: query.New(ctx, snapshot), Inspection: inspection}}.over(at.Span), true
}

// over moves to the innermost node that covers a span of the same file.
func (s site) over(span syntax.Span) site {
	s.Nodes = syntax.PathTo(s.Root(), span.Start)
	for len(s.Nodes) > 0 && !s.Node().Range().Covers(span) {
		s.Nodes = s.Nodes[:len(s.Nodes)-1]
	}
	if len(s.Nodes) == 0 {
		s.Nodes = []syntax.Node{s.Root()}
	}
	return s
}

// hasLocals reports whether the file is one in which locals are declared and read.
func (s site) hasLocals() bool {
	return s.Role == source.Config || s.Module.Language.IsStacks() || s.Module.Language.IsTerragrunt() && s.Module.Language.Roots["local"] != nil
}

func (s site) span() syntax.Span { return s.Node().Range() }

// expr returns the node if it is an expression, or nil.
func (s site) expr() syntax.Expr {
	expr, _ := s.Node().(syntax.Expr)
	return expr
}

func (s site) down(child syntax.Node) site {
	s.Nodes = append(slices.Clip(s.Nodes), child)
	return s
}

// nearest is query.Nearest for an action's site.
func nearest[N syntax.Node](s site) (N, site) {
	found, at := query.Nearest[N](s.Site)
	return found, site{at}
}

// unwrapped moves into a template that is exactly one interpolation.
func (s site) unwrapped() site {
	if template, ok := s.Node().(*syntax.Template); ok && template.Lone {
		return s.down(template.Parts[0]).unwrapped()
	}
	return s
}

// topBlock returns the top-level block around the site, or nil.
func (s site) topBlock() *syntax.Block {
	if len(s.Nodes) < 2 {
		return nil
	}
	block, _ := s.Nodes[1].(*syntax.Block)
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
	if s.Module.Language.IsTerragrunt() {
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
	syntax.Walk(s.Node(), func(node syntax.Node) bool {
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

func kindOf(path string) source.Kind { return source.KindOf(filepath.Base(path)) }
