package check

import (
	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/schema"
)

// unused hints at the variables and locals that nothing else reads.
func unused(result *Result) (hints []diag.Diagnostic) {
	m := result.Module
	if m.Broken || m.Partial || m.Generated || m.Newer {
		return nil
	}
	used := make([]bool, len(m.Decls))
	for i := range m.Decls {
		for _, u := range [...]*unit{result.heads[i], result.bodies[i]} {
			for _, r := range u.reads {
				if decl := r.in(m); decl != nil && decl.Index != i {
					used[decl.Index] = true
				}
			}
		}
	}
	for i, decl := range m.Decls {
		if (decl.Kind == module.Variable || decl.Kind == module.Local) && !used[i] && !decl.Shadowed {
			at := decl.NameAt()
			hints = append(hints, diag.Unused.At(at.Path, at.Span, "%s is never used", decl.Address))
		}
	}
	return hints
}

// schemaNotices says which providers are checked less than they could be.
func schemaNotices(m *module.Module) (notices []diag.Diagnostic) {
	for _, provider := range m.Providers {
		if provider.FirstUse == nil || provider.Choice.Provider != nil && provider.Choice.Fit == schema.Exact {
			continue
		}
		code, lack := diag.InexactSchema, "the schema of provider %s is not of the version in use"
		if provider.Choice.Provider == nil {
			code, lack = diag.NoSchema, "provider %s has no schema, so its types are not checked"
		}
		address, use := provider.Request.Address, provider.FirstUse
		notice := code.At(use.File.Path, use.Block.Labels[0].Span, lack, address.Namespace+"/"+address.Name)
		// No schema is trusted for a 0.11 module, so syncing one would not help.
		notice.Detail = provider.Choice.Reason
		notice.Gap = &diag.Gap{Subject: address.Namespace + "/" + address.Name}
		if !m.Legacy {
			notice.Gap.Command = diag.GetCommand
			notice.Detail += " For the exact one, run `tfls get`, or `terraform init` and `tfls schema sync`, or pass --schema."
		}
		notices = append(notices, notice)
	}
	return notices
}
