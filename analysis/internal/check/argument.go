package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// argument checks an argument in the way that Terraform reads it.
func (c *bodyChecker) argument(attribute *syntax.Attribute, body *syntax.Body, arg *lang.Arg, source *lang.Source) {
	what := subject{"the argument", attribute.Name.Name}
	use := resolve.UseOf(c.Module, arg)
	if c.isInstance() && use != lang.Value && use != lang.Condition {
		return
	}
	switch use {
	case lang.Value:
		switch arg {
		case lang.StackInputs:
			c.stackInputs(attribute)
		case lang.StackProviders:
			c.stackProviders(attribute)
		default:
			c.checkValue(attribute, c.eval(attribute.Value), arg, source)
		}
		return
	case lang.Condition:
		c.condition(attribute.Value, body)
	case lang.Address:
		c.address(attribute, body)
	case lang.Constant:
		c.constantValue(attribute.Value, arg.Type, what)
	case lang.Early:
		c.checkEarly(attribute, arg)
	default:
		c.staticArgument(attribute, arg)
	}
	if arg.Deprecated != "" {
		c.report(diag.Deprecated, attribute.Name.Span, "%s is deprecated", what).explain(arg.Deprecated)
	}
}

func (c *bodyChecker) checkValue(attribute *syntax.Attribute, value *types.Type, arg *lang.Arg, source *lang.Source) {
	expr, what := attribute.Value, subject{"the argument", attribute.Name.Name}
	switch {
	case value.IsNull() && arg.Required && !arg.Nullable:
		f := c.reportIfInstantiated(diag.NullValue, expr.Range(), "%s is required, so it cannot be null", what)
		f.basedOn(source, constraint)
		c.pointToOrigin(f, expr)
		return
	case value.IsNull():
	case arg.ReadOnly:
		f := c.reportIfReached(diag.ReadOnlyArgument, attribute.Name.Span,
			"%q is computed by the provider, and cannot be set", attribute.Name.Name)
		if !value.IsNotNull() && value.Marks()&types.AfterApply == 0 && !c.isRequiredInput(expr) {
			f.explain("This works only while the value is null.").demote()
		}
		f.basedOn(source, constraint)
		return
	case value.DeepMarks()&types.Ephemeral != 0 && !arg.TakesEphemeral && !c.unstored:
		f := c.reportIfReached(diag.ExposedSecret, expr.Range(), "%s would be stored, so it cannot take an ephemeral value", what)
		f.basedOn(source, constraint)
		c.pointToOrigin(f, expr)
	case arg.Deprecated != "":
		f := c.reportIfReached(diag.Deprecated, attribute.Name.Span, "%s is deprecated", what)
		if source == nil {
			f.explain(arg.Deprecated)
		}
		f.basedOnDeprecation(source.Member(attribute.Name.Name))
	}
	if arg.Sensitive || arg.TakesEphemeral && arg.Type != types.Any {
		value = value.Mark(types.Private)
	}
	converted := c.assign(expr, value, arg.Type, what, source)
	c.checkProviderValue(attribute, value, converted, arg, source)
	c.checkKinds(attribute, value, arg, source)
	c.checkDocument(attribute, value, source)
}

// isRequiredInput reports whether an expression is just a variable that has no default, which nobody sets to null.
func (c *bodyChecker) isRequiredInput(expr syntax.Expr) bool {
	r, rest := c.scope.ResolveExpr(unwrap(expr))
	if r.Address.Kind != module.Variable || len(rest) > 0 {
		return false
	}
	c.unit.readsText = true
	return r.Decl != nil && c.head(r.Decl).variable.Default == nil
}

// condition checks what must hold, and reports it if it is certain not to.
func (c *bodyChecker) condition(expr syntax.Expr, body *syntax.Body) {
	value := c.eval(expr)
	mark := len(c.unit.findings)
	c.checkSubject(expr)
	if c.hasFindingsSince(mark) {
		return
	}
	holds, known := c.present(expr, value, types.AnyBool, subject{noun: "a condition"}).AsBool()
	// A failed check only warns, and a test's assertions are for the test to judge.
	if !known || holds || c.level > 0 || c.decl == nil || c.decl.Kind == module.Check {
		return
	}
	reason := "its condition is false"
	if message := body.Attribute("error_message"); message != nil {
		if value := c.peek(message.Value); !value.IsSecret() {
			if text, ok := value.AsString(); ok {
				reason = strings.Join(strings.Fields(text), " ")
			}
		}
	}
	c.reportIfInstantiated(diag.FailedCondition, expr.Range(), "%s is rejected: %s", c.decl.Address, reason)
}

// staticArgument checks an argument whose syntax Terraform reads without evaluating it.
func (c *bodyChecker) staticArgument(attribute *syntax.Attribute, arg *lang.Arg) {
	expr := attribute.Value
	if isBad(expr) {
		return
	}
	switch arg.Use {
	case lang.Keyword:
		c.keyword(expr, arg)
	case lang.Keywords:
		for _, element := range c.staticList(attribute) {
			c.keyword(element, arg)
		}
	case lang.Iterator:
		if _, ok := expr.(*syntax.Name); !ok {
			c.report(diag.InvalidArgument, expr.Range(), "an iterator is a bare name")
		}
	case lang.DependsOn:
		for _, element := range c.staticList(attribute) {
			c.dependency(c.unquote(element))
		}
	case lang.References:
		for _, element := range c.staticList(attribute) {
			c.trigger(element)
		}
	case lang.Failures:
		for _, element := range c.staticList(attribute) {
			c.expectedFailure(element)
		}
	case lang.OwnPaths:
		c.ownPaths(attribute)
	case lang.ProviderRef:
		c.providerReference(expr)
	case lang.ProviderMap:
		c.providerMap(expr)
	}
}

func (c *bodyChecker) staticList(attribute *syntax.Attribute) []syntax.Expr {
	list, ok := attribute.Value.(*syntax.Tuple)
	if !ok {
		c.report(diag.InvalidArgument, attribute.Value.Range(), "%s takes a list that is written out in brackets", attribute.Name.Name)
		c.peekInto(attribute.Value)
		return nil
	}
	return slices.DeleteFunc(slices.Clone(list.Elements), isBad)
}

func (c *bodyChecker) keyword(expr syntax.Expr, arg *lang.Arg) {
	keywords := arg.Keywords
	if arg.Quotable {
		expr = c.unquote(expr)
	}
	name, ok := expr.(*syntax.Name)
	switch {
	case ok && c.Module.Lacks(arg.KeywordReleases[name.Name]):
		c.report(diag.InvalidArgument, name.Span, "%s", c.Module.Unavailable(name.Name, arg.KeywordReleases[name.Name]))
	case ok && (keywords == nil || slices.Contains(keywords, name.Name)), c.Module.Newer:
	case ok:
		c.report(diag.InvalidArgument, name.Span, "expected one of %s", strings.Join(keywords, ", ")).
			Suggest(syntax.Ident{Span: name.Span, Name: name.Name}, keywords)
	default:
		c.report(diag.InvalidArgument, expr.Range(), "expected a bare keyword")
	}
}
