package check

import (
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// containsNull holds the releases in which contains can look for null.
var containsNull = release.Since("1.16", "1.13")

func (c *evaluator) call(expr *syntax.Call) *types.Type {
	if c.scope.Constant {
		c.report(diag.InvalidReference, expr.Name.Span, "a function call is not allowed here, only a constant")
		return failed
	}
	function, otherwise := c.function(expr.Name)
	if function == nil {
		for _, arg := range expr.Args {
			c.eval(arg)
		}
		c.risks++
		return otherwise
	}
	if c.isRecording() {
		c.facts.Calls[expr] = function
	}
	c.checkFallback(expr)
	switch name := function.Name; {
	case name == "try" && len(expr.Args) > 0 && !expr.Expand:
		return c.try(expr)
	case name == "can" && len(expr.Args) == 1 && !expr.Expand:
		return c.can(expr.Args[0])
	case name == "convert" && len(expr.Args) == 2 && !expr.Expand:
		c.risks++
		return c.convert(expr.Args[0], c.eval(expr.Args[0]), c.constraint(expr.Args[1]), subject{"the value given to", name}, nil)
	}
	args, rest, ok := c.arguments(expr, function)
	if !ok {
		return failed
	}
	if function.Name == "contains" && len(args) == 2 && args[1].IsNull() && c.Module.Lacks(containsNull) {
		c.reportIfInstantiated(diag.NullValue, expr.Args[len(expr.Args)-1].Range(),
			"%s", c.Module.Unavailable("a search for null", containsNull))
		return failed
	}
	if decoded := c.decodeFile(expr, function.Name, args); decoded != nil {
		return decoded
	}
	result, fault := c.apply(function, args, rest)
	if fault != nil {
		outer := c.level
		if rest != nil && fault.Arg >= len(args) {
			// The expanded list may be empty.
			c.level++
		}
		c.reportBadCall(expr, function, fault)
		c.level = outer
		return failed
	}
	result = keepKind(function.Name, args, result)
	if function.Name == "one" || function.Name == "element" {
		c.picks++
	}
	if !result.IsConstant() || !allConstant(args) {
		c.risks++
	}
	if rest == nil && !expr.Expand {
		return c.withFiles(expr, function.Name, args, result)
	}
	return result
}

// allConstant reports whether a call that folded to a constant could not have failed instead.
func allConstant(args []*types.Type) bool {
	for _, arg := range args {
		if _, constant := arg.Value(); !constant {
			return false
		}
	}
	return true
}

// function resolves a name. Without a function, it says what the call's type is.
func (c *evaluator) function(name syntax.Ident) (*funcs.Function, *types.Type) {
	if qualified, ok := strings.CutPrefix(name.Name, "provider::"); ok && c.scope.Language.Functions.Providers {
		c.requireFeature(providerFunctions, diag.UnknownFunction, name.Span, "a provider's function")
		return c.providerFunction(name, qualified)
	}
	function := c.scope.Language.Functions.Lookup(name.Name)
	switch {
	case function != nil && c.Module.Has(function.Releases):
		return function, nil
	case c.Module.Newer || name.Name == "" || strings.HasSuffix(name.Name, ":"):
		return nil, unknown
	case name.Name == "defaults" && c.Module.Has(optionalAttrsTrial):
		c.reportIfReached(diag.UnknownFunction, name.Span, "only Terraform 0.14 to 1.2 had the function defaults, as an experiment").
			explain("Give optional(type, default) its second argument instead.").demote()
	case function != nil:
		c.reportIfReached(diag.UnknownFunction, name.Span,
			"%s", c.Module.Unavailable("the function "+strconv.Quote(name.Name), function.Releases))
	default:
		var names []string
		for _, function := range c.scope.Functions() {
			names = append(names, function.Name)
		}
		c.reportIfReached(diag.UnknownFunction, name.Span, "there is no function %q", name.Name).Suggest(name, names)
	}
	return nil, failed
}

func (c *evaluator) providerFunction(name syntax.Ident, qualified string) (*funcs.Function, *types.Type) {
	parts := strings.Split(qualified, "::")
	short := parts[len(parts)-1]
	provider := c.Module.Providers[parts[0]]
	switch {
	case len(parts) < 2 || short == "":
		return nil, failed
	case provider == nil || provider.Required.Path == "":
		// OpenTofu finds a provider that is only implied.
		if !c.Module.Partial && !c.Module.Generated && (provider == nil || c.Module.Flavor == lang.Terraform) {
			c.reportIfReached(diag.UnknownFunction, name.Span,
				"the provider %q is not in required_providers, so its functions cannot be called", parts[0])
		}
		return nil, failed
	case provider.Choice.Provider == nil:
		return nil, types.UnknownBecause(types.NoSchema)
	}
	if signature := provider.Choice.Provider.Function(short); signature != nil {
		return funcs.FromProvider(name.Name, signature), nil
	}
	c.unknownProviderFunction(name, short, provider)
	return nil, failed
}

func (c *evaluator) unknownProviderFunction(name syntax.Ident, short string, provider *module.Provider) {
	source := lang.SourceOf(provider.Choice)
	f := c.reportIfReached(diag.UnknownFunction, name.Span, "the provider %q has no function %q", provider.Name, short)
	written := syntax.Ident{Span: syntax.Span{Start: name.End - len(short), End: name.End}, Name: short}
	f.basedOn(source, claimOfName(short, f.Suggest(written, provider.Choice.Provider.FunctionNames())))
	// Under OpenTofu a configured provider may add functions that its schema lacks.
	if c.Module.Flavor == lang.OpenTofu {
		f.demote()
	}
}

// arguments types a call's arguments, spreading a last one that is followed by `...`.
func (c *evaluator) arguments(expr *syntax.Call, function *funcs.Function) (args []*types.Type, rest *types.Type, ok bool) {
	args = make([]*types.Type, len(expr.Args))
	for i, arg := range expr.Args {
		args[i] = c.eval(arg)
		if i < len(function.Params) {
			c.expect(arg, function.Params[i].Type)
		} else if function.Variadic != nil && !expr.Expand {
			c.expect(arg, function.Variadic.Type)
		}
	}
	if !expr.Expand || len(args) == 0 {
		return args, nil, true
	}
	last, at := args[len(args)-1], expr.Args[len(args)-1].Range()
	args = args[:len(args)-1]
	items, listed := last.Items()
	switch kind := last.Kind(); {
	case last.IsNull():
		c.reportIfInstantiated(diag.NullValue, at, "cannot expand null into arguments")
		return nil, nil, false
	case kind == types.Unknown || kind == types.Union:
		return args, unknown.Mark(last.Marks()), true
	case !kind.IsSequence():
		c.reportIfReached(diag.InvalidCall, at,
			"only a list, set or tuple can be expanded into arguments, not %s", last.Brief()).basedOnValue(last.Marks(), wrongKind)
		return nil, nil, false
	case !listed && last.Elem().IsNull():
		// A filter has most likely left the nulls out.
		return args, unknown.Mark(last.Marks()), true
	case !listed:
		return args, last.Elem().Mark(last.Marks()), true
	}
	for _, item := range items {
		args = append(args, item.Mark(last.Marks()))
	}
	return args, nil, true
}

func (c *evaluator) reportBadCall(expr *syntax.Call, function *funcs.Function, fault *funcs.Fault) {
	if fault.Arg < 0 || len(expr.Args) == 0 || fault.Arity {
		f := c.reportFault(fault.Fault, diag.InvalidCall, expr.Span, "call to %s: %s", function.Name, fault.Message)
		if fault.Arity {
			f.explain("Its signature is " + function.Signature() + ".")
		} else if fault.Have != nil {
			f.basedOnValue(fault.Have.DeepMarks(), constraint)
		}
		return
	}
	code := diag.InvalidCall
	switch {
	case fault.Kind == types.MissingAttribute:
		code = diag.UnknownAttribute
	case fault.Want != nil:
		code = diag.TypeMismatch
	}
	c.mismatch(expr.Args[min(fault.Arg, len(expr.Args)-1)], fault.Fault, code, subject{noun: "call to " + function.Name}, nil)
}

// attempt is the outcome of an expression whose faults are absorbed.
type attempt struct {
	value           *types.Type
	faults          []finding
	fails, succeeds bool // for certain
}

func (c *evaluator) attempt(expr syntax.Expr) (a attempt) {
	outer, risks := c.place, c.risks
	// The outcome must not depend on whether anything would be reported here.
	c.dead, c.noInstances = false, false
	a.faults = c.absorb(func() { a.value = c.eval(expr) })
	a.fails, a.succeeds = anyCertain(a.faults, c.level), c.risks == risks
	c.place, c.risks = outer, risks
	return a
}

// warnFutile reports the absorbed accesses that a declared type rules out.
func (c *evaluator) warnFutile(a attempt, function string) {
	risks := c.risks
	for _, f := range a.faults {
		if f.declared && f.isError() && !c.isInstance() {
			warning := c.reportIfReached(diag.FutileTry, f.Span, "this access in %s never succeeds: %s", function, f.Summary)
			warning.Detail, warning.Related, warning.Fixes = f.Detail, f.Related, f.Fixes
		} else if f.Code == diag.FutileTry {
			c.restore([]finding{f}, 0)
		}
	}
	c.risks = risks
}

func (c *evaluator) try(expr *syntax.Call) *types.Type {
	outer := c.place
	var result *types.Type
	var attempts []attempt
	settled := false
	for _, arg := range expr.Args {
		a := c.attempt(arg)
		if settled {
			continue
		}
		attempts = append(attempts, a)
		if !a.fails {
			result, settled = joinAttempts(result, a.value), a.succeeds
			c.level++
		}
	}
	c.place = outer
	if result == nil {
		for _, f := range attempts[len(attempts)-1].faults {
			if f.isCertainAt(c.level) && !c.noInstances {
				f.explain("No other argument of try can succeed either.")
				c.restore([]finding{f}, 0)
			}
		}
		c.risks++
		return failed
	}
	for _, a := range attempts {
		c.warnFutile(a, "try")
	}
	if !settled {
		c.risks++
	}
	return result
}

// joinAttempts joins the results that try may give. It is unknown until the first is.
func joinAttempts(earlier, next *types.Type) *types.Type {
	if earlier == nil {
		return next
	}
	return types.Join(earlier, next).Mark(earlier.Marks() & types.AfterApply)
}

func (c *evaluator) can(arg syntax.Expr) *types.Type {
	a := c.attempt(arg)
	c.warnFutile(a, "can")
	if a.fails || a.succeeds {
		return types.BoolValue(!a.fails)
	}
	return someBool
}
