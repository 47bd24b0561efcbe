package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/module"
)

// apiFailures applies the API rules to an instance, for the resources in which the general run found no such fault.
func (c *Checker) apiFailures(result *Result) (failures []Failure) {
	for _, decl := range c.Module.Decls {
		rules, body := cloud.APIRules()[decl.Type], result.bodies[decl.Index]
		if decl.Kind != module.Resource || rules == nil || !c.mayReachCloud(decl) || anyError(body.findings) {
			continue
		}
		isReported := func(d diag.Diagnostic) bool {
			return (d.Code == diag.APIRule || d.Severity == diag.Error) && d.Path == decl.File.Path && decl.Span().Covers(d.Span)
		}
		if _, known := c.head(decl).repeat.presence(); !known {
			continue
		}
		d := c.newDeclChecker(decl, &unit{}, nil)
		d.eachInstance(func(string) { d.checkAPIRules(rules) })
		if len(d.unit.findings) > 0 && !slices.ContainsFunc(c.General.Diagnostics, isReported) {
			f := d.unit.findings[0]
			failures = append(failures, Failure{Diagnostic: f.Diagnostic, Inputs: c.inputsRead(d.unit.reads)})
		}
		c.recycle(d)
	}
	return failures
}
