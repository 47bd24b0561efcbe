package check

import (
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
)

// declChecker checks one unit of a declaration.
type declChecker struct{ bodyChecker }

func (c *Checker) newDeclChecker(decl *module.Decl, u *unit, facts *Facts) *declChecker {
	d := &declChecker{}
	d.Checker = c
	d.frame = frame{decl: decl, file: decl.File, unit: u, facts: facts, fuel: limit.LoopPasses}
	d.scope = resolve.InDecl(c.Module, decl)
	return d
}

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
	if decl.Kind == module.Local {
		return
	}
	def := decl.Def
	contents := c.Module.Contents(def, decl.Block.Label(0), decl.Provider)
	if decl.Provider != nil {
		c.checkType(def)
	}
	if decl.Kind == module.Call {
		c.unit.volatile = true
		if head.child != nil {
			contents = def.Body.With(head.child.Inputs())
		}
	}
	c.unstored, c.self = def.Ephemeral, head.repeat.one(head.value)
	head.repeat.run(c, func() { c.content(decl.Body, contents, headerOf(decl.Block)) })
	c.checkRules(head)
}
