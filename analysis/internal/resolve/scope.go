// Package resolve says what a name means at a place, and which names are in scope there.
//
// It works from syntax, declarations and the table of the language, and infers no types.
// The checker, completion, highlighting, references and rename all ask it, so they agree.
package resolve

import (
	"slices"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Scope is what an expression can refer to. It is a value: copy it to change it for a part of the text.
type Scope struct {
	Module   *module.Module
	Language *lang.Language
	Decl     *module.Decl // the declaration that the expression is part of, or nil
	Bindings *Binding
	Test     *Test // nil outside test and mock files

	// Constant forbids references and calls.
	Constant bool
	// Early allows only what is known before providers start.
	Early bool
	// Template replaces the module's names with the variables of a rendered template.
	Template bool
	// Destroying means that the resource is being destroyed, so little else can be read.
	Destroying bool
	// Trigger marks an entry of a trigger, which alone may name an action.
	Trigger bool
}

// InDecl returns the scope at the top of a declaration.
func InDecl(m *module.Module, decl *module.Decl) Scope {
	s := Scope{Module: m, Language: decl.Language, Decl: decl}
	s.bindCaller()
	return s
}

var actionsKnowCaller = release.Terraform("1.16")

// bindCaller gives an action the resource that triggers it, which may be of any type.
func (s *Scope) bindCaller() {
	if s.Decl != nil && s.Decl.Kind == module.Action && s.Module.Has(actionsKnowCaller) {
		s.BindImplicit("caller", types.UnknownBecause(types.Dynamic))
	}
}

// InFile returns the scope at the top of a file whose references are to a module.
func InFile(m *module.Module, file *syntax.File) Scope {
	s := Scope{Module: m, Language: m.LanguageOf(file.Path), Template: file.Template != nil}
	if s.Language == lang.Test || s.Language == lang.Mock {
		s.Test = &Test{File: file}
	}
	return s
}

// Binding is a name that hides the module's own: a loop variable, a dynamic
// block's iterator, or one that is implicit, such as each. Bindings form a list, innermost first.
type Binding struct {
	Name string
	// At is where the name is introduced. It is zero for an implicit one.
	At syntax.Location
	// Cause is what brings an implicit name into scope, such as the for_each. Only a Place sets it.
	Cause syntax.Span
	// Type is set only by the checker.
	Type  *types.Type
	Outer *Binding
}

// Lookup returns the innermost binding with the name, or nil. The receiver may be nil.
func (b *Binding) Lookup(name string) *Binding {
	for b != nil && b.Name != name {
		b = b.Outer
	}
	return b
}

// IsImplicit reports whether the name is bound without being written.
func (b *Binding) IsImplicit() bool { return b.At.Path == "" }

// IsValue reports whether the name can be used whole. Of each and its like, only the attributes can.
func (b *Binding) IsValue() bool { return !b.IsImplicit() || b.Name == "self" || b.Name == "caller" }

// Lookup returns the innermost binding with the name, or nil.
func (s *Scope) Lookup(name string) *Binding { return s.Bindings.Lookup(name) }

// Bind introduces a name that is written in a file. It passes over an empty one, as the key of a loop may be.
func (s *Scope) Bind(path string, name syntax.Ident, value *types.Type) {
	if name.Name != "" {
		s.Bindings = &Binding{Name: name.Name, At: syntax.Location{Path: path, Span: name.Span}, Type: value, Outer: s.Bindings}
	}
}

// BindImplicit introduces a name such as each.
func (s *Scope) BindImplicit(name string, value *types.Type) {
	s.Bindings = &Binding{Name: name, Type: value, Outer: s.Bindings}
}

// EnterSelf moves into a block in which self is in scope.
func (s *Scope) EnterSelf(block *syntax.Block, self *types.Type) {
	s.BindImplicit("self", self)
	if s.Decl == nil || s.Language == lang.Legacy {
		return
	}
	// A resource's own connection block serves all of its provisioners.
	own := s.Decl.Body.Blocks
	isShared := block.Type.Name == "connection" && slices.Contains(own, block)
	s.Destroying = s.Destroying || RunsOnDestroy(block) || isShared && slices.ContainsFunc(own, RunsOnDestroy)
}

// RunsOnDestroy reports whether a block is a provisioner with when = destroy.
func RunsOnDestroy(block *syntax.Block) bool {
	when := block.Body.Attribute("when")
	return when != nil && block.Type.Name == "provisioner" && word(when.Value).Name == "destroy"
}

// Iterator returns the name that a dynamic block, which must have a label, gives to each element.
func Iterator(dynamic *syntax.Block) syntax.Ident {
	if attribute := dynamic.Body.Attribute("iterator"); attribute != nil {
		if name := word(attribute.Value); name.Name != "" {
			return name
		}
	}
	return dynamic.Labels[0]
}

// word reads a name that is bare or in quotes. It is empty for any other expression.
func word(expr syntax.Expr) syntax.Ident {
	if name, ok := expr.(*syntax.Name); ok {
		return syntax.Ident{Span: name.Span, Name: name.Name}
	}
	text, _ := syntax.StringOf(expr)
	return Unquoted(expr, text)
}

// Unquoted returns the name that a literal holds, with a span that leaves out any quotes.
func Unquoted(literal syntax.Expr, name string) syntax.Ident {
	span := literal.Range()
	if span.End-span.Start == len(name)+2 {
		span = syntax.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return syntax.Ident{Span: span, Name: name}
}

// UseOf says how the tools that may run a module read an argument. It is never lang.Setting.
func UseOf(m *module.Module, arg *lang.Arg) lang.Use {
	switch {
	case arg.Evaluated != nil && m.Has(*arg.Evaluated):
		return lang.Value
	case arg.Use == lang.Setting && m.Flavor == lang.Terraform:
		return lang.Constant
	case arg.Use == lang.Setting:
		return lang.Early
	}
	return arg.Use
}
