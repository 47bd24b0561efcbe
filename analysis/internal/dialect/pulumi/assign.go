package pulumi

import (
	"fmt"
	"slices"
	"strconv"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// value types a value and checks that it fits. It walks into written lists and
// mappings, so that a fault is reported at its own line.
func (c *checker) value(n *node, want *types.Type, to target) *types.Type {
	have := c.infer(n)
	c.expect(n, want, to)
	if isUnknown(want) {
		return have
	}
	shape := c.chooseShape(n, want, to)
	switch body := c.unfold(shape); {
	case callee(n) == "secret" || callee(n) == "unsecret":
		to.indirect = true
		c.value(n.Items[0], want, to)
	case n.Kind == yamltree.List && shape.Kind().IsSequence():
		to.indirect = true
		for _, item := range n.Items {
			c.value(item, shape.Elem(), to)
		}
	case isObject(n) && body.Kind().IsMapping() && c.formOf(shape) != resourceForm:
		if shape.Label() != nil {
			to.name = shape.Label().Name
		}
		c.assignEntries(n, body, to)
	case n.Kind == yamltree.Map && !isObject(n) && !isCall(n):
		c.refuseUnknownCall(n.Items[0].Key, want, to)
	case c.formOf(want) == resourceForm && interpolates(n) && isUnknown(have):
		c.refuseUndeclared(n.Span)
	default:
		if m := c.fit(have, want, to); m != nil {
			c.reportMisfit(n, m, to)
		}
	}
	return have
}

// isObject is false for a call, and for an fn:: key that was meant as one and has been reported.
func isObject(n *node) bool {
	if len(n.Entries()) == 1 {
		_, reserved := calledName(n.Items[0].Key)
		return !reserved
	}
	return n.Is(yamltree.Map)
}

// refuseUnknownCall makes the warning about an unknown fn:: key an error, where plain data does not fit.
func (c *checker) refuseUnknownCall(key *node, want *types.Type, to target) {
	if m := c.fit(types.ObjectOf(types.Field{Name: key.Text, Type: types.Any}), want, to); m == nil {
		return
	}
	if i := slices.IndexFunc(
		c.Diagnostics,
		func(d diag.Diagnostic) bool { return d.Span == key.Span && d.Code == diag.UnknownFunction },
	); i >= 0 {
		c.Diagnostics[i].Severity = diag.Error
		to.qualify(&c.Diagnostics[i], false)
	}
}

// refuseUndeclared makes the warning about an undeclared name an error, since config is never a resource.
func (c *checker) refuseUndeclared(within syntax.Span) {
	for i := range c.Diagnostics {
		if d := &c.Diagnostics[i]; d.Code == diag.UndeclaredName && d.Severity == diag.Warning && d.Path == c.file.Path &&
			within.Covers(d.Span) {
			d.Severity, d.Detail = diag.Error, "A resource is needed here, and config cannot supply one."
		}
	}
}

// chooseShape picks the choice of a union that a written list or mapping is meant as.
func (c *checker) chooseShape(n *node, want *types.Type, to target) *types.Type {
	if c.formOf(want) != unionForm || n.Kind != yamltree.List && !isObject(n) {
		return want
	}
	best, bestScore := want, -1
	for _, choice := range c.choices(want) {
		body := c.unfold(choice)
		if isUnknown(choice) {
			return choice
		}
		if c.formOf(choice) == resourceForm || n.Kind == yamltree.List && !body.Kind().IsSequence() ||
			n.Kind == yamltree.Map && !body.Kind().IsMapping() {
			continue
		}
		score := likeness(n, body)
		if m := c.fit(c.infer(n), choice, to); m == nil || m.problem <= notInEnum {
			score += 1 << 20
		}
		if score > bestScore {
			best, bestScore = choice, score
		}
	}
	return best
}

// likeness counts the keys that an object type knows. A discriminator's value outweighs them.
func likeness(n *node, body *types.Type) int {
	score := 0
	for _, entry := range n.Entries() {
		if field := body.Field(entry.Key.Text); field != nil {
			score++
			if field.Default != nil && field.Default.Hash() == types.StringValue(entry.Str()).Hash() {
				score += 1 << 10
			}
		}
	}
	return score
}

func (c *checker) assignEntries(n *node, want *types.Type, to target) {
	meant := map[string]bool{}
	open := false
	for _, entry := range n.Items {
		c.offerProperties(entry, want)
		name, inner := fieldName(entry), to
		inner.name = name
		switch field := want.Field(name); {
		case !hasFixedKey(entry):
			open = true
		case field != nil:
			meant[name] = true
			c.noteField(entry.Key.Span, field)
			c.value(entry, field.Type, inner)
		case want.Rest() != nil:
			inner.indirect = true
			c.value(entry, want.Rest(), inner)
		default:
			meant[c.nearest(name, want.FieldNames())] = true
			problem := c.report(diag.UnknownArgument, entry.Key.Span, "%s has no property %q", to.name, name)
			c.suggest(problem, content(entry.Key), name, want.FieldNames())
			to.qualify(problem, true)
		}
	}
	if missing := missingFields(want, func(name string) bool { return meant[name] }); len(missing) > 0 && !open {
		c.reportMissing(head(n), missing, to)
	}
}

func (c *checker) noteField(span syntax.Span, field *types.Field) {
	doc := ""
	if field.About != nil {
		doc = field.About.Description
	}
	c.note(span, field.Name, field.Type, doc)
	c.checkDeprecated(span, field)
}

func (c *checker) reportMissing(span syntax.Span, missing []string, to target) *diag.Diagnostic {
	quoted, noun := slices.Clone(missing), "property"
	for i, name := range quoted {
		quoted[i] = strconv.Quote(name)
	}
	if len(missing) > 1 {
		noun = "properties"
	}
	problem := c.report(diag.MissingArgument, span, "%s needs the %s %s", to.name, noun, shortList(quoted, ", "))
	to.qualify(problem, true)
	return problem
}

// qualify lowers an error to a warning where the provider has the last word and may be lenient.
func (to target) qualify(d *diag.Diagnostic, mayPass bool) {
	if to.unchecked && mayPass {
		soften(d, "Pulumi leaves the arguments of a function to its provider.")
	}
	to.from.qualify(d)
}

const mixedList = "Pulumi gives an element of a list the types of all its elements."

func (c *checker) reportMisfit(n *node, m *misfit, to target) {
	if c.isWithinSecret(n) {
		m.have = m.have.Mark(types.Sensitive)
	}
	problem := c.describeMisfit(n, m, to)
	c.explainOrigin(problem, n)
	if m.bySibling {
		problem.Detail = mixedList
	} else if m.path == "" && (m.problem == mismatch || m.problem == unconverted) {
		problem.Fixes = append(problem.Fixes, c.conversionFixes(n, m.have, m.want, to)...)
	}
	// A provider may convert one primitive to another, but never a list to a string.
	mayPass := m.problem != mismatch ||
		m.have.Kind().IsPrimitive() && slices.ContainsFunc(c.choices(m.want), func(t *types.Type) bool { return t.Kind().IsPrimitive() })
	switch marks := m.have.Marks(); {
	case marks&types.Inexact != 0:
		soften(problem, inexactValue)
	case marks&types.Loose != 0 && mayPass && to.from != nil && m.problem != unconverted:
		soften(problem, "Pulumi does not know this value's type, and leaves it to the provider.")
	case to.parsesText && m.have.Kind() == types.String && stackValue(n).Kind() == m.want.Kind():
		soften(problem, "")
	}
	to.qualify(problem, mayPass && m.problem != unconverted)
}

func (c *checker) describeMisfit(n *node, m *misfit, to target) *diag.Diagnostic {
	subject := strconv.Quote(to.name + m.path)
	switch m.problem {
	case extraProperty:
		return c.report(diag.TypeMismatch, head(n), "%s does not take the property %q that this value has", subject, m.name)
	case missingProperty:
		return c.report(diag.TypeMismatch, head(n), "%s needs the property %q, which this value lacks", subject, m.name)
	case notInEnum:
		return c.reportEnum(n, m, to)
	case unconverted:
		problem := c.report(
			diag.UnconvertedValue,
			head(n),
			"%s needs a string, but Pulumi sends %s unconverted",
			subject,
			describeValue(m.have),
		)
		problem.Detail = fmt.Sprintf("The package %s is not bridged from Terraform, so it may refuse the value.", to.from.name)
		return problem
	}
	problem := c.report(diag.TypeMismatch, head(n), "%s needs %s, not %s", subject, describe(m.want), describeValue(m.have))
	if m.have.IsTemplated() {
		problem.Detail = "Text around the interpolation makes this a string."
	} else if m.have.Kind() == types.String && m.want.Kind().IsPrimitive() {
		problem.Detail = "Pulumi never converts a string."
	}
	return problem
}

func (c *checker) reportEnum(n *node, m *misfit, to target) *diag.Diagnostic {
	members := enumTexts(c.definitions[m.want.Label()].spec)
	problem := c.report(diag.InvalidEnum, head(n), "%q needs a member of %s, not %s", to.name+m.path, describe(m.want), describeValue(m.have))
	problem.Detail = "The members are " + shortList(members, ", ") + "."
	literal := n.Kind == yamltree.Number || n.Kind == yamltree.String && !interpolates(n)
	if literal && n.Kind == yamltree.String {
		c.suggest(problem, content(n), n.Text, members)
	}
	if !literal || to.indirect {
		soften(problem, "Pulumi leaves this one to the provider.")
	}
	return problem
}

// explainOrigin points to the declaration that a lone reference reads.
func (c *checker) explainOrigin(problem *diag.Diagnostic, n *node) {
	if !interpolates(n) {
		return
	}
	if pieces := parseTemplate(n.Text); len(pieces) == 1 && pieces[0].problem == "" {
		if d := c.byName[c.ownKey(pieces[0].steps[0].name)]; d != nil {
			problem.Related = append(
				problem.Related,
				diag.Related{Location: d.sites[0], Message: fmt.Sprintf("the type comes from the %s %q", d.kind, d.name)},
			)
		}
	}
}
