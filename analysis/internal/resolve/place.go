package resolve

import (
	"cmp"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Place is a point in the walk of a file against its schema: what the body around it may hold, and what is in scope.
type Place struct {
	Scope
	Contents *lang.Body
	// Block is the innermost one around the place and Def its type. Both are nil at the top, and Def in an unknown block.
	Block *syntax.Block
	Def   *lang.Block
	// Arg describes the argument around the place. It is nil outside one, and lang.Unknown.Rest in one that is not known.
	Arg *lang.Arg

	path    string
	schemas *module.Module
	typed   map[*syntax.Body]*lang.Body
	outer   *Binding // those from outside Block
}

// Top returns the top of a file. Typed, which may be nil, holds the bodies that the checker has described:
// only it can say what a module call or a file of values may hold.
func Top(m *module.Module, file *syntax.File, typed map[*syntax.Body]*lang.Body) Place {
	p := Place{Scope: InFile(m, file), path: file.Path, schemas: m, typed: typed}
	p.Contents = cmp.Or(typed[file.Body], p.Language.Body, lang.Unknown)
	if p.Language == lang.Test {
		p.BindImplicit("run", nil)
	}
	return p
}

// WithoutSchemas returns a place from which the walk decodes no provider's schema. Scopes do not depend on those.
func (p Place) WithoutSchemas() Place {
	p.schemas = module.Unknown(p.Module.Dir)
	return p
}

// Inside returns the place within a block that stands here.
func (p Place) Inside(block *syntax.Block) Place {
	inner, body := p, block.Body
	inner.Block, inner.outer = block, p.Bindings
	inner.Def, _ = p.Contents.Block(block.Type.Name)
	if inner.Def != nil && inner.Def.Declares != 0 {
		inner.Decl = p.Module.DeclOf(inner.Def.Declares, block)
		inner.bindCaller()
		// The declaration's body has its overrides merged in.
		if inner.Decl != nil {
			body = inner.Decl.Body
		}
	}
	inner.Contents = cmp.Or(p.typed[block.Body], p.typed[body])
	if inner.Contents == nil {
		inner.Contents = p.schemas.InsideBlock(p.Contents, block.Type.Name, block.Label(0), body)
	}
	switch {
	case inner.Def == nil && block.Type.Name == "dynamic" && len(block.Labels) == 1:
		inner.Bind(p.path, Iterator(block), nil)
	case inner.Def == nil:
	case inner.Def.Self:
		inner.EnterSelf(block, nil)
		if p.Decl != nil {
			inner.Bindings.Cause = p.Decl.NameAt().Span
		}
	case p.Test != nil && p.Block == nil && IsRun(block):
		inner.Test = &Test{File: p.Test.File, Run: block, InModule: true}
		inner.BindImplicit("output", nil)
		inner.BindImplicit("check", nil)
	case p.Test != nil && p.Test.InModule && block.Type.Name == "variables":
		inner.Test, inner.Bindings = &Test{File: p.Test.File, Run: p.Test.Run}, p.outer
	default:
		inner.bindInstance("count", "count", block, body)
		inner.bindInstance("for_each", "each", block, body)
	}
	return inner
}

// bindInstance binds count or each if the block has the argument that repeats it.
func (p *Place) bindInstance(argument, name string, block *syntax.Block, merged *syntax.Body) {
	if arg, _ := p.Contents.Arg(argument); arg == nil || arg.Use != lang.Repetition || merged.Attribute(argument) == nil {
		return
	}
	p.BindImplicit(name, nil)
	p.Bindings.Cause = block.Type.Span
	if own := block.Body.Attribute(argument); own != nil {
		p.Bindings.Cause = own.Name.Span
	}
}

// Argument returns the place within the value of an argument that stands here.
func (p Place) Argument(attribute *syntax.Attribute) Place {
	own, _ := p.Contents.Arg(attribute.Name.Name)
	p.Arg = cmp.Or(own, p.Contents.Rest, lang.Unknown.Rest)
	if p.Def != nil && p.Def.Declares == module.Local {
		p.Decl = p.Module.Lookup(module.Address{Kind: module.Local, Name: attribute.Name.Name})
	}
	switch UseOf(p.Module, p.Arg) {
	case lang.Repetition:
		p.Bindings = p.outer
	case lang.Constant:
		p.Constant = true
	case lang.Early:
		p.Early = true
	case lang.References:
		p.Trigger = true
	}
	return p
}

// At returns the place of the last node of a path, which starts at the top of the file.
func (p Place) At(path []syntax.Node) Place {
	for i := 1; i < len(path); i++ {
		switch node := path[i-1].(type) {
		case *syntax.Block:
			p = p.Inside(node)
		case *syntax.Attribute:
			p = p.Argument(node)
		default:
			if loop, ok := LoopOf(node); ok && path[i] != loop.Collection {
				p.Bind(p.path, loop.Key, nil)
				p.Bind(p.path, loop.Value, nil)
			}
		}
	}
	return p
}

// Loop is a for expression or a for directive.
type Loop struct {
	Key, Value syntax.Ident
	Collection syntax.Expr
	// Inside are the parts in which Key and Value are bound. Some may be nil.
	Inside []syntax.Expr
}

// LoopOf reports whether a node is a loop, and returns its parts.
func LoopOf(node syntax.Node) (Loop, bool) {
	switch node := node.(type) {
	case *syntax.For:
		return Loop{node.KeyVar, node.ValueVar, node.Collection, []syntax.Expr{node.Key, node.Value, node.Filter}}, true
	case *syntax.TemplateFor:
		return Loop{node.KeyVar, node.ValueVar, node.Collection, []syntax.Expr{node.Body}}, true
	}
	return Loop{}, false
}

// EachReference visits each reference under a node of a file, with the steps that follow its address.
// It knows loops and iterators but no schema, so it takes a bare keyword for an incomplete reference.
func (s Scope) EachReference(path string, node syntax.Node, visit func(r Reference, rest []syntax.Expr)) {
	syntax.Walk(node, func(node syntax.Node) bool {
		inner := s
		if loop, ok := LoopOf(node); ok {
			s.EachReference(path, loop.Collection, visit)
			inner.Bind(path, loop.Key, nil)
			inner.Bind(path, loop.Value, nil)
			for _, part := range loop.Inside {
				inner.EachReference(path, part, visit)
			}
			return false
		}
		switch node := node.(type) {
		case *syntax.Block:
			if node.Type.Name != "dynamic" || len(node.Labels) != 1 {
				return true
			}
			inner.Bind(path, Iterator(node), nil)
			for _, attribute := range node.Body.Attributes {
				if attribute.Name.Name == "for_each" {
					s.EachReference(path, attribute, visit)
				} else {
					inner.EachReference(path, attribute, visit)
				}
			}
			for _, block := range node.Body.Blocks {
				inner.EachReference(path, block, visit)
			}
			return false
		case *syntax.Name, *syntax.GetAttr, *syntax.Index:
			r, rest := s.ResolveExpr(node.(syntax.Expr))
			if r.Root == nil {
				return true
			}
			visit(r, rest)
			for _, step := range rest {
				if index, ok := step.(*syntax.Index); ok {
					s.EachReference(path, index.Key, visit)
				}
			}
			return false
		}
		return true
	})
}
