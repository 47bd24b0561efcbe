package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
)

// target is an absolute address, such as module.app["a"].aws_vpc.main[0]: the calls on the way, then the object.
type target []hop

type hop struct {
	module.Address
	name *syntax.GetAttr
	key  syntax.Expr // nil without an instance key
}

func (t target) last() hop { return t[len(t)-1] }

func (t target) hasKeys() bool {
	return slices.ContainsFunc(t, func(h hop) bool { return h.key != nil })
}

// readTarget returns nil for what is not the address of a resource or a module call.
func readTarget(expr syntax.Expr) (t target) {
	root, steps := Chain(expr, nil)
	word, ok := root.(*syntax.Name)
	for ok {
		address, taken := AddressOf(word, steps)
		if address.Kind != module.Call && !address.Kind.HasType() {
			return nil
		}
		next := hop{Address: address, name: steps[taken-1].(*syntax.GetAttr)}
		steps = steps[taken:]
		if len(steps) > 0 {
			if index, keyed := steps[0].(*syntax.Index); keyed {
				next.key, steps = index.Key, steps[1:]
			}
		}
		t = append(t, next)
		if len(steps) == 0 {
			return t
		}
		var step *syntax.GetAttr
		step, ok = steps[0].(*syntax.GetAttr)
		if !ok || address.Kind != module.Call {
			return nil
		}
		word, steps = &syntax.Name{Span: step.Name.Span, Name: step.Name.Name}, steps[1:]
	}
	return nil
}

// target reads an address and types its keys.
func (c *bodyChecker) target(expr syntax.Expr) (target, bool) {
	t := readTarget(expr)
	if t == nil {
		if step, ok := expr.(*syntax.GetAttr); !isBad(expr) && (!ok || step.Name.Name != "") {
			c.report(diag.InvalidReference, expr.Range(), "expected the address of a resource or module, such as aws_vpc.main or module.network")
		}
		return nil, false
	}
	if c.isRecording() {
		c.facts.References[t[0].name] = t[0].Address
	}
	for _, h := range t {
		if h.key != nil {
			c.eval(h.key)
		}
	}
	return t, t.last().Name != ""
}

// resolve returns the declaration at a target. If there is none, it returns the module
// that provably lacks a part of it, or nil.
func (c *bodyChecker) resolve(t target) (owner *module.Module, decl *module.Decl) {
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
		c.record(h.name, head(decl).value)
		if c.isRecording() {
			c.facts.Targets[h.name] = Declared{owner, decl}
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
func (c *bodyChecker) undeclaredTarget(t target, owner *module.Module) *finding {
	missing := t[slices.IndexFunc(t, func(h hop) bool { return owner.Lookup(h.Address) == nil })]
	if owner != c.Module && owner.Lookup(t.last().Address) == nil {
		missing = t.last()
	}
	f := c.report(diag.UndeclaredName, missing.name.Span, "the %s %s is not declared", missing.Kind.Noun(), missing.Address)
	f.Suggest(missing.name.Name, owner.Names(missing.Kind, missing.Type))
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
	owner, decl := c.resolve(t)
	span := attribute.Value.Range()
	switch {
	case c.decl.Kind == module.Import && t.last().Kind != module.Resource:
		c.report(diag.InvalidReference, span, "only a resource can be imported, not a %s", t.last().Kind.Noun())
	case c.decl.Kind == module.Import && decl == nil && owner != nil:
		c.undeclaredTarget(t, owner).explain("Write the resource, or have terraform plan -generate-config-out write it.")
	case c.decl.Kind == module.Import && decl != nil && !decl.Body.Partial && (t.last().key == nil) != (firstOf(decl.Body, "count", "for_each") == nil):
		c.report(diag.InstanceKey, span, "an import's address has an instance key exactly when the resource has count or for_each").
			relate(decl.NameAt(), "declared here")
	case c.decl.Kind == module.Moved && constantTarget(attribute) == "" && !astutil.Any(attribute.Value, astutil.Is[*syntax.Bad]):
		c.report(diag.InvalidReference, span, "the instance keys in a moved block must be constants")
	case c.decl.Kind == module.Removed && t.hasKeys():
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

func (c *bodyChecker) checkMove(from, to target, decl *module.Decl, span syntax.Span) {
	if to == nil {
		return
	}
	sameObject := slices.EqualFunc(from, to, func(a, b hop) bool { return a.Address == b.Address })
	switch {
	case (from.last().Kind == module.Call) != (to.last().Kind == module.Call):
		c.report(diag.InvalidArgument, span, "from and to must both be resources or both be modules")
	case sameObject && !from.hasKeys() && !to.hasKeys():
		c.report(diag.InvalidArgument, span, "from and to are the same address")
	case decl == nil || len(from) > 1 && from.hasKeys() || from.last().key != nil || decl.Body.Partial:
	case len(to) > len(from) && to[0].Address == from[0].Address:
		// A module's content may move into a module of its own.
	case to.last().key != nil && firstOf(decl.Body, "count", "for_each") != nil:
		// This moves the instance without a key, which a repeated block does not have.
	case len(from) > 1 && (len(from) > 2 || firstOf(c.Module.Lookup(from[0].Address).Body, "count", "for_each") != nil):
	default:
		c.report(diag.StillDeclared, span, "%s is still declared, so it cannot have moved", from.last().Address).
			relate(decl.NameAt(), "declared here")
	}
}
