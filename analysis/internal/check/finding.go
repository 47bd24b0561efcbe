package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// finding is a diagnostic that guards around it may still take back.
type finding struct {
	diag.Diagnostic
	level int
	// withdrawn findings are never shown.
	withdrawn bool
	// static findings are made before evaluation, so no guard protects them.
	static bool
	// declared marks an access that a declared type rules out.
	declared bool
	// meant is the argument or block type that a misplaced or misspelt name stands for.
	meant string
	// correction is set if a provider refuses a string, which a caller of the module may have written.
	correction correction
}

// report records a finding that holds whether or not the code is ever evaluated.
// Like those of the other report methods, its result is valid until the next finding.
func (c *frame) report(code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	c.risks++
	c.unit.findings = append(c.unit.findings, finding{Diagnostic: code.At(c.file.Path, span, format, args...), level: c.level, static: true})
	return &c.unit.findings[len(c.unit.findings)-1]
}

// reportIfReached records an error that evaluation meets whatever the values are, unless a constant rules this code out.
func (c *frame) reportIfReached(code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	if c.dead {
		c.risks++
		return &finding{withdrawn: true}
	}
	f := c.report(code, span, format, args...)
	f.static = false
	return f
}

// reportIfInstantiated records an error that is based on a constant or a length, unless the block has no instances.
func (c *evaluator) reportIfInstantiated(code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	if c.noInstances && !c.readsOnlyConstants() {
		c.risks++
		return &finding{withdrawn: true}
	}
	return c.reportIfReached(code, span, format, args...)
}

// readsOnlyConstants reports whether all that the unit has read so far comes from literals.
// Terraform validates a block with such values whether or not it has instances.
func (c *evaluator) readsOnlyConstants() bool {
	if c.isInstance() || c.level > 1 {
		return false
	}
	seen := map[*module.Decl]bool{}
	for queue := []*unit{c.unit}; len(queue) > 0; queue = queue[1:] {
		for _, r := range queue[0].reads {
			decl := c.Module.Lookup(r.address)
			if decl == nil || decl.Kind != module.Local {
				return false
			}
			if !seen[decl] {
				seen[decl], queue = true, append(queue, c.head(decl))
			}
		}
	}
	return true
}

// reportFault records a fault from package types, by whichever of the two methods above suits it.
func (c *evaluator) reportFault(fault *types.Fault, code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	if fault.Kind == types.NullUse {
		code = diag.NullValue
	}
	if fault.ByValue {
		return c.reportIfInstantiated(code, span, format, args...)
	}
	return c.reportIfReached(code, span, format, args...)
}

func (f *finding) explain(sentence string) *finding {
	if f.Detail != "" && sentence != "" {
		f.Detail += " "
	}
	f.Detail += sentence
	return f
}

func (f *finding) relate(at syntax.Location, message string) *finding {
	f.Related = append(f.Related, diag.Related{Location: at, Message: message})
	return f
}

func (f *finding) withdraw() { f.withdrawn = true }

func (f *finding) isError() bool { return !f.withdrawn && f.Severity == diag.Error }

func (f *finding) demote() {
	if f.isError() {
		f.Severity = diag.Warning
	}
}

func (f *finding) isCertainAt(level int) bool { return f.isError() && f.level <= level }

func appendFindings(diagnostics []diag.Diagnostic, findings []finding) []diag.Diagnostic {
	for _, f := range findings {
		if !f.withdrawn {
			diagnostics = append(diagnostics, f.Diagnostic)
		}
	}
	return diagnostics
}

func (c *frame) diagnostics() []diag.Diagnostic { return appendFindings(nil, c.unit.findings) }

// hasFindingsSince and discardSince take a mark, which is the number of findings that the unit had at some point.
func (c *frame) hasFindingsSince(mark int) bool { return len(c.unit.findings) > mark }

func (c *frame) discardSince(mark int) { c.unit.findings = c.unit.findings[:mark] }

// absorb runs work and takes back the faults that its evaluation meets.
func (c *frame) absorb(work func()) (faults []finding) {
	mark := len(c.unit.findings)
	work()
	kept := c.unit.findings[:mark]
	for _, f := range c.unit.findings[mark:] {
		if f.static {
			kept = append(kept, f)
		} else if !f.withdrawn {
			faults = append(faults, f)
		}
	}
	c.unit.findings = kept
	return faults
}

// restore puts absorbed faults back, unless this place rules them out.
func (c *frame) restore(faults []finding, extraLevel int) {
	for _, f := range faults {
		f.level += extraLevel
		if !c.dead {
			c.unit.findings = append(c.unit.findings, f)
		}
	}
}

func anyCertain(faults []finding, level int) bool {
	return slices.ContainsFunc(faults, func(f finding) bool { return f.isCertainAt(level) })
}
