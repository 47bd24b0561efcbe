package module

import (
	"slices"

	"tfls/analysis/syntax"
)

// Parts returns the places where a declaration is written, with its overrides last.
func (d *Decl) Parts() []Part { return append([]Part{d.Part}, d.Overrides...) }

// DeclsAt returns the declarations that are written or overridden at a span of a file, outermost first.
func (m *Module) DeclsAt(file *syntax.File, span syntax.Span) (found []*Decl) {
	touches := func(other syntax.Span) bool { return other.Start <= span.End && span.Start <= other.End }
	// The blocks of a JSON array share a name, which lies outside all but the first.
	isHere := func(part Part) bool {
		return part.File == file && (touches(part.Span()) || touches(part.NameAt().Span))
	}
	for _, decl := range m.Decls {
		if isHere(decl.Part) || slices.ContainsFunc(decl.Overrides, isHere) {
			found = append(found, decl)
		}
	}
	return found
}

// DeclNamedAt returns the declaration whose own name stands at an offset of a file, or nil.
func (m *Module) DeclNamedAt(file *syntax.File, offset int) *Decl {
	isHere := func(part Part) bool { return part.File == file && part.NameAt().Span.Touches(offset) }
	for _, decl := range m.DeclsAt(file, syntax.Span{Start: offset, End: offset}) {
		if decl.Kind.IsNamed() && slices.ContainsFunc(decl.Parts(), isHere) {
			return decl
		}
	}
	return nil
}
