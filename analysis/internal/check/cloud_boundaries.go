package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// mayHaveBoundaries reports whether anything in the module says which region, subscription or project it is in.
func (c *Checker) mayHaveBoundaries() bool {
	return slices.ContainsFunc(c.Module.Decls, func(decl *module.Decl) bool {
		return decl.Kind == module.ProviderConfig || decl.Kind.HasType() && firstOf(decl.Body, "region", "project") != nil
	})
}

// checkBoundaries reports references to objects in another region, subscription or project. The prefix names a nested block.
func (c *declChecker) checkBoundaries(body *syntax.Body, prefix string) {
	for _, attribute := range body.Attributes {
		for _, boundary := range cloud.Boundaries()[prefix+attribute.Name.Name] {
			if boundary.Users.Has(c.decl.Type) {
				for _, target := range c.objectsBehind(attribute.Value, 0) {
					c.checkReach(attribute, target, boundary)
				}
			}
		}
	}
	for _, block := range body.Blocks {
		if block.Type.Name != "dynamic" {
			c.checkBoundaries(block.Body, block.Type.Name+".")
		}
	}
}

// objectsBehind returns the resources and data sources whose attributes an expression passes on.
func (c *evaluator) objectsBehind(expr syntax.Expr, hops int) (found []*module.Decl) {
	var parts []syntax.Expr
	switch expr := unwrap(expr).(type) {
	case *syntax.Tuple:
		parts = expr.Elements
	case *syntax.Splat:
		parts = []syntax.Expr{expr.Source}
	case *syntax.Call:
		if expr.Name.Name == "one" || slices.Contains(passesArguments, expr.Name.Name) {
			parts = expr.Args
		}
	default:
		switch r, rest := c.scope.ResolveExpr(expr); {
		case r.Decl == nil:
		case r.Decl.Kind.HasType():
			return []*module.Decl{r.Decl}
		case r.Decl.Kind == module.Local && len(rest) == 0 && c.mayFollow(hops):
			return c.objectsBehind(r.Decl.Final().Attribute.Value, hops+1)
		}
	}
	for _, part := range parts {
		found = append(found, c.objectsBehind(part, hops)...)
	}
	return found
}

func (c *declChecker) checkReach(attribute *syntax.Attribute, target *module.Decl, boundary *cloud.Boundary) {
	// A data source that is found by its link is wherever that says, and a key's replicas share its id.
	if !boundary.Targets.Has(target.Type) || !c.mayReachCloud(target) || firstOf(target.Body, "self_link", "multi_region") != nil {
		return
	}
	own, other := c.settingHolder(c.decl, boundary.Setting), c.settingHolder(target, boundary.Setting)
	if other == nil || boundary.Fixed == "" && (own == nil || own == other) {
		return
	}
	wanted, actual := boundary.Fixed, c.settingByDefault(other, boundary.Setting)
	if wanted == "" && actual != "" {
		wanted = c.settingByDefault(own, boundary.Setting)
	}
	if wanted == "" || actual == "" || strings.EqualFold(wanted, actual) || isNumber(wanted) != isNumber(actual) {
		return
	}
	span := attribute.Value.Range()
	var f *finding
	if boundary.Fixed != "" {
		f = c.report(diag.ForeignResource, span, "%s must be in %s to be used here", target.Address, boundary.Fixed)
	} else {
		f = c.report(diag.ForeignResource, span, "%s is in another %s than %s", target.Address, boundary.Noun(), c.decl.Address)
	}
	setting := syntax.Location{Path: other.File.Path, Span: other.Body.Attribute(boundary.Setting).Name.Span}
	f.explain("This comes from "+boundary.Source+".").relate(setting, "its "+boundary.Noun()+" is set here")
}

// isNumber tells a project's number from its id, which may be of the same project.
func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

// configOf returns the address of the provider configuration that a resource uses.
func configOf(resource *module.Decl) module.Address {
	if attribute := resource.Body.Attribute("provider"); attribute != nil {
		return providerAddress(attribute.Value)
	}
	return module.Address{Kind: module.ProviderConfig, Type: module.ImpliedProvider(resource.Type)}
}

// settingHolder returns a resource if it has one of its provider's settings itself, or else the provider block that has it, or nil.
func (c *Checker) settingHolder(resource *module.Decl, setting string) *module.Decl {
	for _, holder := range [...]*module.Decl{resource, c.Module.Lookup(configOf(resource))} {
		if holder != nil && holder.Body.Attribute(setting) != nil {
			return holder
		}
	}
	return nil
}

// settingByDefault returns the constant value of a setting, or "". In a provider block, variables take their defaults.
func (c *Checker) settingByDefault(holder *module.Decl, setting string) string {
	d := c.newDeclChecker(holder, &unit{}, nil)
	c.head(holder).repeat.bindAny(d)
	expr := d.enter(setting).Value
	value := d.peek(expr)
	if !value.IsConstant() && holder.Kind == module.ProviderConfig {
		value = d.evalEarly(expr, &earlyMode{defaults: true})
	}
	text, _ := value.AsString()
	return text
}
