package check

import (
	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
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
	// providerRules are those of the body being checked.
	providerRules lang.Rules
	// fuel is how many more elements loops may type one by one.
	fuel int
	// lastRead lets a decoder see which file its argument read.
	lastRead *data.File
	// guardTests holds whether a guard tests for an attribute, which each pass of a loop asks again.
	guardTests map[guardTest]bool
	// outgrown means that a type has passed a limit.
	outgrown bool
}

// place is what the constructs around an expression establish. Whoever changes it puts it back.
type place struct {
	scope     resolve.Scope
	splatItem *types.Type
	// templateVars holds the variables of a template that a function renders.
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
	// repeated means that this expression is also typed elsewhere, so it is not counted.
	repeated bool
	// secret means that a constant here is the default of a sensitive or ephemeral variable.
	secret bool
	// unstored means that values here are never stored, so they may be ephemeral.
	unstored bool
	// test is set in a test or mock file.
	test *testScope
}

// isRecording reports whether an editor's query wants the facts about each node.
func (c *frame) isRecording() bool { return c.facts != nil }

func (c *frame) inTestFile() bool { return c.test != nil }

// peek types an expression that is checked elsewhere.
func (c *evaluator) peek(expr syntax.Expr) *types.Type {
	outer, facts, mark := c.place, c.facts, len(c.unit.findings)
	c.repeated, c.dead, c.facts = true, true, nil
	value := c.eval(expr)
	c.place, c.facts, c.unit.findings = outer, facts, c.unit.findings[:mark]
	return value
}

// siteOf returns where a name written in the current declaration stands.
func (c *frame) siteOf(span syntax.Span) types.Site {
	if c.decl == nil || c.file != c.decl.File {
		return types.Site{}
	}
	if c.owner == nil {
		c.owner = c.decl.Owner()
	}
	return types.Site{Owner: c.owner, Span: span.Shift(-c.decl.Span().Start)}
}
