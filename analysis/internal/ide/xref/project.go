package xref

import (
	"context"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/ide/query"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Project is a query that follows names across files and modules.
type Project struct{ *query.Context }

// NewProject starts a query.
func NewProject(ctx context.Context, snapshot *engine.Snapshot) *Project {
	return &Project{query.New(ctx, snapshot)}
}

// Lookup returns the declaration that a target is, or nil.
func (p *Project) Lookup(target Target) *module.Decl {
	if checker := p.CheckerOf(target.Dir); checker != nil {
		return checker.Module.Lookup(target.Address)
	}
	return nil
}

// Child returns the ID of the module or stack that a call names, or "".
func (p *Project) Child(call Target) string {
	decl := p.Lookup(call)
	if decl == nil {
		return ""
	}
	return p.Callee(p.CheckerOf(call.Dir).Module, decl)
}

// Unquoted returns a span without the quotes around it.
func Unquoted(text string, span syntax.Span) syntax.Span {
	if span.End-span.Start >= 2 && span.End <= len(text) && text[span.Start] == '"' && text[span.End-1] == '"' {
		return syntax.Span{Start: span.Start + 1, End: span.End - 1}
	}
	return span
}

// Place returns the target that a field was written as: an output, a key, or a declaration in a Terragrunt file. The field may be nil.
func (p *Project) Place(field *types.Field) (Target, bool) {
	if field == nil || field.Site.Owner == nil || data.IsKey(field) {
		return Target{}, false
	}
	file := p.Open(field.Site.Owner.Path)
	if !file.HasModule() {
		return Target{}, false
	}
	at, found := file.Module.Locate(field.Site)
	output := declared(file.Module.Dir, module.Output, field.Name)
	output.Dir = file.Module.HomeOf(output.Address)
	if decl := p.Lookup(output); decl != nil && decl.NameAt() == at {
		return output, true
	}
	if decl := file.Module.DeclNamedAt(file.File, at.Span.Start); found && decl != nil && file.Module.Language.IsTerragrunt() {
		return declared(p.Snapshot.HomeOf(file.Checker, file.Module, decl.Address), decl.Kind, decl.Name), true
	}
	at.Span = Unquoted(file.Text, at.Span)
	return introduced(Member, field.Name, at), found
}
