package check

import (
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
)

// declChecker checks one unit of a declaration.
type declChecker struct{ bodyChecker }

// kindRules is what a kind of declaration needs beyond its row in the table of its language. Either function may be nil.
type kindRules struct {
	// head sets the type that a reference to the declaration has.
	head func(*declChecker)
	// body runs after the body has been checked against its schema.
	body func(*declChecker)
}

// rulesOf holds the kinds of the languages other than configuration. The file of each language's rules adds its own.
var rulesOf = map[module.Kind]kindRules{}

func (c *Checker) newDeclChecker(decl *module.Decl, u *unit, facts *Facts) *declChecker {
	var d *declChecker
	if last := len(c.spare) - 1; last >= 0 {
		d, c.spare = c.spare[last], c.spare[:last]
	} else {
		d = &declChecker{}
	}
	d.Checker = c
	d.frame = frame{decl: decl, file: decl.File, unit: u, facts: facts, fuel: limit.LoopPasses}
	d.scope = resolve.InDecl(c.Module, decl)
	return d
}

// recycle takes back a declChecker that is done. They are large, and each unit needs one.
func (c *Checker) recycle(d *declChecker) { c.spare = append(c.spare, d) }

func (c *declChecker) typeHead() {
	switch c.decl.Kind {
	case module.Variable:
		c.variableHead()
	case module.Local:
		c.localHead()
	case module.Output:
		c.outputHead()
	case module.Call:
		c.callHead()
	case module.Resource, module.Data, module.Ephemeral, module.Action:
		c.resourceHead()
	case module.ProviderConfig, module.Import:
		c.unit.repeat = c.repetition()
		c.unit.value = c.unit.repeat.instances(unknown)
	default:
		c.unit.value = unknown
		if head := rulesOf[c.decl.Kind].head; head != nil {
			head(c)
		}
	}
}

func (c *declChecker) localHead() {
	part := c.decl.Final()
	c.file = part.File
	c.unit.value = c.eval(part.Attribute.Value)
}

// checkBody checks all of the current declaration that its head does not.
func (c *declChecker) checkBody(head *unit) {
	decl := c.decl
	c.checkNamesInDecl(head)
	if decl.Kind == module.Local || decl.Kind == lang.ArgumentKind {
		return
	}
	def := decl.Def
	contents := c.Module.Contents(def, decl.Block.Label(0), decl.Provider)
	if decl.Provider != nil {
		c.checkType(def)
	}
	if decl.Kind == module.Call {
		// The child is part of what the body is given, but the providers that are passed are not among its readings.
		c.unit.volatile = head.child == nil || decl.Body.Attribute("providers") != nil
		if head.child != nil {
			contents = def.Body.With(head.child.Inputs())
		}
	}
	c.unstored, c.self = def.Ephemeral, head.repeat.one(head.value)
	head.repeat.run(c, func() { c.content(decl.Body, contents, headerOf(decl.Block)) })
	c.checkRules(head)
	if body := rulesOf[decl.Kind].body; body != nil && !decl.Body.Partial {
		body(c)
	}
}
