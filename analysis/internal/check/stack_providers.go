package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
	"tfls/schema"
)

// stackProviderHead types a provider configuration, which is a value that can only be passed on.
func (c *declChecker) stackProviderHead() {
	c.unit.repeat = c.repetition()
	c.unit.value = c.unit.repeat.instances(types.ObjectOf().WithLabel(&types.Label{Name: "providerconfig(" + c.decl.Type + ")"}))
}

func (c *declChecker) checkStackProvider() { c.checkRequired(c.decl.Block.Labels[0]) }

// checkRequired checks that a stack requires a provider, since it implies none but the built-in one.
func (c *evaluator) checkRequired(name syntax.Ident) {
	var required []string
	for _, provider := range c.Module.Providers {
		if provider.Required.Path != "" {
			required = append(required, provider.Name)
		}
	}
	if !slices.Contains(required, name.Name) && name.Name != "terraform" && !c.Module.Partial && !c.Module.Broken {
		c.report(diag.UndeclaredName, name.Span, "the provider %q is not declared in required_providers", name.Name).
			Suggest(name, slices.Sorted(slices.Values(required)))
	}
}

func (c *declChecker) checkStackRequirements() {
	for _, entry := range c.decl.Body.Attributes {
		written := map[string]bool{}
		if object, ok := entry.Value.(*syntax.Object); ok {
			for _, item := range object.Items {
				key, _ := syntax.StringOf(item.Key)
				written[key] = true
			}
		}
		isBuiltIn := sourceOfProvider(c.Module, entry.Name.Name).Namespace == "builtin"
		// With two keys, a missing one is misspelt, and has been reported as that.
		if len(written) < 2 && !isBuiltIn && !c.Module.Broken {
			c.report(diag.MissingArgument, entry.Name.Span, "a stack must give both the source and the version of %s", entry.Name.Name)
		}
	}
}

// needs are the provider configurations that a module must be given, by its own names for them.
type needs map[module.Address]*need

type need struct {
	source schema.Address
	at     syntax.Location
}

// providerNeeds works out the needs of a module, which may be nil. Known holds those of the modules that it has met.
func providerNeeds(result *Result, known map[*Result]needs) needs {
	if found, isKnown := known[result]; isKnown || result == nil || result.Module.Language == lang.Stack {
		return found
	}
	m, found := result.Module, needs{}
	known[result] = found
	add := func(name, alias string, source schema.Address, at syntax.Location) {
		address := module.Address{Kind: module.ProviderConfig, Type: name, Name: alias}
		if name != "" && found[address] == nil && m.Lookup(address) == nil && source.Namespace != "builtin" {
			found[address] = &need{source, at}
		}
	}
	for name, provider := range m.Providers {
		for _, alias := range provider.Aliases {
			add(name, alias, provider.Request.Address, provider.Required)
		}
	}
	for _, decl := range m.Decls {
		named := namedProviders(decl)
		for _, provider := range named {
			add(provider.Type, provider.Name, sourceOfProvider(m, provider.Type), provider.at)
		}
		switch {
		case len(named) > 0:
		case decl.Kind.HasType() && decl.Provider != nil:
			add(decl.Provider.Name, "", decl.Provider.Request.Address, decl.NameAt())
		case decl.Kind == module.Call:
			for address, inherited := range providerNeeds(result.childOf(decl), known) {
				if address.Name == "" {
					add(localNameOf(m, inherited.source), "", inherited.source, decl.NameAt())
				}
			}
		}
	}
	return found
}

// localNameOf returns what a module calls a provider.
func localNameOf(m *module.Module, source schema.Address) string {
	for _, name := range slices.Sorted(maps.Keys(m.Providers)) {
		if provider := m.Providers[name]; provider.Required.Path != "" && !areDifferentProviders(provider.Request.Address, source) {
			return name
		}
	}
	return source.Name
}

// stackProviders checks the providers argument of a component. Terraform evaluates only the entries that the module needs.
func (c *bodyChecker) stackProviders(attribute *syntax.Attribute) {
	object, ok := attribute.Value.(*syntax.Object)
	if !ok {
		if !isBad(attribute.Value) {
			c.report(diag.InvalidArgument, attribute.Value.Range(),
				"providers takes an object that is written out, such as { aws = provider.aws.main }")
		}
		c.peekInto(attribute.Value)
		return
	}
	needed := providerNeeds(c.head(c.decl).child, map[*Result]needs{})
	for _, item := range object.Items {
		mark, need := len(c.unit.findings), needed[providerAddress(item.Key)]
		c.passedConfiguration(item, need)
		for i := mark; need == nil && i < len(c.unit.findings); i++ {
			c.unit.findings[i].demote()
		}
	}
}

func (c *bodyChecker) passedConfiguration(item syntax.Item, need *need) {
	value, span := c.eval(item.Value), item.Value.Range()
	r, rest := c.scope.ResolveExpr(unwrap(item.Value))
	isConfiguration := r.Decl != nil && r.Decl.Kind == lang.StackProviderKind
	switch kind := value.Kind(); {
	case kind.IsPrimitive() || kind.IsSequence():
		c.reportIfReached(diag.TypeMismatch, span, "expected a provider configuration, such as provider.aws.main, found %s", value.Brief())
	case !isConfiguration:
	case kind == types.Dict && len(rest) == 0:
		c.report(diag.InstanceKey, span, "%s has for_each, so it needs a key in brackets", r.Address).relate(r.Decl.NameAt(), "declared here")
	case need != nil && r.Decl.Provider.Required.Path != "" && areDifferentProviders(r.Decl.Provider.Request.Address, need.source):
		c.report(diag.InvalidArgument, span, "%s configures %s, but the module needs %s here",
			r.Address, r.Decl.Provider.Request.Address, need.source).
			relate(need.at, "needed here")
	}
}

// checkComponentModule checks that a module can be a component, and gets all of its providers from the stack.
func (c *declChecker) checkComponentModule(child *Result) {
	if child.Module.Language == lang.Stack {
		return
	}
	c.checkPassedOnce()
	for _, decl := range child.Module.Decls {
		if decl.Kind == module.Variable && decl.Body.Attribute("const") != nil {
			c.report(diag.InvalidArgument, c.enter("source").Value.Range(), "the module of a component cannot have a variable with const").
				relate(decl.NameAt(), "declared here")
		}
	}
	if configured := child.providerUse().configured; configured != nil {
		c.report(diag.InvalidArgument, c.enter("source").Value.Range(),
			"the module of a component, and those that it calls, cannot configure a provider").
			explain("Configure it in the stack, and pass it in providers.").relate(configured.NameAt(), "configured here")
		return
	}
	span, missing := headerOf(c.decl.Block), providerNeeds(child, map[*Result]needs{})
	if attribute := c.enter("providers"); attribute != nil {
		if _, isWritten := attribute.Value.(*syntax.Object); !isWritten {
			return
		}
		span = attribute.Name.Span
	} else if slices.ContainsFunc(c.unit.findings, func(f finding) bool { return f.meant == "providers" }) {
		return
	}
	for _, item := range module.PassedProviders(c.decl.Body) {
		delete(missing, providerAddress(item.Key))
	}
	byName := func(a, b module.Address) int { return cmp.Compare(a.String(), b.String()) }
	for _, address := range slices.SortedFunc(maps.Keys(missing), byName) {
		name := strings.TrimSuffix(address.Type+"."+address.Name, ".")
		c.report(diag.MissingArgument, span, "the module needs the provider configuration %s: pass it in providers", name).
			relate(missing[address].at, "needed here")
	}
}
