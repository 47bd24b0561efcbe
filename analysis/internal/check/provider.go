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

// temperIfUnused turns the errors in the current provider block into warnings if nothing
// uses it, since Terraform then never looks inside.
func (c *declChecker) temperIfUnused() {
	if len(c.unit.findings) == 0 || c.Module.Calls > 0 {
		return
	}
	for _, decl := range c.Module.Decls {
		var alias syntax.Ident
		if decl.Kind == module.Import {
			return
		}
		if !decl.Kind.HasType() || decl.Provider != c.decl.Provider {
			continue
		}
		if attribute := decl.Body.Attribute("provider"); attribute != nil {
			_, alias = module.ProviderRef(attribute.Value)
		}
		if alias.Name == c.decl.Name {
			return
		}
	}
	for i := range c.unit.findings {
		f := &c.unit.findings[i]
		// Terraform keeps some names for itself, and refuses those as it loads the block.
		reserved := firstOf(c.decl.Body, "count", "for_each", "depends_on", "source", "alias")
		if f.isError() && (reserved == nil || !reserved.Covers(f.Span)) {
			f.explain("This fails once something uses the provider.").demote()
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

// checkPassedProviders checks the provider configurations that the current call gives its module.
func (c *declChecker) checkPassedProviders(child *Result) {
	if other := firstOf(c.decl.Body, "count", "for_each", "depends_on"); other != nil {
		if own := configuredProvider(child.Module); own != nil {
			c.enter(other.Name.Name)
			c.report(diag.InvalidArgument, other.Name.Span,
				"a module that configures its own providers cannot be called with %s", other.Name.Name).
				relate(own.NameAt(), "configured here")
		}
	}
	passed := map[module.Address]bool{}
	span := headerOf(c.decl.Block)
	if attribute := c.enter("providers"); attribute != nil {
		object, ok := attribute.Value.(*syntax.Object)
		span = attribute.Name.Span
		if !ok {
			return
		}
		for _, item := range object.Items {
			name, alias := module.ProviderRef(unwrap(item.Key))
			if name.Name == "" {
				return
			}
			address := module.Address{Kind: module.ProviderConfig, Type: name.Name, Name: alias.Name}
			if own := child.Module.Lookup(address); own != nil && own.Configures() {
				c.report(diag.InvalidArgument, item.Key.Range(), "the module configures %s itself, so it cannot be passed in", address).
					relate(own.NameAt(), "configured here")
			}
			passed[address] = true
		}
	}
	for name, provider := range child.Module.Providers {
		for _, alias := range provider.Aliases {
			address := module.Address{Kind: module.ProviderConfig, Type: name, Name: alias}
			if alias != "" && !passed[address] && child.Module.Lookup(address) == nil {
				c.report(diag.MissingArgument, span, "the module needs the provider configuration %s.%s: pass it in providers", name, alias).
					relate(provider.Required, "required here")
			}
		}
	}
}

func configuredProvider(m *module.Module) *module.Decl {
	if i := slices.IndexFunc(m.Decls, (*module.Decl).Configures); i >= 0 {
		return m.Decls[i]
	}
	return nil
}
