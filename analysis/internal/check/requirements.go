package check

import (
	"maps"
	"slices"

	"tfls/analysis/internal/module"
	"tfls/schema"
)

// Requirement is a version constraint on a provider, in a module or in one below it.
type Requirement struct {
	module.Constraint
	Address schema.Address
	// Call is the module's own call through which it comes, or nil if the module states it.
	Call *module.Decl
}

// OwnRequirements lists the constraints that a module states.
func OwnRequirements(m *module.Module) (all []Requirement) {
	for _, name := range slices.Sorted(maps.Keys(m.Providers)) {
		provider := m.Providers[name]
		for _, constraint := range provider.Constraints {
			all = append(all, Requirement{Constraint: constraint, Address: provider.Request.Address})
		}
	}
	return all
}

// requirementsOf lists a module's own constraints, and then the distinct ones that come through each of its calls.
func requirementsOf(result *Result) []Requirement {
	all := OwnRequirements(result.Module)
	for i, decl := range result.Module.Decls {
		child := result.heads[i].child
		if child == nil || decl.Shadowed {
			continue
		}
		start := len(all)
		for _, below := range child.Requirements {
			isRepeat := func(r Requirement) bool { return r.Address == below.Address && r.Text == below.Text }
			if !slices.ContainsFunc(all[start:], isRepeat) {
				below.Call = decl
				all = append(all, below)
			}
		}
	}
	return all
}
