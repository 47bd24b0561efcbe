package xref

import (
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// configuration is a provider's alias, or without one the provider itself.
func configuration(dir, provider, alias string) Target {
	return Target{Class: Declaration, Dir: dir, Address: module.Address{Kind: module.ProviderConfig, Type: provider, Name: alias}}
}

func (s *scanner) providerBlock(block *syntax.Block, role Role) {
	provider := block.Labels[0]
	if attribute := block.Body.Attribute("alias"); attribute != nil {
		if alias, ok := s.constant(attribute.Value); ok {
			s.add(alias, Occurrence{Target: configuration(s.dir, provider.Name, alias.Name), Role: role})
			role = Reads
		}
	}
	s.add(provider, Occurrence{Target: configuration(s.dir, provider.Name, ""), Role: role})
}

// providerRef scans `name.alias`. Finding the module that it belongs to may be costly.
func (s *scanner) providerRef(expr syntax.Expr, role Role, dir func() string) {
	expr = s.unquote(expr)
	provider, alias := module.ProviderRef(expr)
	if s.wanted(alias) {
		s.add(alias, Occurrence{Target: configuration(dir(), provider.Name, alias.Name), Role: role})
	}
	if alias.Name != "" {
		role = Reads
	}
	if s.wanted(provider) {
		s.add(provider, Occurrence{Target: configuration(dir(), provider.Name, ""), Role: role})
	}
	if index, ok := expr.(*syntax.Index); ok {
		s.expr(index.Key)
	}
}

// providerMap scans `{ child's name = own name }`.
func (s *scanner) providerMap(expr syntax.Expr, child func() string) {
	if object, ok := expr.(*syntax.Object); ok {
		for _, item := range object.Items {
			s.providerRef(item.Key, Sets, child)
			s.providerRef(item.Value, Reads, func() string { return s.dir })
		}
	}
}

func (s *scanner) requirement(entry *syntax.Attribute) {
	s.add(entry.Name, Occurrence{Target: configuration(s.dir, entry.Name.Name, ""), Role: Declares})
	object, ok := entry.Value.(*syntax.Object)
	if !ok {
		return
	}
	for _, item := range object.Items {
		if key, _ := syntax.StringOf(item.Key); key == "configuration_aliases" {
			for _, alias := range elements(item.Value) {
				s.providerRef(alias, Declares, func() string { return s.dir })
			}
		}
	}
}
