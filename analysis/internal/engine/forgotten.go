package engine

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/module"
)

// forgottenValues warns of a required variable that all environments set but one.
// It takes two others for a sign that the value does not come from the command line.
func forgottenValues(general *check.Result, scenarios []*Scenario) (found []diag.Diagnostic) {
	if len(scenarios) < 3 {
		return nil
	}
	for _, decl := range general.Module.Decls {
		if decl.Kind != module.Variable || decl.Shadowed || general.Variable(decl.Name).Default != nil {
			continue
		}
		lacking := slices.DeleteFunc(slices.Clone(scenarios), func(s *Scenario) bool { return s.Values[decl.Name] != nil })
		if len(lacking) != 1 || !setsAlike(lacking[0], scenarios) || mayComeFromElsewhere(decl, general, scenarios) {
			continue
		}
		at := decl.NameAt()
		d := diag.MissingArgument.At(at.Path, at.Span,
			"with %s: %s has no value, though every other environment gives one", lacking[0].Name, decl.Address)
		d.Severity, d.Related = diag.Warning, []diag.Related{{Location: lacking[0].At, Message: "this does not set it"}}
		found = append(found, d)
	}
	return found
}

// setsAlike reports whether a scenario sets at least half as many variables as any other. A smaller file is passed along with others.
func setsAlike(scenario *Scenario, all []*Scenario) bool {
	return !slices.ContainsFunc(all, func(other *Scenario) bool { return len(other.Values) > 2*len(scenario.Values) })
}

// mayComeFromElsewhere reports whether a variable is a secret, or is left blank where the real value is not needed.
func mayComeFromElsewhere(decl *module.Decl, general *check.Result, scenarios []*Scenario) bool {
	return general.TypeOf(decl).IsSecret() || slices.ContainsFunc(scenarios, func(s *Scenario) bool {
		value := s.Values[decl.Name]
		if value == nil {
			return false
		}
		text, isString := value.AsString()
		return value.IsSecret() || isString && text == ""
	})
}
