package check

import (
	"errors"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

func init() {
	rulesOf[lang.ComponentKind] = kindRules{head: (*declChecker).stackCallHead, body: (*declChecker).checkStackCall}
	rulesOf[lang.EmbeddedStackKind] = rulesOf[lang.ComponentKind]
	rulesOf[lang.StackRemovedKind] = kindRules{head: (*declChecker).stackCallHead, body: (*declChecker).checkStackRemoved}
	rulesOf[lang.StackProviderKind] = kindRules{head: (*declChecker).stackProviderHead, body: (*declChecker).checkStackProvider}
	rulesOf[lang.RequirementsKind] = kindRules{body: (*declChecker).checkStackRequirements}
}

func (c *Checker) isStack() bool { return c.Module.Language == lang.Stack }

// stackCallHead is callHead in a stack, which puts off whatever needs a value that is known only after apply.
func (c *declChecker) stackCallHead() {
	c.callHead()
	c.unit.value = c.unit.value.UnmarkDeep(types.AfterApply)
	c.unit.findings = slices.DeleteFunc(c.unit.findings, func(f finding) bool { return f.Code == diag.KnownAfterApply })
}

// calledStack returns the stack that the current deployment or embedded stack runs, or nil. One that is not local is not followed.
func (c *declChecker) calledStack() *Result {
	if c.isInstance() {
		return c.General.heads[c.decl.Index].child
	}
	from := c.decl.Source()
	if !source.IsLocal(from) {
		return nil
	}
	stack, err := c.Host.Stack(from)
	switch attribute := c.enter("source"); {
	case attribute == nil || c.decl.Kind == lang.DeploymentKind:
	case errors.Is(err, ErrRecursive):
		c.report(diag.Cycle, attribute.Value.Range(), "the stack %q leads back to this one, so the embedding would never end", from)
	case errors.Is(err, ErrNoStack):
		f := c.report(diag.MissingModule, attribute.Value.Range(), "there are no .tfcomponent.hcl files in %q", from)
		if absence := c.Host.WhyAbsent(from); absence.Ignored || absence.Submodule != "" {
			f.explain("A build step or a submodule may supply them.").demote()
		}
	}
	return stack
}

func (c *declChecker) checkStackCall() {
	if c.isInstance() {
		return
	}
	c.checkStackSource()
	c.checkStackDependencies()
	if child := c.head(c.decl).child; child != nil {
		c.checkMissingInputs(child)
		c.checkComponentModule(child)
	}
}

func (c *declChecker) checkStackSource() {
	if c.decl.CallsStack() && !source.IsLocal(c.decl.Source()) {
		return // a registry's addresses for stacks have other forms than those for modules
	}
	c.checkSource()
	if isRegistrySource(c.textArgument("source")) && c.decl.Body.Attribute("version") == nil {
		c.report(diag.MissingArgument, headerOf(c.decl.Block), `the argument "version" is required for a source in a registry`)
	}
}

func (c *declChecker) checkStackDependencies() {
	if attribute := c.enter("depends_on"); attribute != nil {
		c.eachReference(attribute.Value, func(r resolve.Reference) {
			if r.Decl != nil && !r.Decl.Kind.IsCall() {
				c.report(diag.InvalidReference, r.Span(), "depends_on takes components and embedded stacks, not a %s", r.Decl.Kind.Noun())
			}
		})
	}
}

func (c *declChecker) checkStackRemoved() {
	from := c.enter("from")
	if from == nil || c.isInstance() {
		return
	}
	c.checkStackSource()
	root, steps := resolve.Chain(from.Value, nil)
	for _, step := range steps {
		if index, ok := step.(*syntax.Index); ok {
			c.head(c.decl).repeat.bindAny(c)
			c.eval(index.Key)
		}
	}
	if name, ok := root.(*syntax.Name); ok {
		c.checkRemovedAddress(c.scope.Resolve(name, steps), len(steps))
	}
	unsuited := "inputs"
	if c.decl.CallsStack() {
		unsuited = "providers"
	}
	if attribute := c.enter(unsuited); attribute != nil {
		c.report(diag.InvalidArgument, attribute.Name.Span, "a removed block takes providers for a component, and inputs for an embedded stack")
	}
	if child := c.head(c.decl).child; child != nil && !c.decl.CallsStack() {
		c.checkComponentModule(child)
	}
}

func (c *declChecker) checkRemovedAddress(r resolve.Reference, steps int) {
	c.read(r.Address)
	switch {
	case !r.Address.Kind.IsCall() && !c.scope.Language.Prefix(r.Root.Name).IsCall():
		c.report(diag.InvalidReference, r.Span(), "from takes the address of a component or an embedded stack")
	case r.Decl != nil && r.Taken == steps:
		c.report(diag.InvalidArgument, r.Span(), "%s is still declared, so only one of its instances can be removed", r.Address).
			relate(r.Decl.NameAt(), "declared here")
	}
}

// stackCallEdges is graph.edges for a component or an embedded stack. A component is planned as a whole,
// but an output of an embedded stack may not need its inputs, and a provider that the module does not use is never configured.
func (g *graph) stackCallEdges(v vertex) (edges []edge) {
	decl := v.decl
	for _, attribute := range decl.Body.Attributes {
		if name := attribute.Name.Name; name == "for_each" || name == "inputs" && decl.Kind == lang.ComponentKind {
			edges = append(edges, g.references(v, decl.File, attribute.Value)...)
		}
	}
	needs := providerNeeds(g.result.childOf(decl), map[*Result]needs{})
	for _, item := range module.PassedProviders(decl.Body) {
		if needs[providerAddress(item.Key)] != nil {
			edges = append(edges, g.references(v, decl.File, item.Value)...)
		}
	}
	return edges
}

// stackConstraint reads the types in which a stack differs from a module. It returns nil for any other.
func (c *evaluator) stackConstraint(expr syntax.Expr) *types.Type {
	if !c.isStack() {
		return nil
	}
	if name, ok := expr.(*syntax.Name); ok && name.Name == "any" {
		c.report(diag.InvalidType, name.Span, "a stack has no type any: write the exact type")
		return failed
	}
	call, ok := expr.(*syntax.Call)
	if !ok || call.Name.Name != "providerconfig" || len(call.Args) != 1 {
		return nil
	}
	if name, _ := module.ProviderRef(call.Args[0]); name.Name != "" {
		c.checkRequired(name)
	}
	return unknown
}
