package rename

import (
	"slices"
	"strings"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// flow follows a value of unknown type back to where it comes from.
type flow struct {
	*renaming
	seen map[syntax.Expr]bool
}

// mayHoldModule reports whether an expression's value may be, or hold, the whole module of the target output.
func (f flow) mayHoldModule(file *engine.Inspection, expr syntax.Expr) bool {
	if f.seen[expr] {
		return false
	}
	f.seen[expr] = true
	value := file.FactsAt(expr.Range().Start).Types[expr]
	if f.holdsTarget(value) {
		return true
	}
	if call, ok := expr.(*syntax.Call); value != nil && value.Kind().IsPrimitive() && (!ok || !strings.HasSuffix(call.Name.Name, "encode")) {
		return false
	}
	switch expr := expr.(type) {
	case *syntax.Name:
		m := f.At(file, expr.Start)
		return m != nil && f.isBoundToModule(file, m.Target.At.Span.Start)
	case *syntax.SplatItem:
		return f.isBoundToModule(file, expr.Start+1)
	case *syntax.GetAttr:
		if m := f.At(file, expr.End); m != nil && m.Expr == expr && m.Target.Class == xref.Declaration {
			return f.declaresModule(m.Target)
		}
		return f.mayHoldModule(file, expr.Source)
	case *syntax.Index:
		return f.mayHoldModule(file, expr.Source)
	case *syntax.Splat:
		return f.mayHoldModule(file, expr.Each)
	case *syntax.For:
		return f.mayHoldModule(file, expr.Value)
	}
	found := false
	syntax.Walk(expr, func(node syntax.Node) bool {
		found = found || node != expr && f.mayHoldModule(file, node.(syntax.Expr))
		return node == expr
	})
	return found
}

// isBoundToModule follows the loop variable, iterator or splat at an offset to its collection.
func (f flow) isBoundToModule(file *engine.Inspection, offset int) bool {
	for _, node := range slices.Backward(syntax.PathTo(file.Root(), offset)) {
		switch node := node.(type) {
		case *syntax.For:
			return f.mayHoldModule(file, node.Collection)
		case *syntax.TemplateFor:
			return f.mayHoldModule(file, node.Collection)
		case *syntax.Splat:
			return f.mayHoldModule(file, node.Source)
		case *syntax.Block:
			forEach := node.Body.Attribute("for_each")
			return forEach != nil && f.mayHoldModule(file, forEach.Value)
		}
	}
	return false
}

func (f flow) declaresModule(target xref.Target) bool {
	decl := f.Lookup(target)
	if decl == nil || target.Dir == f.target.Dir {
		return false
	}
	switch {
	case decl.Kind == module.Local:
		part := decl.Final()
		return f.mayHoldModule(f.Open(part.File.Path), part.Attribute.Value)
	case decl.Kind == module.Output:
		value := decl.Body.Attribute("value")
		return value != nil && f.mayHoldModule(f.Open(decl.FileOf(value, decl.File).Path), value.Value)
	case decl.Kind.IsCall():
		child := f.Child(target)
		if !slices.Contains(f.found.Carriers, child) {
			return child == f.target.Dir
		}
		return slices.ContainsFunc(f.CheckerOf(child).Module.Decls, func(other *module.Decl) bool {
			return other.Kind == module.Output && f.declaresModule(xref.Target{Class: xref.Declaration, Dir: child, Address: other.Address})
		})
	}
	return false
}
