package check

import (
	"maps"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// namedProvider is a provider configuration that a provider or providers argument names.
type namedProvider struct {
	module.Address
	at syntax.Location
}

func providerAddress(expr syntax.Expr) module.Address {
	name, alias := module.ProviderRef(unwrap(expr))
	return module.Address{Kind: module.ProviderConfig, Type: name.Name, Name: alias.Name}
}

func namedProviders(decl *module.Decl) (named []namedProvider) {
	add := func(expr syntax.Expr) {
		named = append(named, namedProvider{providerAddress(expr), syntax.Location{Path: decl.File.Path, Span: expr.Range()}})
	}
	switch {
	case decl.Kind == module.Call:
		for _, item := range module.PassedProviders(decl.Body) {
			add(item.Value)
		}
	case decl.Body != nil && decl.Body.Attribute("provider") != nil:
		add(decl.Body.Attribute("provider").Value)
	}
	return named
}

// providerUse is what a module, with those that it calls, asks of its caller.
type providerUse struct {
	// configured is a provider block that configures a provider, here or below, or nil.
	configured *module.Decl
	// undeclared are the aliases that the module names without declaring them.
	undeclared []namedProvider
	// types holds the type of each provider here or below.
	types map[string]bool
	// importer is the module's first import block, or nil.
	importer *module.Decl
}

// isKnownToUse reports whether a call's module, which may be nil, uses a type of provider.
// The source of a module that is not installed often names its main one, as in acme/network/aws.
func isKnownToUse(call *module.Decl, child *Result, provider string) bool {
	if child == nil {
		return strings.Contains(module.StringArgument(call.Body, "source"), provider)
	}
	return child.providerUse().types[provider]
}

func (r *Result) providerUse() *providerUse {
	r.useOnce.Do(func() {
		m := r.Module
		use := &providerUse{types: map[string]bool{}}
		for _, provider := range m.Providers {
			use.types[provider.Request.Address.Name] = true
		}
		for _, decl := range m.Decls {
			use.add(m, decl)
			if child := r.heads[decl.Index].child; child != nil {
				use.addChild(child.providerUse())
			}
		}
		r.use = use
	})
	return r.use
}

func (u *providerUse) add(m *module.Module, decl *module.Decl) {
	if decl.Configures() && (u.configured == nil || m.Lookup(u.configured.Address) != u.configured) {
		u.configured = decl
	}
	if decl.Kind == module.Import && u.importer == nil {
		u.importer = decl
	}
	for _, named := range namedProviders(decl) {
		provider := m.Providers[named.Type]
		declared := m.Lookup(named.Address) != nil || provider != nil && slices.Contains(provider.Aliases, named.Name)
		seen := slices.ContainsFunc(u.undeclared, func(other namedProvider) bool { return other.Address == named.Address })
		if named.Name != "" && !declared && !seen && !m.Partial && !m.Generated && mayBePassedIn(m, named.Address) {
			u.undeclared = append(u.undeclared, named)
		}
	}
}

func (u *providerUse) addChild(child *providerUse) {
	if u.configured == nil {
		u.configured = child.configured
	}
	maps.Copy(u.types, child.types)
}

// mayBePassedIn reports whether a caller may supply an alias that a module does not declare.
// Terraform allows that, with a warning, for the providers in its default namespace.
func mayBePassedIn(m *module.Module, alias module.Address) bool {
	configures := len(m.Names(module.ProviderConfig, alias.Type)) > 0
	asksForAliases := m.Providers[alias.Type] != nil && len(m.Providers[alias.Type].Aliases) > 0
	return !m.Root && (asksForAliases || !configures) && sourceOfProvider(m, alias.Type).Namespace == "hashicorp"
}

// sourceOfProvider returns the provider that a local name stands for in a module.
func sourceOfProvider(m *module.Module, name string) schema.Address {
	if provider := m.Providers[name]; provider != nil {
		return provider.Request.Address
	}
	return schema.Address{Namespace: "hashicorp", Name: name}
}

// areDifferentProviders leaves hosts aside, since each tool has its own default one. A source that could not be read proves nothing.
func areDifferentProviders(a, b schema.Address) bool {
	return a.Namespace != "" && b.Namespace != "" && (a.Namespace != b.Namespace || !strings.EqualFold(a.Name, b.Name))
}

// Features of module calls that only some releases have.
var (
	importsInChildren = release.Terraform("1.16")
	providerSources   = release.Inherited("0.13")
)

// checkChildRules checks what the current call's module, and those below it, may not hold.
func (c *declChecker) checkChildRules(child *Result) {
	use := child.providerUse()
	if other := firstOf(c.decl.Body, "count", "for_each", "depends_on"); other != nil && use.configured != nil && !c.Module.Legacy {
		c.enter(other.Name.Name)
		subject := "a module that configures its own providers"
		if child.Module.Lookup(use.configured.Address) != use.configured {
			subject = "a module that leads to one with its own provider configuration"
		}
		c.report(diag.InvalidArgument, other.Name.Span, "%s cannot be called with %s", subject, other.Name.Name).
			relate(use.configured.NameAt(), "configured here")
	}
	if source := c.enter("source"); source != nil && use.importer != nil && c.Module.Lacks(importsInChildren) {
		c.report(diag.InvalidArgument, source.Value.Range(),
			"%s", c.Module.Unavailable("an import block in a called module", importsInChildren)).
			relate(use.importer.NameAt(), "the import block")
	}
}

// checkPassedProviders checks the provider configurations that the current call gives its module.
func (c *declChecker) checkPassedProviders(child *Result) {
	span := headerOf(c.decl.Block)
	if attribute := c.enter("providers"); attribute != nil {
		if _, ok := attribute.Value.(*syntax.Object); !ok {
			return
		}
		span = attribute.Name.Span
	}
	passed := map[module.Address]bool{}
	for _, item := range module.PassedProviders(c.decl.Body) {
		address := providerAddress(item.Key)
		if address.Type == "" {
			return
		}
		if own := child.Module.Lookup(address); own != nil && own.Configures() {
			c.report(diag.InvalidArgument, item.Key.Range(), "the module configures %s itself, so it cannot be passed in", address).
				relate(own.NameAt(), "configured here")
		}
		c.checkPassedType(item, child.Module)
		passed[address] = true
	}
	needed := slices.Clone(child.providerUse().undeclared)
	for name, provider := range child.Module.Providers {
		for _, alias := range provider.Aliases {
			needed = append(needed, namedProvider{module.Address{Kind: module.ProviderConfig, Type: name, Name: alias}, provider.Required})
		}
	}
	for _, need := range needed {
		if need.Name != "" && !passed[need.Address] && child.Module.Lookup(need.Address) == nil {
			c.report(diag.MissingArgument, span,
				"the module needs the provider configuration %s.%s: pass it in providers", need.Type, need.Name).
				relate(need.at, "required here")
		}
	}
}

// checkPassedType checks that both sides of an entry in providers mean the same provider.
func (c *declChecker) checkPassedType(item syntax.Item, child *module.Module) {
	inChild, here := providerAddress(item.Key), providerAddress(item.Value)
	if here.Type == "" || c.Module.Partial || c.Module.Generated || child.Partial || child.Generated || c.Module.Legacy {
		return
	}
	given, wanted := sourceOfProvider(c.Module, here.Type), sourceOfProvider(child, inChild.Type)
	// Terraform goes by the child's name for the provider, if this module requires one of that name.
	if namesake := c.Module.Providers[inChild.Type]; namesake != nil && namesake.Required.Path != "" && inChild.Name == "" {
		given = namesake.Request.Address
	}
	if areDifferentProviders(given, wanted) {
		c.reportIfRefused(providerSources, diag.InvalidArgument, item.Value.Range(),
			"%s is the provider %s here, but the module takes %s to be %s", here.Type, given, inChild.Type, wanted).
			explain("Give both modules the same source in required_providers.")
	}
}
