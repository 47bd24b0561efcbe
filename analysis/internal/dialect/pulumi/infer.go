package pulumi

import (
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/types"
)

// infer types a value, once.
func (c *checker) infer(n *node) *types.Type {
	if c.types[n] == nil {
		c.depth++
		c.offerValue(n)
		c.types[n] = c.inferNew(n)
		c.depth--
	}
	return c.types[n]
}

func (c *checker) inferNew(n *node) *types.Type {
	switch n.Kind {
	case yamltree.Null:
		return types.NullValue
	case yamltree.Bool:
		return types.BoolValue(n.Number == 1)
	case yamltree.Number:
		if math.IsNaN(n.Number) {
			return types.AnyNumber
		}
		return types.FromValue(cty.NumberFloatVal(n.Number))
	case yamltree.String:
		return c.inferString(n)
	case yamltree.List:
		items := make([]*types.Type, len(n.Items))
		for i, item := range n.Items {
			items[i] = c.infer(item)
		}
		return c.unlessBroken(n, types.TupleOf(items...))
	case yamltree.Map:
		if isCall(n) {
			return c.inferCall(n.Items[0])
		}
		if object := c.inferObject(n); isObject(n) {
			return c.unlessBroken(n, object)
		}
	}
	return failed()
}

func (c *checker) unlessBroken(n *node, t *types.Type) *types.Type {
	if c.file.Broken(n.Span) {
		return failed()
	}
	return t
}

func (c *checker) inferObject(n *node) *types.Type {
	fields := make([]types.Field, 0, len(n.Items))
	owner := &types.Owner{Path: c.file.Path} // spans count from the start of the file
	open := false
	for _, entry := range n.Items {
		c.checkReservedKey(entry)
		if interpolates(entry.Key) {
			c.infer(entry.Key)
		}
		open = open || !hasFixedKey(entry)
		fields = append(
			fields,
			types.Field{Name: fieldName(entry), Type: c.infer(entry), Site: types.Site{Owner: owner, Span: content(entry.Key)}},
		)
	}
	if open {
		return types.UnknownBecause(types.Dynamic)
	}
	return types.ObjectOf(fields...)
}

func hasFixedKey(entry *node) bool {
	return entry.Key.Kind == yamltree.String && entry.Key.Text != "<<" && !interpolates(entry.Key)
}

func fieldName(entry *node) string { return strings.ReplaceAll(entry.Key.Text, "$$", "$") }

func (c *checker) inferString(n *node) *types.Type {
	if !strings.Contains(n.Text, "$") {
		return types.StringValue(n.Text)
	}
	pieces := parseTemplate(n.Text)
	parts := make([]*types.Type, len(pieces))
	lone := len(pieces) == 1
	for i, p := range pieces {
		switch {
		case p.isText():
			parts[i] = types.StringValue(p.text)
		case p.problem != "":
			c.report(diag.Syntax, n.Place(p.from, p.to), "%s", p.problem).Detail = "Write $${ for the text ${."
			parts[i] = failed()
		default:
			parts[i] = c.inferReference(n, p, lone)
		}
		// Pulumi prints numbers in its own way (1e+06), so their text is not known.
		if !lone && parts[i].Kind() == types.Number {
			parts[i] = types.AnyNumber.Mark(parts[i].Marks())
		}
	}
	if lone {
		return types.Interpolate(parts, true)
	}
	return types.Interpolate(parts, false).Unmark(types.Inexact)
}

func (c *checker) inferReference(n *node, p piece, lone bool) *types.Type {
	c.offerNames(n, p, lone)
	t := c.inferRoot(n, p, lone)
	for i := 1; i < len(p.steps); i++ {
		c.offerFields(n, p.steps[i], c.actual(t), lone)
		t = c.access(reading{node: n, piece: p, at: i, lone: lone}, t)
	}
	if !lone {
		t = c.actual(t)
	}
	c.ReferenceCount++
	if isUnknown(t) {
		c.Unknown = append(c.Unknown, t.Reason())
	}
	return t
}

func contextType() *types.Type {
	field := func(name, doc string) types.Field {
		return types.Field{Name: name, Type: types.AnyString, About: &types.About{Description: doc}}
	}
	return types.ObjectOf(
		field("cwd", "The folder in which the program runs."),
		field("organization", "The organization that owns the stack."),
		field("project", "The project's name."),
		field("rootDirectory", "The folder that holds Pulumi.yaml."),
		field("stack", "The stack's name."),
	)
}

func (c *checker) inferRoot(n *node, p piece, lone bool) *types.Type {
	root := p.steps[0]
	span := n.Place(root.from, root.to)
	if root.name == "pulumi" {
		c.note(span, "pulumi", contextType(), "The project and stack that are being deployed.")
		return contextType()
	}
	d := c.byName[root.name]
	if own := c.ownKey(root.name); d == nil && c.byName[own] != nil && c.byName[own].kind == configKind {
		d, span = c.byName[own], n.Place(root.from+len(root.name)-len(own), root.to)
	}
	if d == nil {
		c.reportUndeclared(n, p, lone)
		return failed()
	}
	d.uses = append(d.uses, use{span, d})
	if c.current != nil {
		c.current.reads = append(c.current.reads, use{span, d})
	}
	return c.typeOf(d)
}

func (c *checker) reportUndeclared(n *node, p piece, lone bool) {
	name, span := p.steps[0].name, n.Place(p.steps[0].from, p.steps[0].to)
	if slices.ContainsFunc(c.files(), func(file *yamltree.File) bool { return file.MayHide(c.ownKey(name)) }) {
		return
	}
	problem := c.report(diag.UndeclaredName, span, "no config key, variable or resource is named %q", name)
	near := c.suggest(problem, span, name, c.allNames)
	switch {
	case strings.ContainsAny(name, " (+*?"):
		addDetail(problem, "An interpolation holds one reference, with no spaces, operators or calls.")
	case len(p.steps) == 2 && (p.steps[1].name == "id" || p.steps[1].name == "urn") && !c.configIsOpen():
		// It is read as a resource, which no stack supplies.
	case c.configIsOpen():
		soften(problem, "It may be config that is set where tfls does not look.")
	case len(c.stacks) == 0 && !near:
		soften(problem, "With no stack file at hand, it may be config that a stack sets.")
	}
	if !near && !lone {
		addDetail(problem, "Write $${ for the text ${.")
		problem.Fixes = append(problem.Fixes, c.fix("Escape as $${", n.Place(p.from, p.from+1), "$$"))
	}
}
