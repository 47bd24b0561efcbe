package engine

import (
	"slices"
	"strconv"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/types"
)

// inferred returns the scenarios that the code of a module suggests, where none of its own says the same.
func (h *host) inferred(general *check.Result, own []*Scenario) (scenarios []*Scenario) {
	m := general.Module
	if m.Legacy || m.Templates != nil || m.Partial {
		return nil
	}
	if !slices.ContainsFunc(own, func(s *Scenario) bool { return s.Workspace != "" }) {
		names, at := general.TabledWorkspaces()
		for _, name := range names[:min(len(names), limit.Scenarios)] {
			given := check.Given{Partial: true, Workspace: name}
			scenarios = append(scenarios, &Scenario{Given: given, Name: "workspace " + strconv.Quote(name), At: at, isInferred: true})
		}
	}
	if unset := withUnsetFlags(general); len(own) == 0 && len(unset.Values) > 0 {
		scenarios = append(scenarios, unset)
	}
	return scenarios
}

// withUnsetFlags leaves the bool variables that default to null at that default. For other
// types such a default is often meant to be replaced, so a failure with it is no mistake.
func withUnsetFlags(general *check.Result) *Scenario {
	scenario := &Scenario{Given: check.Given{Partial: true}, Name: "flags left at null", isInferred: true}
	for _, decl := range general.Module.Decls {
		if decl.Kind != module.Variable || decl.Shadowed {
			continue
		}
		if v := general.Variable(decl.Name); v.Constraint.Kind() == types.Bool && v.Default != nil && v.Default.IsNull() {
			scenario.Set(decl.Name, v.Default, decl.NameAt())
			scenario.At = decl.NameAt()
		}
	}
	return scenario
}
