package check

import (
	"maps"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// providerReference checks the name of a provider configuration in this module.
func (c *bodyChecker) providerReference(written syntax.Expr) {
	expr := c.unquote(written)
	name, alias := module.ProviderRef(expr)
	if name.Name == "" {
		c.report(diag.InvalidReference, expr.Range(), "expected a provider's name, with any alias after a dot")
		c.peekInto(expr)
		return
	}
	c.checkProviderName(name)
	index, keyed := expr.(*syntax.Index)
	if keyed {
		c.eval(index.Key)
		expr = index.Source
	}
	address := module.Address{Kind: module.ProviderConfig, Type: name.Name, Name: alias.Name}
	if c.isRecording() {
		c.facts.References[expr] = address
	}
	provider := c.Module.Providers[name.Name]
	if alias.Name != "" {
		c.checkProviderKey(c.read(address), expr.Range(), keyed)
	}
	if alias.Name == "" || c.read(address) != nil || provider != nil && slices.Contains(provider.Aliases, alias.Name) || c.Module.Partial {
		return
	}
	f := c.report(diag.UndeclaredName, expr.Range(), "the provider configuration %s.%s is not declared", name.Name, alias.Name)
	if mayBePassedIn(c.Module, address) {
		f.explain("This works only if each caller passes it in. Declare it in configuration_aliases.").demote()
	}
	known := c.Module.Names(module.ProviderConfig, name.Name)
	if provider != nil {
		known = append(known, provider.Aliases...)
	}
	f.Suggest(alias, known)
	if c.Module.Generated {
		f.mayBeGenerated()
	} else if !c.Module.Root && len(known) == 0 {
		// A caller can pass an alias that its child never declares, with only a warning.
		f.explain("Declare it in a provider block, or under configuration_aliases.").demote()
	}
}

// checkProviderKey checks that a provider configuration is named with a key exactly when it has for_each.
func (c *bodyChecker) checkProviderKey(config *module.Decl, span syntax.Span, keyed bool) {
	if config == nil || config.Body.Partial {
		return
	}
	switch repeated := config.Body.Attribute("for_each") != nil; {
	case repeated && !keyed && c.Module.Flavor != lang.Terraform:
		c.report(diag.InstanceKey, span, "%s has for_each, so it needs a key in brackets", config.Address).
			relate(config.NameAt(), "declared here")
	case keyed && !repeated:
		c.report(diag.InstanceKey, span, "%s has no for_each, so it takes no key", config.Address).relate(config.NameAt(), "declared here")
	}
}

// providerMap checks the providers that a call passes to its module.
func (c *bodyChecker) providerMap(expr syntax.Expr) {
	object, ok := expr.(*syntax.Object)
	if !ok {
		c.report(diag.InvalidArgument, expr.Range(), "providers takes an object that is written out, such as { aws = aws.west }")
		return
	}
	for _, item := range object.Items {
		if name, _ := module.ProviderRef(unwrap(item.Key)); name.Name == "" && !isBad(item.Key) {
			c.report(diag.InvalidReference, item.Key.Range(), "expected the module's own name for a provider, with any alias after a dot")
		}
		if !isBad(item.Value) {
			c.providerReference(item.Value)
		}
	}
}

// checkImplied warns of a resource whose type implies a provider that the module requires under another name.
func (c *declChecker) checkImplied() {
	implied := c.decl.Provider
	if implied.Required.Path != "" || c.decl.Body.Attribute("provider") != nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(c.Module.Providers)) {
		if other := c.Module.Providers[name]; other.Required.Path != "" && other.Request.Address.Name == implied.Name {
			c.report(diag.ImpliedProvider, c.decl.Block.Labels[0].Span,
				"this uses a provider named %q, but the module requires it as %q", implied.Name, name).
				explain("Write provider = "+name+", or rename the entry in required_providers.").
				relate(other.Required, "required here")
			return
		}
	}
}
