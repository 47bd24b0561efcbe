package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// providerReference checks the name of a provider configuration in this module.
func (c *Checker) providerReference(written syntax.Expr) {
	expr := c.unquote(written)
	name, alias := module.ProviderRef(expr)
	if name.Name == "" {
		c.report(diag.InvalidReference, expr.Range(), "expected a provider's name, with any alias after a dot")
		c.peekInto(expr)
		return
	}
	if index, ok := expr.(*syntax.Index); ok {
		c.eval(index.Key)
		expr = index.Source
	}
	address := module.Address{Kind: module.ProviderConfig, Type: name.Name, Name: alias.Name}
	if c.facts != nil {
		c.facts.References[expr] = address
	}
	provider := c.Module.Providers[name.Name]
	if alias.Name == "" || c.read(address) != nil || provider != nil && slices.Contains(provider.Aliases, alias.Name) || c.Module.Partial {
		return
	}
	f := c.report(diag.UndeclaredName, expr.Range(), "the provider configuration %s.%s is not declared", name.Name, alias.Name)
	known := c.Module.Names(module.ProviderConfig, name.Name)
	if provider != nil {
		known = append(known, provider.Aliases...)
	}
	f.Suggest(alias, known)
	// A caller can pass an alias that its child never declares, with only a warning.
	if c.Module.Generated || !c.Module.Root && len(known) == 0 {
		f.explain("Declare it in a provider block, or under configuration_aliases.").demote()
	}
}

// providerMap checks the providers that a call passes to its module.
func (c *Checker) providerMap(expr syntax.Expr) {
	object, ok := expr.(*syntax.Object)
	if !ok {
		c.report(diag.InvalidArgument, expr.Range(), "providers takes an object that is written out, such as { aws = aws.west }")
		return
	}
	for _, item := range object.Items {
		if !isBad(item.Value) {
			c.providerReference(item.Value)
		}
	}
}
