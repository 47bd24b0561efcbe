package check

import (
	"cmp"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// This file finds the code that Terraform never evaluates, which gets a warning at most.
// It works from the syntax, and only once there is a finding, so correct code costs nothing.

// demoteWithin turns the errors found since a mark into warnings, if they pass a test.
func (c *frame) demoteWithin(mark int, reason string, test func(*finding) bool) {
	for i := mark; i < len(c.unit.findings); i++ {
		if f := &c.unit.findings[i]; f.isError() && test(f) {
			f.explain(reason).demote()
		}
	}
}

// demoteInEmptyDynamic covers the content of a dynamic block over an empty collection.
// Terraform drops it before it resolves references or reads the schema.
func (c *frame) demoteInEmptyDynamic(mark int, dynamic *syntax.Block) {
	content := dynamic.Body.Block("content")
	c.demoteWithin(mark, "This fails once the dynamic block has an element.", func(f *finding) bool {
		return content != nil && (content.Body.Covers(f.Span) || f.Span == headerOf(content) && f.Code != diag.InvalidLabel)
	})
}

// demoteWithoutInstances covers a block with no instances. Terraform still validates
// its body, but with less knowledge of types than tfls has.
func (c *evaluator) demoteWithoutInstances(mark int) {
	c.demoteWithin(mark, "This fails once the block has an instance.", func(f *finding) bool {
		if f.static || f.Path != c.file.Path {
			return false
		}
		return slices.ContainsFunc(syntax.PathTo(c.file.Body, f.Span.Start), func(node syntax.Node) bool {
			attribute, ok := node.(*syntax.Attribute)
			return ok && c.anyThroughLocals(attribute.Value, isUntypedInValidation)
		})
	})
}

// isUntypedInValidation reports whether a node may have no type while variables and instances are unknown.
func isUntypedInValidation(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Name:
		return node.Name == "each" || node.Name == "module"
	case *syntax.Index:
		return isComputedIndex(node)
	}
	return astutil.Is[*syntax.For](node)
}

// anyThroughLocals reports whether a node passes a test, in an expression or in the local values that it reads.
func (c *evaluator) anyThroughLocals(expr syntax.Expr, test func(syntax.Node) bool) bool {
	seen := map[*module.Decl]bool{}
	for queue := []syntax.Expr{expr}; len(queue) > 0; queue = queue[1:] {
		if astutil.Any(queue[0], test) {
			return true
		}
		c.eachReference(queue[0], func(m resolve.Reference) {
			if decl := m.Decl; decl != nil && decl.Kind == module.Local && !seen[decl] {
				seen[decl] = true
				queue = append(queue, decl.Final().Attribute.Value)
			}
		})
	}
	return false
}

// presenceTests are the functions with which a guard asks whether an attribute is there.
var presenceTests = []string{"can", "contains", "lookup", "try"}

// isGuarded reports whether a guard around the read of an attribute tests for that attribute.
func (c *evaluator) isGuarded(read syntax.Ident) bool {
	namesAttribute := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.GetAttr:
			return node.Name.Name == read.Name
		case *syntax.Literal:
			text, ok := syntax.StringOf(node)
			return ok && text == read.Name
		}
		return false
	}
	testsForIt := func(node syntax.Node) bool {
		call, ok := node.(*syntax.Call)
		return ok && slices.Contains(presenceTests, call.Name.Name) && astutil.Any(call, namesAttribute)
	}
	return slices.ContainsFunc(c.guardsAround(read.Span), func(guard syntax.Expr) bool {
		if guard == nil || guard.Range().Covers(read.Span) {
			return false
		}
		key := guardTest{guard, read.Name}
		if c.guardTests == nil {
			c.guardTests = map[guardTest]bool{}
		}
		if _, known := c.guardTests[key]; !known {
			c.guardTests[key] = c.anyThroughLocals(guard, testsForIt)
		}
		return c.guardTests[key]
	})
}

type guardTest struct {
	guard     syntax.Expr
	attribute string
}

