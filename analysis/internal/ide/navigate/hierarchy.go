package navigate

import (
	"cmp"
	"context"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Dependency is a declaration at one end of some references, and those references.
// They lie in the file of the declaration that depends on the other.
type Dependency struct {
	Symbol
	References []syntax.Span
}

func symbolOf(path string, owner xref.Owner) Symbol {
	return Symbol{Name: owner.Title, Kind: kindOf(owner.Kind), Path: path, Span: owner.Span, Head: owner.Name}
}

// declarationAt returns the declaration that the name at an offset stands for, or else the one around it.
func declarationAt(p *xref.Project, file *engine.Inspection, offset int) *module.Decl {
	if m := p.At(file, offset); m != nil {
		if decl := cmp.Or(p.Lookup(m.Target), p.Lookup(m.Base)); decl != nil {
			return decl
		}
	}
	for _, decl := range slices.Backward(file.Module.DeclsAt(file.File, syntax.Span{Start: offset, End: offset})) {
		if decl.Kind.IsNamed() {
			return decl
		}
	}
	return nil
}

func symbolOfDecl(decl *module.Decl) Symbol {
	if decl.Attribute != nil {
		return symbolOf(decl.File.Path, xref.OwnerOfLocal(decl.Attribute))
	}
	owner, _ := xref.OwnerOf(decl.File.Path, decl.Block)
	return symbolOf(decl.File.Path, owner)
}

// Declaration returns the declaration that a hierarchy of dependencies starts from, or nil.
func Declaration(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (*Symbol, error) {
	p := xref.NewProject(ctx, snapshot.WithFocus(path, offset))
	if decl := declarationAt(p, p.Open(path), offset); decl != nil {
		return new(symbolOfDecl(decl)), ctx.Err()
	}
	return nil, ctx.Err()
}

// headedAt returns the declaration whose own name is at an offset.
// A provider block's label names the provider, so there the block itself decides.
func headedAt(file *engine.Inspection, offset int) (xref.Target, *module.Decl) {
	decl := file.Module.DeclNamedAt(file.File, offset)
	if decl == nil {
		return xref.Target{}, nil
	}
	return xref.TargetOf(file.Module, decl), decl
}

// Dependants returns what reads the declaration whose name is at an offset.
func Dependants(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (found []Dependency, err error) {
	p := xref.NewProject(ctx, snapshot)
	file := p.Open(path)
	target, decl := headedAt(file, offset)
	if decl == nil {
		return nil, ctx.Err()
	}
	for _, m := range p.Find(file, target).Occurrences {
		// A variable's validation reads the variable itself.
		if symbol := symbolOf(m.Path, m.Within); m.Role == xref.Reads && (m.Path != path || symbol.Head != decl.NameAt().Span) {
			found = depend(found, symbol, m.Reach)
		}
	}
	return found, ctx.Err()
}

// Dependencies returns what the declaration whose name is at an offset reads.
func Dependencies(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (found []Dependency, err error) {
	p := xref.NewProject(ctx, snapshot)
	file := p.Open(path)
	_, decl := headedAt(file, offset)
	if decl == nil {
		return nil, ctx.Err()
	}
	for _, part := range decl.Parts() {
		if part.File != file.File {
			continue
		}
		for _, m := range p.Within(file, part.Span()) {
			if other := p.Lookup(m.Target); other != nil && other != decl && m.Role == xref.Reads {
				found = depend(found, symbolOfDecl(other), m.Reach)
			}
		}
	}
	return found, ctx.Err()
}

func depend(found []Dependency, symbol Symbol, reference syntax.Span) []Dependency {
	i := slices.IndexFunc(found, func(d Dependency) bool { return d.Path == symbol.Path && d.Span == symbol.Span })
	if i < 0 {
		i, found = len(found), append(found, Dependency{Symbol: symbol})
	}
	found[i].References = append(found[i].References, reference)
	return found
}
