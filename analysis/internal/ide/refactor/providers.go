package refactor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// providerRef names a provider's configuration. The alias is empty for the default one.
type providerRef struct{ name, alias string }

func (p providerRef) String() string { return strings.TrimSuffix(p.name+"."+p.alias, ".") }

func providerRefOf(expr syntax.Expr) providerRef {
	name, alias := module.ProviderRef(expr)
	return providerRef{name.Name, alias.Name}
}

// builtInProvider is part of Terraform, so it is neither required nor passed.
const builtInProvider = "terraform"

// findProviders lists the configurations that the selection uses, and refuses if the child would not get the same ones.
func (m *move) findProviders() error {
	var inherits *module.Decl // a call that takes all default configurations
	for _, decl := range m.decls {
		selected := selectedProviders(decl)
		for _, expr := range selected {
			if _, isKeyed := expr.(*syntax.Index); isKeyed {
				return fmt.Errorf("%s picks an instance of a provider, which cannot be passed to a module", decl.Address)
			}
			m.providers = append(m.providers, providerRefOf(expr))
		}
		if len(selected) == 0 && decl.Kind == module.Call {
			inherits = decl
		} else if len(selected) == 0 && decl.Provider != nil {
			m.providers = append(m.providers, providerRef{name: decl.Provider.Name})
		}
	}
	for _, block := range m.blocks {
		syntax.Walk(block, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.Call); ok && strings.HasPrefix(call.Name.Name, "provider::") {
				m.providers = append(m.providers, providerRef{name: strings.Split(call.Name.Name, "::")[1]})
			}
			return true
		})
	}
	// A call that lists providers passes on no others, so it must list all that a call inside may take.
	if inherits != nil && (m.usesAlias() || m.call != nil && len(selectedProviders(m.call)) > 0) {
		for name := range maps.Keys(m.module.Providers) {
			m.providers = append(m.providers, providerRef{name: name})
		}
	}
	m.providers = slices.DeleteFunc(m.providers, func(p providerRef) bool {
		provider := m.module.Providers[p.name]
		return provider == nil || p.name == builtInProvider && provider.Required.Path == ""
	})
	slices.SortFunc(m.providers, func(a, b providerRef) int { return cmp.Compare(a.String(), b.String()) })
	m.providers = slices.Compact(m.providers)
	if m.call == nil {
		return nil
	}
	return m.checkPassed()
}

// selectedProviders returns the configurations that a declaration names in its provider or providers argument.
func selectedProviders(decl *module.Decl) (selected []syntax.Expr) {
	if decl.Kind == module.Call {
		for _, item := range module.PassedProviders(decl.Body) {
			selected = append(selected, item.Value)
		}
	} else if decl.Body != nil && decl.Body.Attribute("provider") != nil {
		selected = append(selected, decl.Body.Attribute("provider").Value)
	}
	return selected
}

func (m *move) usesAlias() bool {
	return slices.ContainsFunc(m.providers, func(p providerRef) bool { return p.alias != "" })
}

// checkPassed refuses an existing module in which a provider's name means another provider or configuration.
func (m *move) checkPassed() error {
	passed := module.PassedProviders(m.call.Body)
	for _, p := range m.providers {
		if theirs := m.child.Providers[p.name]; theirs != nil && theirs.Request.Address != m.module.Providers[p.name].Request.Address {
			return fmt.Errorf("in %s, %s is another provider", m.call.Address, p.name)
		}
		passesSame := func(item syntax.Item) bool { return providerRefOf(item.Key) == p && providerRefOf(item.Value) == p }
		if (len(passed) > 0 || p.alias != "") && p.name != builtInProvider && !slices.ContainsFunc(passed, passesSame) {
			return fmt.Errorf("the blocks use the provider %s, so the providers argument of %s needs %s = %s", p, m.call.Address, p, p)
		}
	}
	return nil
}

// providersArgument returns the lines of a new call's providers argument. It needs none if it inherits all.
func (m *move) providersArgument() []string {
	if !m.usesAlias() {
		return nil
	}
	lines := []string{"providers = {"}
	for _, p := range m.providers {
		if p.name != builtInProvider {
			lines = append(lines, p.String()+" = "+p.String())
		}
	}
	return append(lines, "}")
}

// requirements returns the entries of required_providers that the child lacks.
func (m *move) requirements() (entries []string) {
	for _, name := range slices.Sorted(maps.Keys(m.module.Providers)) {
		var aliases []string
		used := false
		for _, p := range m.providers {
			used = used || p.name == name
			if p.name == name && p.alias != "" {
				aliases = append(aliases, p.String())
			}
		}
		provider := m.module.Providers[name]
		if !used || m.child.Providers[name] != nil || m.call != nil && provider.Required.Path == "" {
			continue
		}
		settings := []string{"source = " + edit.Quote(provider.Request.Address.String())}
		if constraints := provider.ConstraintTexts(); len(constraints) > 0 {
			settings = append(settings, "version = "+edit.Quote(strings.Join(constraints, ", ")))
		}
		if len(aliases) > 0 {
			settings = append(settings, "configuration_aliases = ["+strings.Join(aliases, ", ")+"]")
		}
		entries = append(entries, blockOf(name+" =", settings))
	}
	return entries
}

// requirementsBlock returns the child's required_providers block and its file, or nil.
func (m *move) requirementsBlock() (*syntax.File, *syntax.Block) {
	for _, decl := range m.child.Decls {
		if decl.Kind == module.Settings && decl.File.Dialect == syntax.Native && decl.Block.Body.Block("required_providers") != nil {
			return decl.File, decl.Block.Body.Block("required_providers")
		}
	}
	return nil, nil
}

// addToRequirements adds the entries to the child's required_providers block, if it has one.
func (m *move) addToRequirements() []syntax.Edit {
	file, block := m.requirementsBlock()
	if block == nil || len(m.requirements()) == 0 {
		return nil
	}
	return edit.AddLines(file, block, nil, strings.Split(formatted(strings.Join(m.requirements(), "\n")), "\n"))
}

// settingsBlock returns the terraform block that the child needs, or "". A new module requires the same releases as its caller.
func (m *move) settingsBlock() string {
	var version, providers []string
	for _, decl := range m.module.Decls {
		if decl.Kind == module.Settings && m.call == nil && module.StringArgument(decl.Body, "required_version") != "" {
			version = append(version, module.StringArgument(decl.Body, "required_version"))
		}
	}
	if len(m.hiddenFiles(m.module)) > 0 {
		version = nil // each tool has its own
	} else if len(version) > 0 {
		version = []string{"required_version = " + edit.Quote(strings.Join(version, ", "))}
	}
	if _, block := m.requirementsBlock(); block == nil && len(m.requirements()) > 0 {
		providers = []string{blockOf("required_providers", m.requirements())}
	}
	if len(version)+len(providers) == 0 {
		return ""
	}
	return blockOf("terraform", version, providers)
}
