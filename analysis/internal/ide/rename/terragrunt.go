package rename

import (
	"fmt"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/module"
)

// checkSharedInputs refuses to rename an input that an included file also gives to a module which cannot be seen.
func (r *renaming) checkSharedInputs() error {
	for _, m := range r.found.Occurrences {
		if m.Role != xref.Sets || r.target.Kind != module.Variable || !r.Snapshot.IsTerragrunt(m.Path) {
			continue
		}
		if _, all := r.Snapshot.ModulesGivenInputs(r.Ctx, m.Path); !all {
			return fmt.Errorf("the input at %s also goes to a module that is not at hand, which may use it", r.place(m.Location))
		}
	}
	return nil
}

// checkUnits compares Terragrunt's units before and after the changes. Terragrunt passes over an input that no
// variable takes, so one that is left behind in a local, a data file or a flag would be lost without a word.
func (r *renaming) checkUnits(changes []change, after *engine.Snapshot) error {
	if r.target.Class != xref.Declaration {
		return nil
	}
	places := []string{r.target.Dir}
	for _, c := range changes {
		if !r.Snapshot.IsTerragrunt(c.Path) {
			places = append(places, filepath.Dir(c.Path))
		} else if r.Snapshot.UnitFor(c.Path) != c.Path {
			places = append(places, c.Path)
		}
	}
	var units []string
	for _, place := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(places, r.found.Carriers)))) {
		units = append(units, r.Snapshot.UnitsAround(place)...)
	}
	for _, unit := range slices.Compact(slices.Sorted(slices.Values(units))) {
		if err := r.compareUnit(unit, r.Snapshot.StateOfUnit(r.Ctx, unit), after.StateOfUnit(r.Ctx, unit)); err != nil {
			return err
		}
	}
	return nil
}

func (r *renaming) compareUnit(unit string, before, after engine.UnitState) error {
	if i := slices.Index(before.Set, r.target.Name); i >= 0 && r.target.Kind == module.Variable && !slices.Contains(after.Set, r.target.Name) {
		before.Set[i] = r.name
	}
	for _, name := range before.Set {
		if !slices.Contains(after.Set, name) {
			return fmt.Errorf("%s would no longer set %q: its value comes from a place that tfls cannot rename", r.relative(unit), r.target.Name)
		}
	}
	for _, name := range after.Set {
		if !slices.Contains(before.Set, name) {
			return fmt.Errorf("%s has an input %q that nothing takes today, and it would start to count", r.relative(unit), name)
		}
	}
	// Hints count too, since a name that may be generated gets no more.
	for _, code := range [...]*diag.Code{diag.UndeclaredName, diag.UnknownAttribute, diag.FutileTry} {
		isOther := func(d diag.Diagnostic) bool { return d.Code != code }
		had, has := slices.DeleteFunc(slices.Clone(before.Diagnostics), isOther), slices.DeleteFunc(slices.Clone(after.Diagnostics), isOther)
		if len(has) > len(had) {
			isNew := func(d diag.Diagnostic) bool {
				return !slices.ContainsFunc(had, func(old diag.Diagnostic) bool { return old.Summary == d.Summary })
			}
			added := has[max(0, slices.IndexFunc(has, isNew))]
			return fmt.Errorf("%s uses the name where tfls cannot rename it, and would fail: %s", r.relative(unit), added.Summary)
		}
	}
	return nil
}
