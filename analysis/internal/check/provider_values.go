package check

import (
	"strconv"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// ruled is an argument, or a part of one, that a provider has rules for.
type ruled struct {
	name   string
	source *lang.Source
	rule   lang.ValueRule
	inner  lang.Rules // for the attributes of the objects that it holds
}

func ruledBy(rules lang.Rules, name string, source *lang.Source) ruled {
	return ruled{name, source, rules.Value(name), rules.Nested(name)}
}

// checkProviderValue applies the provider's rules to an argument's value, before and after its conversion.
func (c *bodyChecker) checkProviderValue(attribute *syntax.Attribute, value, converted *types.Type, arg *lang.Arg, source *lang.Source) {
	if c.providerRules == nil || source == nil {
		return
	}
	name := attribute.Name.Name
	r := ruledBy(c.providerRules, name, source)
	if r.rule == nil && r.inner == nil && c.providerRules.Size(name) == nil || c.readsUncertainElement(attribute.Value) {
		return
	}
	if length, known := converted.Length(); known && !converted.Kind().IsPrimitive() && !converted.IsNull() {
		if failed := c.providerRules.Size(name).Failed(strconv.Itoa(length)); failed != nil && !value.IsSecret() {
			c.reportIfInstantiated(diag.RefusedValue, attribute.Value.Range(), "the number of elements of %q must be %s, not %d",
				name, lang.Limits(failed[0]), length).basedOnRules(source, claimOfLimit(failed[0], float64(length)))
		}
	}
	c.checkRuled(attribute.Value, value, arg.Type, r)
}

// readsUncertainElement reports whether an expression reads the element of a loop that may not run.
// Such an element can still have the constants of one that a filter drops.
func (c *bodyChecker) readsUncertainElement(expr syntax.Expr) (reads bool) {
	if c.level > 0 && c.scope.Bindings != nil {
		c.scope.EachReference(c.file.Path, expr, func(r resolve.Reference, _ []syntax.Expr) {
			reads = reads || r.Binding != nil && r.Root.Name != "count"
		})
	}
	return reads
}

// checkRuled walks a value and its constraint down to the strings and numbers, narrowing the expression where it can.
func (c *bodyChecker) checkRuled(expr syntax.Expr, value, want *types.Type, r ruled) {
	if r.rule == nil && r.inner == nil || value.IsNull() || want == nil {
		return
	}
	if want.Kind() == types.String || want.Kind() == types.Number {
		c.checkPrimitive(expr, value, want, r)
		return
	}
	items, _ := value.Items()
	for i, item := range items {
		c.checkRuled(narrow(expr, []types.Step{{Index: i}}), item.Beside(value), elementConstraint(want, i), r)
	}
	fields, _ := value.Fields()
	for _, field := range fields {
		member := r
		if want.Kind() == types.Object {
			member = ruledBy(r.inner, field.Name, r.source)
		}
		c.checkRuled(narrow(expr, []types.Step{{Name: field.Name}}), field.Type.Beside(value), memberConstraint(want, field.Name), member)
	}
}

func (c *bodyChecker) checkPrimitive(expr syntax.Expr, value, want *types.Type, r ruled) {
	if r.rule == nil {
		return
	}
	if text, known := constantText(value, want); known {
		if failed := r.rule.Failed(text); failed != nil {
			c.reportRefusal(expr, refusal{r, failed, []string{text}, want.Kind() == types.Number, value.IsSecret()})
		}
		return
	}
	if conditional, ok := unwrap(expr).(*syntax.Conditional); ok && len(r.rule.Choices()) > 0 {
		c.checkBranch(conditional.Then, value, want, r)
		c.checkBranch(conditional.Else, value, want, r)
	}
	if value.Kind() == types.String && want.Kind() == types.String {
		if pieces := c.knownPieces(expr, 0); len(pieces) > 1 {
			if failed := r.rule.FailedInPart(pieces); failed != nil {
				c.reportRefusal(expr, refusal{r, failed, pieces, false, value.IsSecret()})
			}
		}
	}
}

// checkBranch warns of a result that is written out and refused. It is no error, since the block may have no instance
// whenever that result is taken. An empty string or a zero is often written for just that case.
func (c *bodyChecker) checkBranch(branch syntax.Expr, whole, want *types.Type, r ruled) {
	if _, isLiteral := unwrap(branch).(*syntax.Literal); !isLiteral || c.isInstance() {
		return
	}
	text, known := constantText(c.peek(branch), want)
	if failed := r.rule.Failed(text); known && failed != nil && text != "" && text != "0" {
		c.reportRefusal(branch, refusal{r, failed, []string{text}, want.Kind() == types.Number, whole.IsSecret()}).demote()
	}
}

// constantText returns a constant as the provider would get it, with a number in decimal.
func constantText(value, want *types.Type) (string, bool) {
	if !value.IsConstant() || value.IsNull() {
		return "", false
	}
	converted, fault := types.Convert(value, want)
	if fault != nil {
		return "", false
	}
	text, fault := types.Convert(converted, types.AnyString)
	if fault != nil {
		return "", false
	}
	return text.AsString()
}

// maxLocalHops is how many local values are followed in search of a template or a literal.
const maxLocalHops = 3
