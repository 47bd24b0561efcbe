package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// readTarget returns nil for what is not the whole address of a resource or a module call.
func readTarget(expr syntax.Expr) resolve.Target {
	if t, _, whole := resolve.ReadTarget(expr); whole {
		return t
	}
	return nil
}

// target reads an address and types its keys.
func (c *bodyChecker) target(expr syntax.Expr) (resolve.Target, bool) {
	t := readTarget(expr)
	if t == nil {
		if step, ok := expr.(*syntax.GetAttr); !isBad(expr) && (!ok || step.Name.Name != "") {
			c.report(diag.InvalidReference, expr.Range(), "expected the address of a resource or module, such as aws_vpc.main or module.network")
		}
		return nil, false
	}
	if c.isRecording() {
		c.facts.References[t[0].Step] = t[0].Address
	}
	for _, h := range t {
		if h.Key != nil {
			c.eval(h.Key)
		}
	}
	return t, t.Last().Name != ""
}

// findTarget returns the declaration at a target. If there is none, it returns the module
// that provably lacks a part of it, or nil.
func (c *bodyChecker) findTarget(t resolve.Target) (owner *module.Module, decl *module.Decl) {
	c.unit.volatile = true
	owner, head := c.Module, c.head
	for i, h := range t {
		decl = owner.Lookup(h.Address)
		if decl == nil {
			if owner.Partial || owner.Generated {
				return nil, nil
			}
			return owner, nil
		}
		c.record(h.Step, head(decl).value)
		if c.isRecording() {
			c.facts.Targets[h.Step] = Declared{owner, decl}
		}
		if i < len(t)-1 {
			child := head(decl).child
			if child == nil {
				return nil, nil
			}
			owner, head = child.Module, func(d *module.Decl) *unit { return child.heads[d.Index] }
		}
	}
	return owner, decl
}

// undeclaredTarget reports the part of a target that its owner lacks.
func (c *bodyChecker) undeclaredTarget(t resolve.Target, owner *module.Module) *finding {
	missing := t[slices.IndexFunc(t, func(h resolve.Hop) bool { return owner.Lookup(h.Address) == nil })]
	if owner != c.Module && owner.Lookup(t.Last().Address) == nil {
		missing = t.Last()
	}
	f := c.report(diag.UndeclaredName, missing.Step.Span, "the %s %s is not declared", missing.Kind.Noun(), missing.Address)
	f.Suggest(missing.Step.Name, owner.Names(missing.Kind, missing.Type))
	return f
}

// address checks the from or to of a moved, import or removed block, or the target of a test's override.
func (c *bodyChecker) address(attribute *syntax.Attribute, body *syntax.Body) {
	if c.inTestFile() {
		c.overrideTarget(attribute.Value, body)
		return
	}
	t, ok := c.target(attribute.Value)
	if !ok {
		return
	}
	owner, decl := c.findTarget(t)
	span := attribute.Value.Range()
	switch {
	case c.decl.Kind == module.Import && t.Last().Kind != module.Resource:
		c.report(diag.InvalidReference, span, "only a resource can be imported, not a %s", t.Last().Kind.Noun())
	case c.decl.Kind == module.Import && decl == nil && owner != nil:
		c.undeclaredTarget(t, owner).explain("Write the resource, or have terraform plan -generate-config-out write it.")
	case c.decl.Kind == module.Import && decl != nil && !decl.Body.Partial &&
		(t.Last().Key == nil) != (firstOf(decl.Body, "count", "for_each") == nil):
		c.report(diag.InstanceKey, span, "an import's address has an instance key exactly when the resource has count or for_each").
			relate(decl.NameAt(), "declared here")
	case c.decl.Kind == module.Moved && constantTarget(attribute) == "" && !astutil.Any(attribute.Value, astutil.Is[*syntax.Bad]):
		c.report(diag.InvalidReference, span, "the instance keys in a moved block must be constants")
	case c.decl.Kind == module.Moved && t.Last().Kind != module.Call && t.Last().Kind != module.Resource && t.Last().Kind != module.Data:
		c.report(diag.InvalidReference, span, "a moved block takes a resource or a module, and %s is neither", t.Last().Address)
	case c.decl.Kind == module.Moved && attribute.Name.Name == "to" && decl == nil && owner != nil:
		c.checkDestination(t, owner)
	case c.decl.Kind == module.Removed && t.HasKeys():
		c.report(diag.InvalidReference, span, "a removed block takes a whole resource or module, with no instance keys")
	case c.decl.Kind == module.Removed && decl != nil:
		c.stillDeclared(decl, span)
	case c.decl.Kind == module.Moved && attribute.Name.Name == "from" && body.Attribute("to") != nil:
		c.checkMove(t, readTarget(body.Attribute("to").Value), decl, span)
	}
}

// stillDeclared reports at the declaration where it can, as Terraform does.
func (c *bodyChecker) stillDeclared(decl *module.Decl, removal syntax.Span) {
	f := c.report(diag.StillDeclared, removal, "%s is still declared, but a removed block says that it is gone", decl.Address)
	if c.Module.Lookup(decl.Address) == decl {
		f.relate(f.Location, "removed here").Location = decl.NameAt()
	} else {
		f.relate(decl.NameAt(), "declared here")
	}
}

func (c *bodyChecker) checkMove(from, to resolve.Target, decl *module.Decl, span syntax.Span) {
	if to == nil {
		return
	}
	sameObject := slices.EqualFunc(from, to, func(a, b resolve.Hop) bool { return a.Address == b.Address })
	switch {
	case (from.Last().Kind == module.Call) != (to.Last().Kind == module.Call):
		c.report(diag.InvalidArgument, span, "from and to must both be resources or both be modules")
	case sameObject && !from.HasKeys() && !to.HasKeys():
		c.report(diag.InvalidArgument, span, "from and to are the same address")
	case decl == nil || len(from) > 1 && from.HasKeys() || from.Last().Key != nil || decl.Body.Partial:
	case len(to) > len(from) && to[0].Address == from[0].Address:
		// A module's content may move into a module of its own.
	case to.Last().Key != nil && firstOf(decl.Body, "count", "for_each") != nil:
		// This moves the instance without a key, which a repeated block does not have.
	case len(from) > 1 && (len(from) > 2 || firstOf(c.Module.Lookup(from[0].Address).Body, "count", "for_each") != nil):
	default:
		c.report(diag.StillDeclared, span, "%s is still declared, so it cannot have moved", from.Last().Address).
			relate(decl.NameAt(), "declared here")
	}
}
