package engine

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// Scenario is a set of values that is known to reach a root module, and where they are written.
// It is checked as a module call is: as an instance of the module's general result.
type Scenario struct {
	check.Given
	// Name completes "with ...", as in `env/prod.tfvars` or `workspace "live"`.
	Name string
	// At is where the scenario as a whole is declared.
	At syntax.Location
	// ValuesAt holds where each of Values is written.
	ValuesAt map[string]syntax.Location

	// isInferred means that the code only suggests it, so its failures are warnings.
	isInferred bool
}

// Set gives a variable a value. It replaces any that the variable has.
func (s *Scenario) Set(name string, value *types.Type, at syntax.Location) {
	if s.Values == nil {
		s.Values, s.ValuesAt = map[string]*types.Type{}, map[string]syntax.Location{}
	}
	s.Values[name], s.ValuesAt[name] = value, at
}

// Outcome is a module as checked in one scenario.
type Outcome struct {
	Scenario *Scenario
	// Failures are the faults that the scenario is certain to meet, other than those of the general result.
	Failures []check.Failure
	// Reads are the folders that it depends on.
	Reads []string
}

// rootFanOut gives each call of a root the budget that it has in general, so that the two share instances.
func rootFanOut(general *check.Result) int { return limit.InstanceFanOut * general.Module.Calls }

func (h *host) outcome(general *check.Result, scenario *Scenario) (*Outcome, error) {
	r, err := h.inScenario(general, scenario)
	if err != nil {
		return nil, err
	}
	return &Outcome{Scenario: scenario, Failures: r.result.Failures, Reads: r.reads}, nil
}

// AtValues reports the failures where the scenario is written, as those of a module call are.
// It suits a scenario that stands in another folder than its module.
func (o *Outcome) AtValues() (found []diag.Diagnostic) {
	for _, failure := range o.Failures {
		at := o.Scenario.At
		if len(failure.Inputs) == 1 {
			at = o.Scenario.ValuesAt[failure.Inputs[0]]
		}
		found = append(found, failure.AtCaller(at, "the module"))
	}
	return found
}

// mostNamed is how many scenarios a message names, and how many values of each it links to.
const mostNamed = 3

// atFaults reports each failure once, in the module's own code, with the scenarios that meet it.
// The first of those decides its wording and severity.
func atFaults(outcomes []*Outcome) (found []diag.Diagnostic) {
	type fault struct {
		syntax.Location
		code *diag.Code
	}
	index := map[fault]int{}
	var names [][]string
	for _, o := range outcomes {
		for _, failure := range o.Failures {
			key := fault{failure.Location, failure.Code}
			i, seen := index[key]
			if !seen {
				i, index[key] = len(found), len(found)
				d := failure.Diagnostic
				// A fix that suits one scenario may break the others.
				d.Related, d.Fixes = slices.Clone(d.Related), nil
				if o.Scenario.isInferred {
					d.Severity = diag.Warning
				}
				found, names = append(found, d), append(names, nil)
			}
			names[i] = append(names[i], o.Scenario.Name)
			found[i].Related = o.Scenario.appendLinks(found[i].Related, failure)
		}
	}
	for i := range found {
		found[i].Summary = fmt.Sprintf("with %s: %s", listNames(names[i]), found[i].Summary)
	}
	return found
}

// appendLinks adds the values that a failure depends on. Scenarios may share one.
func (s *Scenario) appendLinks(related []diag.Related, failure check.Failure) []diag.Related {
	var links []diag.Related
	for _, name := range failure.Inputs[:min(len(failure.Inputs), mostNamed)] {
		links = append(links, diag.Related{Location: s.ValuesAt[name], Message: "var." + name + " is set here"})
	}
	if len(links) == 0 || s.Workspace != "" {
		links = append(links, diag.Related{Location: s.At, Message: s.Name})
	}
	for _, link := range links {
		if !slices.Contains(related, link) {
			related = append(related, link)
		}
	}
	return related
}

func listNames(names []string) string {
	if len(names) > mostNamed+1 {
		names = append(names[:mostNamed:mostNamed], fmt.Sprintf("%d more", len(names)-mostNamed))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
