package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// cloudFaults applies the rules on whole resources that only a cloud's API enforces.
func (c *Checker) cloudFaults() (found []diag.Diagnostic) {
	claimed := map[string]*module.Decl{}
	configs := 0
	for _, decl := range c.Module.Decls {
		if decl.Kind == module.ProviderConfig {
			configs++
		}
	}
	for _, decl := range c.Module.Decls {
		if decl.Kind != module.Resource || decl.Shadowed || decl.Body.Partial || len(decl.Overrides) > 0 {
			continue
		}
		unique, isUnique := cloud.UniqueNames[decl.Type]
		rule, hasRule := cloud.APIRules[decl.Type]
		repeat := c.head(decl).repeat
		if some, known := repeat.presence(); known && !some || !isUnique && !hasRule && configs < 2 {
			continue
		}
		d := c.newDeclChecker(decl, &unit{}, nil)
		repeat.bindAny(d)
		if hasRule {
			d.checkAPIRule(rule)
		}
		if configs > 1 {
			d.checkBoundary()
		}
		if isUnique {
			d.checkUniqueName(unique, repeat, claimed)
		}
		found = appendFindings(found, d.unit.findings)
	}
	return found
}

func (c *declChecker) checkAPIRule(rule cloud.APIRule) {
	body := c.decl.Body
	when := body.Attribute(rule.When)
	if when == nil {
		return
	}
	value := c.peek(when.Value)
	values, isList := value.Items()
	if !isList {
		values = []*types.Type{value}
	}
	for _, item := range values {
		text, _ := item.AsString()
		if !slices.Contains(rule.Is, text) {
			continue
		}
		var missing []string
		for _, need := range rule.Needs {
			if !c.meets(need) {
				missing = append(missing, strings.TrimSuffix(fmt.Sprintf("%s = %q", need.Name, need.Value), ` = ""`))
			}
		}
		if missing != nil && !value.HoldsSecret() {
			c.report(diag.APIRule, when.Value.Range(), "with %q, this resource needs %s", text, strings.Join(missing, ", ")).
				explain("This comes from " + rule.Source + ".")
		}
	}
}

// meets reports whether the resource may have what a rule needs.
func (c *declChecker) meets(need cloud.Need) bool {
	attribute := c.decl.Body.Attribute(need.Name)
	if attribute == nil {
		return hasBlock(c.decl.Body, need.Name)
	}
	value := c.peek(attribute.Value)
	text, known := value.AsString()
	return !value.IsNull() && (!known || need.Value == "" || text == need.Value)
}

// checkUniqueName claims the name of each instance, and reports the first that is claimed already.
func (c *declChecker) checkUniqueName(unique cloud.UniqueName, repeat repetition, claimed map[string]*module.Decl) {
	name := c.decl.Body.Attribute(unique.Argument)
	if name == nil {
		return
	}
	c.eachInstance(repeat, func(condition string) {
		// A name that is null or empty is made up by the provider.
		value := c.peek(name.Value)
		if text, _ := value.AsString(); c.hasFindingsSince(0) || text == "" && !value.IsTemplated() {
			return
		}
		key := []string{c.decl.Type, condition}
		for _, argument := range append([]string{"provider", unique.Argument}, unique.Within...) {
			part, ok := c.fingerprint(argument, condition != "")
			if !ok {
				return
			}
			key = append(key, part)
		}
		joined := strings.Join(key, "\x00")
		first := claimed[joined]
		source := "Only one can exist, by " + unique.Source + "."
		switch first {
		case nil:
			claimed[joined] = c.decl
		case c.decl:
			c.report(diag.NameClash, name.Value.Range(), "several instances of %s have this %s", c.decl.Address, unique.Argument).explain(source)
		default:
			c.report(diag.NameClash, name.Value.Range(), "%s has the same %s", first.Address, unique.Argument).explain(source).
				relate(syntax.Location{Path: first.File.Path, Span: first.Body.Attribute(unique.Argument).Value.Range()}, "claimed here first")
		}
	})
}

