package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// frame is the state of the unit being worked on.
type frame struct {
	decl  *module.Decl // nil outside a declaration
	file  *syntax.File
	owner *types.Owner // made on first use
	unit  *unit
	facts *Facts      // nil unless recording
	self  *types.Type // one instance of the declaration
	place

	// item is the one being typed in the declaration's body. Those that are unaffected are passed over.
	item, unaffected items

	// risks counts the operations so far that may fail, which tells try and can when one cannot.
	risks int
	// picks counts the reads so far of an instance or element that may not exist.
	picks int
	// fuel is how many more elements loops may type one by one.
	fuel int
	// outgrown means that a type has passed a limit.
	outgrown bool
}

// place is what the constructs around an expression establish. Whoever changes it puts it back.
type place struct {
	scope     *Binding
	splatItem *types.Type
	// templateVars replaces the module's names inside a template that a function renders.
	templateVars *types.Type
	// assumed stands in for the variable being validated.
	assumed *types.Type

	// level counts the enclosing constructs that may skip this expression.
	// A finding is certain, relative to a construct, if their levels are equal.
	level int
	// dead means that a constant rules this expression out.
	dead bool
	// noInstances means that the block has no instances, so only types can be at fault.
	noInstances bool
	// triggering means that this is an entry of a trigger, which alone may name an action.
	triggering bool
	// repeated means that this expression is also typed elsewhere, so it is not counted.
	repeated bool
	// constant forbids references and calls.
	constant bool
	// secret means that a constant here is the default of a sensitive or ephemeral variable.
	secret bool
	// unstored means that values here are never stored, so they may be ephemeral.
	unstored bool
	// destroying means that the resource is being destroyed, so little else can be read.
	destroying bool
	// test is set in a test or mock file.
	test *testScope
}

// finding is a diagnostic that guards around it may still take back. A zero severity withdraws it.
type finding struct {
	diag.Diagnostic
	level int
	// static findings are made before evaluation, so no guard protects them.
	static bool
	// declared marks an access that a declared type rules out.
	declared bool
	// meant is the argument or block type that a misplaced or misspelt name stands for.
	meant string
}

// report records a static finding. The result is valid until the next one.
func (c *Checker) report(code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	c.risks++
	c.unit.findings = append(c.unit.findings, finding{Diagnostic: code.At(c.file.Path, span, format, args...), level: c.level, static: true})
	return &c.unit.findings[len(c.unit.findings)-1]
}

// fail records a fault that evaluation meets whatever the values are.
func (c *Checker) fail(code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	if c.dead {
		c.risks++
		return &finding{}
	}
	f := c.report(code, span, format, args...)
	f.static = false
	return f
}

// failByValue records a fault that rests on a constant or a length.
func (c *Checker) failByValue(code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	if c.noInstances && !c.readsOnlyConstants() {
		c.risks++
		return &finding{}
	}
	return c.fail(code, span, format, args...)
}

// readsOnlyConstants reports whether all that the unit has read so far comes from literals.
// Terraform validates a block with such values whether or not it has instances.
func (c *Checker) readsOnlyConstants() bool {
	if c.General != nil || c.level > 1 {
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

// failWith records a fault of the type system.
func (c *Checker) failWith(fault *types.Fault, code *diag.Code, span syntax.Span, format string, args ...any) *finding {
	if fault.Kind == types.NullUse {
		code = diag.NullValue
	}
	if fault.ByValue {
		return c.failByValue(code, span, format, args...)
	}
	return c.fail(code, span, format, args...)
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

func (f *finding) demote() {
	if f.Severity == diag.Error {
		f.Severity = diag.Warning
	}
}

// doubtName tempers an unknown name that rests on a schema of another version.
func (f *finding) doubtName(marks types.Marks, near string) {
	if marks&types.Inexact == 0 {
		return
	}
	f.demote()
	if near == "" {
		f.Severity = 0
	}
}

// doubt tempers any other finding that does. Kinds hardly change within a major version.
func (f *finding) doubt(marks types.Marks, ofKind bool) {
	if marks&types.Outdated != 0 || marks&types.Inexact != 0 && !ofKind {
		f.demote()
	}
}

func (f *finding) isCertainAt(level int) bool { return f.Severity == diag.Error && f.level <= level }

func appendFindings(diagnostics []diag.Diagnostic, findings []finding) []diag.Diagnostic {
	for _, f := range findings {
		if f.Severity != 0 {
			diagnostics = append(diagnostics, f.Diagnostic)
		}
	}
	return diagnostics
}

// absorb runs work and takes back the faults that its evaluation meets.
func (c *Checker) absorb(work func()) (faults []finding) {
	mark := len(c.unit.findings)
	work()
	kept := c.unit.findings[:mark]
	for _, f := range c.unit.findings[mark:] {
		if f.static {
			kept = append(kept, f)
		} else if f.Severity != 0 {
			faults = append(faults, f)
		}
	}
	c.unit.findings = kept
	return faults
}

// restore puts absorbed faults back, unless this place rules them out.
func (c *Checker) restore(faults []finding, extraLevel int) {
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

// peek types an expression that is checked elsewhere.
func (c *Checker) peek(expr syntax.Expr) *types.Type {
	outer, facts, mark := c.place, c.facts, len(c.unit.findings)
	c.repeated, c.dead, c.facts = true, true, nil
	value := c.eval(expr)
	c.place, c.facts, c.unit.findings = outer, facts, c.unit.findings[:mark]
	return value
}

// siteOf returns where a name written in the current declaration stands.
func (c *Checker) siteOf(span syntax.Span) types.Site {
	if c.decl == nil || c.file != c.decl.File {
		return types.Site{}
	}
	if c.owner == nil {
		c.owner = c.decl.Owner()
	}
	return types.Site{Owner: c.owner, Span: span.Shift(-c.decl.Span().Start)}
}
