package check

import (
	"cmp"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// inferLegacy types the expressions that mean something else in Terraform 0.11, and gives nil for the rest.
// It folds nothing, since 0.11 converts and divides by other rules.
func (c *evaluator) inferLegacy(expr syntax.Expr) *types.Type {
	switch expr := expr.(type) {
	case *syntax.Call:
		return c.legacyCall(expr)
	case *syntax.Binary:
		c.eval(expr.Left)
		c.eval(expr.Right)
		if strings.Contains("+-*/%", expr.Op) {
			return someNumber
		}
		return someBool
	case *syntax.Conditional:
		c.eval(expr.Condition)
		const place = "a result of a conditional"
		then, otherwise := c.legacyScalar(expr.Then, place), c.legacyScalar(expr.Else, place)
		if result, ok := types.Choose(then, otherwise, nil); ok {
			return result
		}
		return unknown
	case *syntax.Template:
		for _, part := range expr.Parts {
			if _, text := part.(*syntax.Text); !text && !expr.Lone {
				c.legacyScalar(part, "a part of a string")
			}
		}
		if _, text := syntax.StringOf(expr); !text && !expr.Lone {
			return someString
		}
	case *syntax.Tuple:
		return c.legacyList(expr)
	case *syntax.GetAttr:
		return c.legacyAttribute(expr)
	}
	return nil
}

// checkOctal warns of a number such as 0755 where a number is wanted. For a string, as a file mode is, its digits are what is meant.
func (c *evaluator) checkOctal(expr syntax.Expr) {
	literal, ok := expr.(*syntax.Literal)
	if !ok || c.isInstance() || c.file.Dialect != syntax.Native || literal.End > len(c.file.Text) {
		return
	}
	text := c.file.Text[literal.Start:literal.End]
	if !strings.HasPrefix(text, "0") {
		return
	}
	if octal, err := strconv.ParseUint(text, 8, 64); err == nil && octal > 7 {
		c.report(diag.LegacyMeaning, literal.Span,
			"%s is the number %s; only Terraform 0.11 read it as octal, %d", text, strings.TrimLeft(text, "0"), octal).
			explain("Write the number that you mean, with no leading zero.")
	}
}

// legacyKindOf types a variable that declares no type. In 0.11 its default made it a list or a map.
func legacyKindOf(byDefault, otherwise *types.Type) *types.Type {
	switch kind := byDefault.Kind(); {
	case kind.IsMapping():
		return types.MapOf(unknown)
	case kind.IsSequence():
		return types.ListOf(unknown)
	}
	return otherwise
}

func (c *evaluator) legacyScalar(expr syntax.Expr, place string) *types.Type {
	value := c.eval(expr)
	if kind := value.Kind(); (kind.IsSequence() || kind.IsMapping()) && value.Label() == nil && value.DeepMarks()&types.Outdated == 0 {
		c.report(diag.NotInLegacy, expr.Range(), "in Terraform 0.11, %s cannot be a list or a map, and this is %s", place, value.Brief())
		return failed
	}
	return value
}

// legacyList types brackets, which splice in each list that is interpolated within them.
func (c *evaluator) legacyList(list *syntax.Tuple) *types.Type {
	items, spliced := make([]*types.Type, len(list.Elements)), false
	for i, element := range list.Elements {
		items[i] = c.eval(element)
		if kind := items[i].Kind(); astutil.Is[*syntax.Template](element) && (kind.IsSequence() || kind == types.Unknown) {
			spliced = true
			if kind.IsSequence() {
				items[i] = cmp.Or(items[i].Elem(), unknown)
			}
		}
	}
	if elem := types.Join(items...); spliced && elem != nil {
		return types.CollectionOf(types.Seq, elem).NotNull()
	}
	return types.TupleOf(items...)
}

func (c *evaluator) legacyAttribute(expr *syntax.GetAttr) *types.Type {
	root, steps := resolve.Chain(expr, nil)
	name, ok := root.(*syntax.Name)
	if !ok {
		return nil
	}
	address, taken := resolve.AddressOf(lang.Legacy, name, steps)
	switch whole := name.Name + "." + expr.Name.Name; {
	case len(steps) == 1 && whole == "count.index" && c.scope.Lookup("count") == nil:
		if c.decl != nil && c.decl.Kind.HasType() {
			if count := c.decl.Body.Attribute("count"); count != nil && count.Covers(expr.Span) {
				c.report(diag.NotInLegacy, expr.Span, "count cannot depend on count.index")
			}
		}
		return someNumber
	case name.Name == "each" && c.scope.Lookup("each") == nil:
		c.report(diag.NotInLegacy, name.Span, "Terraform 0.11 has no each")
		return failed
	case expr.Name.Name == "count" && taken == len(steps)-1 && address.Kind.HasType() && c.Module.Lookup(address) != nil:
		c.eval(expr.Source)
		return someNumber
	case address.Kind == module.Variable && len(steps) == 2 && astutil.Is[*syntax.GetAttr](steps[1]) && expr.Name.Name != "":
		c.eval(expr.Source)
		c.report(diag.NotInLegacy, expr.Name.Span, "Terraform 0.11 reads a map's key with brackets, as in %s[%q]", address, expr.Name.Name)
		return failed
	}
	return nil
}

func (c *evaluator) legacyCall(call *syntax.Call) *types.Type {
	name, function := call.Name.Name, lang.Legacy.Functions.Lookup(call.Name.Name)
	if function == nil && funcs.Lookup(name) == nil {
		return nil
	}
	args := make([]*types.Type, len(call.Args))
	for i, arg := range call.Args {
		args[i] = c.eval(arg).Widen()
	}
	switch {
	case name == "list":
		return types.TupleOf(args...)
	case name == "map" && len(args)%2 == 1:
		c.report(diag.NotInLegacy, call.Span, "map takes a value after each key")
		return failed
	case name == "map":
		return types.MapOf(unknown).NotNull()
	case function == nil:
		c.report(diag.NotInLegacy, call.Name.Span, "Terraform 0.11 has no function %q", name)
		return failed
	}
	if c.isRecording() {
		c.facts.Calls[call] = function
	}
	result, fault := function.Apply(args, nil)
	switch {
	case fault != nil && fault.Arity && function.Variadic == nil:
		c.report(diag.NotInLegacy, call.Span, "call to %s: %s", name, fault.Message).explain("Its signature is " + function.Signature() + ".")
		return failed
	case fault != nil:
		return types.Instance(function.Returns)
	}
	return c.withFiles(call, name, args, result.Widen())
}