// eachInstance visits the instances of a resource with count or each in scope. If they are unknown it visits any one,
// and passes the text that decides them: resources with the same text have the same instances.
func (c *declChecker) eachInstance(repeat repetition, visit func(condition string)) {
	var entries []types.Entry
	count := 0
	switch _, known := repeat.presence(); {
	case !known:
		if attribute := firstOf(c.decl.Body, "count", "for_each"); attribute != nil {
			visit(c.file.Text[attribute.Value.Range().Start:attribute.Value.Range().End])
		}
	case repeat.forEach != nil:
		entries, _ = types.Entries(repeat.forEach)
	case repeat.count != nil:
		count, _ = repeat.count.AsInt()
	default:
		visit("")
	}
	outer := c.place
	for _, entry := range entries[:min(len(entries), maxBlockElements)] {
		c.scope.BindImplicit("each", repeat.eachObject(entry))
		visit("")
		c.place = outer
	}
	for i := range min(count, maxBlockElements) {
		c.scope.BindImplicit("count", types.ObjectOf(types.Field{Name: "index", Type: types.IntValue(i)}))
		visit("")
		c.place = outer
	}
}

// fingerprint returns a text that is equal for two arguments only if their values are. Where a value is unknown,
// that is its source, which may read count or each only if the same instance is compared.
func (c *declChecker) fingerprint(argument string, sameInstance bool) (string, bool) {
	attribute := c.decl.Body.Attribute(argument)
	if attribute == nil {
		return "", true
	}
	if argument != "provider" {
		if text, known := c.peek(attribute.Value).AsString(); known {
			return strconv.Quote(text), true
		}
	}
	varies := astutil.Any(attribute.Value, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Name:
			return !sameInstance && (node.Name == "count" || node.Name == "each")
		case *syntax.Call:
			return slices.Contains([]string{"uuid", "timestamp", "bcrypt"}, node.Name.Name)
		}
		return false
	})
	span := attribute.Value.Range()
	return "=" + c.file.Text[span.Start:span.End], !varies
}

// checkBoundary reports references to resources in another region or subscription.
func (c *declChecker) checkBoundary() {
	boundary := cloud.Boundaries[module.ImpliedProvider(c.decl.Type)]
	for _, attribute := range c.decl.Body.Attributes {
		if !boundary.Limits(c.decl.Type, attribute.Name.Name) {
			continue
		}
		exprs := []syntax.Expr{attribute.Value}
		if tuple, ok := unwrap(attribute.Value).(*syntax.Tuple); ok {
			exprs = tuple.Elements
		}
		for _, expr := range exprs {
			if splat, ok := unwrap(expr).(*syntax.Splat); ok {
				expr = splat.Source
			}
			r, _ := c.scope.ResolveExpr(unwrap(expr))
			c.checkReach(expr, r, boundary)
		}
	}
}

func (c *declChecker) checkReach(expr syntax.Expr, r resolve.Reference, boundary cloud.Boundary) {
	target := r.Decl
	if target == nil || target.Kind != module.Resource || !slices.Contains(boundary.Targets, target.Type) {
		return
	}
	own, other := c.settingOf(c.decl, boundary.Setting), c.settingOf(target, boundary.Setting)
	if own != "" && other != "" && !strings.EqualFold(own, other) {
		c.report(diag.ForeignResource, expr.Range(), "%s is in another %s than %s", target.Address, boundary.Noun, c.decl.Address).
			explain(fmt.Sprintf("Their providers differ in %s. This comes from %s.", boundary.Setting, boundary.Source)).
			relate(target.NameAt(), "declared here")
	}
}

// settingOf returns a constant setting of a resource's provider, or "". The resource itself may set it too.
func (c *Checker) settingOf(resource *module.Decl, setting string) string {
	holder := resource
	if resource.Body.Attribute(setting) == nil {
		address := module.Address{Kind: module.ProviderConfig, Type: module.ProviderName(resource.Type, resource.Body)}
		if attribute := resource.Body.Attribute("provider"); attribute != nil {
			_, alias := module.ProviderRef(attribute.Value)
			address.Name = alias.Name
		}
		holder = c.Module.Lookup(address)
	}
	if holder == nil || holder.Body.Attribute(setting) == nil {
		return ""
	}
	d := c.newDeclChecker(holder, &unit{}, nil)
	c.head(holder).repeat.bindAny(d)
	text, _ := d.peek(holder.Body.Attribute(setting).Value).AsString()
	return text
}
