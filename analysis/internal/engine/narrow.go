package engine

import (
	"maps"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/schema"
)

// underCallers returns a module's setting under the version constraints of each chain of its callers, if the module
// leaves the release of a provider open. With no lock file, constraints are all that says which release will run.
func (s *Snapshot) underCallers(dir string, setting *Setting) []*Setting {
	index := s.IndexFor(dir)
	if len(setting.locks) > 0 || !slices.ContainsFunc(index.Callers(dir), index.BoundsProvider) {
		return []*Setting{setting}
	}
	_, m, err := s.load(dir, setting)
	if err != nil || !leavesReleaseOpen(m) {
		return []*Setting{setting}
	}
	return constrained(setting, s.callerRequirements(dir, setting), func(chain []check.Requirement) map[schema.Address][]string {
		return decisiveConstraints(setting.Library, m, append(check.OwnRequirements(m), chain...), false)
	})
}

// narrowed is underCallers for a module that has been checked. It adds the constraints of the modules that it calls.
// A module with faults also takes those of its callers where it has an upper bound of its own, since theirs may be lower.
func (s *Snapshot) narrowed(setting *Setting, result *check.Result, report *Report) []*Setting {
	m, isLocked := result.Module, len(setting.locks) > 0
	isFaulted := slices.ContainsFunc(result.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity <= diag.Warning })
	if isFaulted && (m.Root || !isLocked) || !isLocked && (len(setting.constraints) > 0 || leavesReleaseOpen(m)) {
		callers := s.IndexFor(m.Dir).Callers(m.Dir)
		report.Reads = append(report.Reads, callers[:min(len(callers), limit.Neighbours)]...)
		if isFaulted && m.Root && len(callers) > 0 {
			called := *setting
			called.called = true
			setting = called.sealed()
		}
	}
	if isLocked {
		return []*Setting{setting}
	}
	var chains [][]check.Requirement
	if isFaulted && len(setting.constraints) == 0 {
		chains = s.callerRequirements(m.Dir, setting)
	}
	return constrained(setting, chains, func(chain []check.Requirement) map[schema.Address][]string {
		all := slices.Concat(result.Requirements, chain)
		for address, texts := range setting.constraints {
			for _, text := range texts {
				all = append(all, check.Requirement{Constraint: module.Constraint{Text: text}, Address: address})
			}
		}
		return decisiveConstraints(setting.Library, m, all, isFaulted)
	})
}

// constrained returns the distinct settings that the constraints of some chains lead to. There is at least one.
func constrained(
	setting *Setting, chains [][]check.Requirement, added func([]check.Requirement) map[schema.Address][]string,
) (all []*Setting) {
	if len(chains) == 0 {
		chains = append(chains, nil)
	}
	for _, chain := range chains {
		next := setting
		if constraints := added(chain); len(constraints) > 0 {
			changed := *setting
			changed.constraints = map[schema.Address][]string{}
			maps.Copy(changed.constraints, setting.constraints)
			maps.Copy(changed.constraints, constraints)
			next = changed.sealed()
		}
		if len(all) < maxSettings/2 && !slices.ContainsFunc(all, func(other *Setting) bool { return other.digest == next.digest }) {
			all = append(all, next)
		}
	}
	return all
}

// leavesReleaseOpen reports whether a module uses a changing provider and sets no upper bound on it.
func leavesReleaseOpen(m *module.Module) bool {
	for _, provider := range m.Providers {
		isChanging := provider.Choice.Standing == schema.Beyond || provider.Choice.Standing == schema.Superset
		if provider.FirstUse != nil && isChanging && !schema.RangeOf(provider.Request.Constraints...).HasUpperBound() {
			return true
		}
	}
	return false
}

// callerRequirements returns, for each outermost caller of a folder, its constraints and those of the callers below it.
func (s *Snapshot) callerRequirements(dir string, setting *Setting) [][]check.Requirement {
	index := s.IndexFor(dir)
	callers := index.Callers(dir)
	callers = callers[:min(len(callers), limit.Neighbours)]
	byOutermost := map[string][]check.Requirement{}
	for _, caller := range callers {
		var own []check.Requirement
		if index.BoundsProvider(caller) {
			own = s.ownRequirements(caller, setting)
		}
		for _, above := range append(index.Callers(caller), caller) {
			if len(index.DirectCallers(above)) == 0 {
				byOutermost[above] = append(byOutermost[above], own...)
			}
		}
	}
	var chains [][]check.Requirement
	for _, outermost := range slices.Sorted(maps.Keys(byOutermost)) {
		chains = append(chains, byOutermost[outermost])
	}
	return chains
}

func (s *Snapshot) ownRequirements(dir string, setting *Setting) (all []check.Requirement) {
	for _, m := range s.loadWithStack(dir, setting) {
		all = append(all, check.OwnRequirements(m)...)
	}
	return all
}

// decisiveConstraints keeps the constraints on each provider for which they lead to another schema.
// Leaving the others out lets modules share the results of those that they call.
func decisiveConstraints(library *schema.Library, m *module.Module, all []check.Requirement, isFaulted bool) map[schema.Address][]string {
	constraints := map[schema.Address][]string{}
	for address, rs := range byProvider(all) {
		if rs.allowed().IsEmpty() {
			continue
		}
		texts := slices.Compact(slices.Sorted(slices.Values(rs.texts())))
		wanted := library.Choose(schema.Request{Address: address, Constraints: texts})
		differs := func(choice schema.Choice) bool {
			return choice.Provider != wanted.Provider || choice.Standing != wanted.Standing
		}
		// A called module with no constraint of its own gives outputs of the wrong release's types.
		isDecisive := isFaulted && m.Calls > 0 && differs(library.Choose(schema.Request{Address: address}))
		for _, own := range m.Providers {
			isDecisive = isDecisive || own.Request.Address == address && !m.Legacy && differs(own.Choice)
		}
		if isDecisive {
			constraints[address] = texts
		}
	}
	return constraints
}
