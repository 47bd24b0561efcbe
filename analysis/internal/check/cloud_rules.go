package check

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// addCloudFaults applies the rules that only a cloud's API enforces, and that need more than one argument to judge.
func (c *Checker) addCloudFaults(result *Result) {
	result.shaped = c.shapedInputs()
	claims := c.nameClaims()
	found, clashes := c.clashes(claims)
	result.claimed, result.clashes = len(claims), clashes
	found = slices.Concat(found, c.statementFaults(), c.scopeFaults())
	hasBoundaries := c.mayHaveBoundaries()
	for _, decl := range c.Module.Decls {
		isVariable := decl.Kind == module.Variable && result.shaped[decl.Name] != nil
		rules := cloud.APIRules()[decl.Type]
		if decl.Kind != module.Resource {
			rules = nil
		}
		if !isVariable && rules == nil && (!hasBoundaries || !decl.Kind.HasType()) {
			continue
		}
		d := c.newDeclChecker(decl, &unit{}, nil)
		switch {
		case isVariable:
			d.checkShapedDefault()
		case c.mayReachCloud(decl) && !anyError(result.bodies[decl.Index].findings):
			if rules != nil {
				d.eachInstance(func(string) { d.checkAPIRules(rules) })
			}
			if hasBoundaries {
				c.head(decl).repeat.bindAny(d)
				d.checkBoundaries(decl.Body, "")
			}
		}
		found = appendFindings(found, d.unit.findings)
		c.recycle(d)
	}
	result.Diagnostics = oncePerSlip(append(result.Diagnostics, found...))
}

// mayReachCloud reports whether a block may have an instance, and its body is all that there is to it.
func (c *Checker) mayReachCloud(decl *module.Decl) bool {
	some, known := c.head(decl).repeat.presence()
	return (some || !known) && !decl.Shadowed && !decl.Body.Partial && len(decl.Overrides) == 0 && decl.Body.Block("_") == nil
}

// eachInstance visits the instances of the current block with count or each in scope. If they are unknown it visits any one,
// and passes the text that decides them: blocks with the same text have the same instances.
func (c *declChecker) eachInstance(visit func(condition string)) {
	outer, repeat := c.place, c.head(c.decl).repeat
	defer func() { c.place = outer }()
	switch _, known := repeat.presence(); {
	case !known:
		if attribute := firstOf(c.decl.Body, "count", "for_each"); attribute != nil && !isOpaque(c.file, attribute) {
			repeat.bindAny(c)
			visit(astutil.TextOf(c.file, attribute))
		}
	case repeat.forEach != nil:
		entries, _ := types.Entries(repeat.forEach)
		for _, entry := range entries[:min(len(entries), limit.BlockInstances)] {
			c.place = outer
			c.scope.BindImplicit("each", repeat.eachObject(entry))
			visit("")
		}
	case repeat.count != nil:
		count, _ := repeat.count.AsInt()
		for i := range min(count, limit.BlockInstances) {
			c.place = outer
			c.scope.BindImplicit("count", types.ObjectOf(types.Field{Name: "index", Type: types.IntValue(i)}))
			visit("")
		}
	default:
		visit("")
	}
}

func (c *declChecker) checkAPIRules(rules []cloud.APIRule) {
	for _, rule := range rules {
		if rule.Block == "" {
			c.checkAPIRule(rule, c.decl.Block)
		}
		for _, block := range c.decl.Body.Blocks {
			if block.Type.Name == rule.Block && !block.Body.Partial {
				c.checkAPIRule(rule, block)
			}
		}
	}
}

func (c *declChecker) checkAPIRule(rule cloud.APIRule, block *syntax.Block) {
	if slices.ContainsFunc(rule.When, func(test cloud.Test) bool { return !c.judges(test, block.Body, true) }) {
		return
	}
	var missing []string
	for _, test := range rule.Needs {
		if c.judges(test, block.Body, false) {
			missing = append(missing, test.Words)
		}
	}
	if missing == nil {
		return
	}
	span, summary := headerOf(block), "this needs "+strings.Join(missing, ", ")
	if attribute := block.Body.Attribute(rule.Needs[0].Name); attribute != nil && len(rule.Needs) == 1 {
		span = attribute.Value.Range()
	}
	if len(rule.When) > 0 {
		summary = "with " + rule.When[0].Words + ", " + summary
		if attribute := block.Body.Attribute(rule.When[0].Name); attribute != nil && span == headerOf(block) {
			span = attribute.Value.Range()
		}
	}
	c.report(diag.APIRule, span, "%s", summary).explain("This comes from " + rule.Source + ".")
}

// judges reports whether a test is certain to have an outcome in a body.
func (c *declChecker) judges(test cloud.Test, body *syntax.Body, outcome bool) bool {
	value := types.NullValue
	switch attribute := body.Attribute(test.Name); {
	case attribute != nil:
		value = c.peek(attribute.Value)
		if c.isGiven(attribute.Value, value) || value.Marks()&types.AfterApply != 0 {
			value = value.NotNull()
		}
	case body.Block(test.Name) != nil:
		value = someString
	case hasBlock(body, test.Name):
		value = unknown
	}
	holds, known := test.Judge(value)
	return known && holds == outcome && (!value.IsSecret() || !value.IsConstant())
}
