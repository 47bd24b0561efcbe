package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// checkEncryption checks the names that OpenTofu's encryption block uses. Each kind of key provider has settings of its own, which are not known.
func (c *declChecker) checkEncryption() {
	encryption := c.decl.Body.Block("encryption")
	if encryption == nil || encryption.Body.Partial || c.Module.Flavor == lang.Terraform {
		return
	}
	c.file = c.decl.FileOf(encryption, c.decl.File)
	c.scope.EachReference(c.file.Path, encryption, func(r resolve.Reference, rest []syntax.Expr) {
		m := r.Address
		switch {
		case (m.Kind == module.Variable || m.Kind == module.Local) && m.Name != "":
			if c.read(m) == nil && !c.Module.Partial {
				f := c.report(diag.UndeclaredName, r.Span(), "the %s %q is not declared", m.Kind.Noun(), m.Name)
				if c.Module.Generated {
					f.mayBeGenerated()
				}
			}
		case m.Kind == module.Resource && (m.Type == "method" || m.Type == "key_provider") && len(rest) > 0:
			name, ok := rest[0].(*syntax.GetAttr)
			declares := func(block *syntax.Block) bool {
				return block.Type.Name == m.Type && block.Label(0) == m.Name && block.Label(1) == name.Name.Name
			}
			if ok && name.Name.Name != "" && !slices.ContainsFunc(encryption.Body.Blocks, declares) {
				c.report(diag.UndeclaredName, name.Span, "%s.%s.%s is not declared", m.Type, m.Name, name.Name.Name).
					explain("This fails unless TF_ENCRYPTION declares it.").demote()
			}
		}
	})
}