// guardsAround returns the expressions that decide whether a place in the current file is evaluated. Some may be nil.
func (c *evaluator) guardsAround(at syntax.Span) (guards []syntax.Expr) {
	// An expression that is evaluated by itself stands in no body.
	if c.file.Body == nil {
		return nil
	}
	// Validation evaluates a body once whatever its count is, and meets any fault in constants.
	blocksGuard := !c.readsOnlyConstants()
	for _, node := range syntax.PathTo(c.file.Body, at.Start) {
		switch node := node.(type) {
		case *syntax.Conditional:
			guards = append(guards, node.Condition)
		case *syntax.For:
			guards = append(guards, node.Filter, node.Collection)
		case *syntax.Block:
			attribute := cmp.Or(firstOf(node.Body, "count", "for_each"), enabledOf(node.Body))
			if attribute != nil && blocksGuard {
				guards = append(guards, attribute.Value)
			}
		}
	}
	return guards
}

// picksInstance reports whether an expression reads a resource or module that has count or for_each.
func (c *evaluator) picksInstance(expr syntax.Expr) (picks bool) {
	c.eachReference(expr, func(m resolve.Reference) {
		picks = picks || m.Decl != nil && m.Decl.Body != nil && firstOf(m.Decl.Body, "count", "for_each") != nil
	})
	return picks
}

// readsSwitchedBlock reports whether an expression reads a block that OpenTofu's enabled argument may leave null.
func (c *evaluator) readsSwitchedBlock(expr syntax.Expr) (reads bool) {
	c.eachReference(expr, func(m resolve.Reference) {
		reads = reads || m.Decl != nil && m.Decl.Body != nil && enabledOf(m.Decl.Body) != nil
	})
	return reads
}

func enabledOf(body *syntax.Body) *syntax.Attribute {
	if lifecycle := body.Block("lifecycle"); lifecycle != nil {
		return lifecycle.Body.Attribute("enabled")
	}
	return nil
}

// demoteInUnusedProvider covers a provider block that nothing uses. Terraform decodes its own arguments, and never looks at the rest.
func (c *declChecker) demoteInUnusedProvider() {
	if len(c.unit.findings) == 0 || slices.ContainsFunc(c.Module.Decls, c.usesProviderConfig) {
		return
	}
	c.demoteWithin(0, "This fails once something uses the provider.", func(f *finding) bool {
		return !slices.ContainsFunc(c.decl.Body.Attributes, func(attribute *syntax.Attribute) bool {
			return slices.Contains([]string{"alias", "version", "for_each"}, attribute.Name.Name) && attribute.Covers(f.Span)
		})
	})
}

// usesProviderConfig reports whether a declaration is known to use the current provider block.
func (c *declChecker) usesProviderConfig(user *module.Decl) bool {
	if slices.ContainsFunc(namedProviders(user), func(named namedProvider) bool { return named.Address == c.decl.Address }) {
		return true
	}
	switch {
	case c.decl.Name != "":
		return false
	case user.Kind == module.Call:
		return c.decl.Provider == nil || isKnownToUse(user, c.head(user).child, c.decl.Provider.Request.Address.Name)
	case user.Kind.HasType():
		return user.Provider == c.decl.Provider && user.Body.Attribute("provider") == nil
	}
	return user.Kind == module.Import || user.Kind == module.Removed
}

// withdrawInReplacedBackend covers a backend or cloud block that an override file replaces.
func (c *declChecker) withdrawInReplacedBackend() {
	if len(c.unit.findings) == 0 {
		return
	}
	var last *module.Decl
	for _, decl := range c.Module.Decls {
		if decl.Kind == module.Settings && decl.IsOverride() && slices.ContainsFunc(decl.Body.Blocks, keepsState) {
			last = decl
		}
	}
	if last == nil || last.File == c.decl.File {
		return
	}
	for _, block := range c.decl.Body.Blocks {
		for i := range c.unit.findings {
			if f := &c.unit.findings[i]; keepsState(block) && block.Covers(f.Span) {
				f.withdraw()
			}
		}
	}
}

func keepsState(block *syntax.Block) bool {
	return block.Type.Name == "backend" || block.Type.Name == "cloud"
}
