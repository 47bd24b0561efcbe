package check

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// unquote reads a reference or keyword that is written in quotes, which Terraform still accepts.
func (c *bodyChecker) unquote(expr syntax.Expr) syntax.Expr {
	text, quoted := syntax.StringOf(expr)
	span := expr.Range()
	if !quoted || span.End-span.Start != len(text)+2 {
		return expr
	}
	inner, faults := parse.Expression(c.file.Path, text)
	if root, _ := resolve.Chain(inner, nil); len(faults) > 0 || !astutil.Is[*syntax.Name](root) {
		return expr
	}
	if c.file.Dialect != syntax.Legacy {
		f := c.report(diag.Deprecated, span, "quotes around %s are deprecated", text)
		f.Fixes = []diag.Fix{{Title: "Remove the quotes", Safe: true, Edits: []syntax.Edit{{Location: f.Location, Text: text}}}}
	}
	return syntax.Remap(inner, func(s syntax.Span) syntax.Span { return s.Shift(span.Start + 1) })
}

// namedObject resolves the declaration that a static reference starts with, and returns the steps after it.
func (c *bodyChecker) namedObject(expr syntax.Expr) (decl *module.Decl, rest []syntax.Expr) {
	r, rest := c.scope.ResolveExpr(expr)
	if r.Root == nil {
		c.report(diag.InvalidReference, expr.Range(), "expected the address of an object, such as aws_vpc.main")
		c.peekInto(expr)
		return nil, nil
	}
	if c.isRecording() {
		c.facts.Scopes[r.Root] = nil
	}
	if r.Meaning == resolve.Incomplete {
		c.incomplete(&r)
	}
	if r.Address.Kind == 0 {
		return nil, nil
	}
	decl = c.declared(&r)
	if decl != nil {
		c.record(r.Last, c.head(decl).value)
	}
	return decl, rest
}

// dependency checks one entry of depends_on.
func (c *bodyChecker) dependency(expr syntax.Expr) {
	decl, rest := c.namedObject(expr)
	if decl != nil && decl.Kind == module.Action {
		c.report(diag.InvalidReference, expr.Range(), "depends_on cannot name an action: name the resource that triggers it")
		return
	}
	for i, step := range rest {
		if index, ok := step.(*syntax.Index); ok {
			if _, literal := index.Key.(*syntax.Literal); !literal {
				c.report(diag.InvalidReference, index.Key.Range(), "depends_on takes only constant indexes: name the whole object instead")
				c.peekInto(index.Key)
				return
			}
			if i == 0 {
				continue
			}
		}
		// A module's output is an object of its own.
		if attr, ok := step.(*syntax.GetAttr); decl != nil && decl.Kind.HasType() && (!ok || attr.Name.Name != "") {
			c.report(diag.InvalidReference, expr.Range(), "depends_on takes a whole %s, not one of its attributes", decl.Kind.Noun())
			return
		}
	}
}

// trigger checks one entry of replace_triggered_by or of an action trigger.
func (c *bodyChecker) trigger(expr syntax.Expr) {
	mark := len(c.unit.findings)
	decl, rest := c.namedObject(unwrap(expr))
	switch {
	case decl == nil || c.hasFindingsSince(mark):
	case decl.Kind != module.Resource && decl.Kind != module.Action:
		c.report(diag.InvalidReference, expr.Range(), "a %s cannot be a trigger: wrap its value in a terraform_data resource", decl.Kind.Noun())
	case len(rest) > 0:
		outer := c.place
		c.noInstances, c.scope.Trigger = true, true
		c.eval(expr)
		c.place = outer
	}
}

// ownPaths checks ignore_changes against the resource's own attributes.
func (c *bodyChecker) ownPaths(attribute *syntax.Attribute) {
	if name, ok := attribute.Value.(*syntax.Name); ok && name.Name == "all" {
		return
	}
	if text, _ := syntax.StringOf(attribute.Value); text == "all" {
		c.unquote(attribute.Value)
		return
	}
	for _, element := range c.staticList(attribute) {
		root, steps := resolve.Chain(c.unquote(element), nil)
		name, ok := root.(*syntax.Name)
		if !ok || slices.ContainsFunc(steps, isComputedIndex) {
			c.report(diag.InvalidReference, element.Range(),
				"ignore_changes takes the names of the resource's own attributes, or the keyword all")
			continue
		}
		c.ownPath(name, steps)
	}
}

func isComputedIndex(step syntax.Expr) bool {
	index, ok := step.(*syntax.Index)
	if ok {
		_, literal := index.Key.(*syntax.Literal)
		return !literal
	}
	return false
}

func (c *bodyChecker) ownPath(root *syntax.Name, steps []syntax.Expr) {
	provided := c.Module.Provided(c.decl)
	if provided == nil {
		return
	}
	name := syntax.Ident{Span: root.Span, Name: root.Name}
	outer, mark := c.place, len(c.unit.findings)
	c.dead = false
	value, fault := types.Attr(provided.Type, name.Name)
	c.record(root, value)
	if fault != nil {
		c.reportBadRead(provided.Type, name, nil, fault)
	} else if arg, _ := provided.Body.Arg(name.Name); arg != nil && arg.ReadOnly {
		c.report(diag.InvalidArgument, root.Span, "ignoring changes to %q has no effect, because only the provider sets it", name.Name).demote()
	}
	block, _ := provided.Body.Block(name.Name)
	for _, step := range steps {
		before, isList := len(c.unit.findings), value.Kind() == types.List
		value, _ = c.step(value, step)
		c.record(step, value)
		if block == nil {
			continue
		}
		if attr, ok := step.(*syntax.GetAttr); ok {
			block, _ = block.Body.Block(attr.Name.Name)
		} else if isList && len(c.unit.findings) > before {
			// Terraform lets any key follow a list of blocks here.
			c.unit.findings[before].explain("The path matches nothing, so no change is ignored.").demote()
		}
	}
	c.unit.findings = append(c.unit.findings[:mark], slices.DeleteFunc(c.unit.findings[mark:], func(f finding) bool {
		return f.Code == diag.Deprecated
	})...)
	c.settleDirect(mark, nil)
	c.place = outer
}
