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

// narrowed returns a module's setting under the version constraints of the modules that it calls and of each chain of
// its callers. With no lock file, they are all that says which release of a provider will run. The result is the
// setting itself where they change nothing, and has at least one element.
func (s *Snapshot) narrowed(setting *Setting, result *check.Result, report *Report) (settings []*Setting) {
	if len(setting.locks) > 0 {
		return []*Setting{setting}
	}
	m := result.Module
	isFaulted := slices.ContainsFunc(result.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity <= diag.Warning })
	var chains [][]check.Requirement
	// Reading the callers takes time, so it is done only where they are likely to matter.
	if isFaulted || leavesReleaseOpen(m) {
		chains = s.callerRequirements(m.Dir, setting, report)
	}
	isCalled := isFaulted && m.Root && len(chains) > 0
	if len(chains) == 0 {
		chains = append(chains, nil)
	}
	for _, chain := range chains {
		next := setting
		constraints := decisiveConstraints(setting.Library, result, slices.Concat(result.Requirements, chain), isFaulted)
		if len(constraints) > 0 || isCalled {
			changed := *setting
			changed.constraints, changed.called = constraints, isCalled
			next = changed.sealed()
		}
		if len(settings) < maxSettings/2 && !slices.ContainsFunc(settings, func(other *Setting) bool { return other.digest == next.digest }) {
			settings = append(settings, next)
		}
	}
	return settings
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
func (s *Snapshot) callerRequirements(dir string, setting *Setting, report *Report) [][]check.Requirement {
	index := s.IndexFor(dir)
	callers := index.Callers(dir)
	callers = callers[:min(len(callers), limit.Neighbours)]
	report.Reads = append(report.Reads, callers...)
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

func (s *Snapshot) ownRequirements(dir string, setting *Setting) []check.Requirement {
	_, m, err := s.load(dir, setting)
	if err != nil {
		return nil
	}
	return check.OwnRequirements(m)
}

// decisiveConstraints keeps the constraints on each provider for which they lead to another schema.
// Leaving the others out lets modules share the results of those that they call.
func decisiveConstraints(library *schema.Library, result *check.Result, all []check.Requirement, isFaulted bool) map[schema.Address][]string {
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
		isDecisive := isFaulted && result.Module.Calls > 0 && differs(library.Choose(schema.Request{Address: address}))
		for _, own := range result.Module.Providers {
			isDecisive = isDecisive || own.Request.Address == address && !result.Module.Legacy && differs(own.Choice)
		}
		if isDecisive {
			constraints[address] = texts
		}
	}
	return constraints
}
