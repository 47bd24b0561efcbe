package pulumi

import (
	"maps"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/internal/limit"
	"tfls/analysis/types"
)

func (c *checker) section(name string) []*node { return c.program.Root.Get(name).Entries() }

func (c *checker) declareAll() {
	// This is Pulumi's order, so a clash or a cycle is reported where Pulumi reports it.
	for _, name := range []string{"config", "configuration", "resources", "variables"} {
		for _, section := range c.file.Root.Entries() {
			if !strings.EqualFold(section.Key.Text, name) {
				continue
			}
			for _, entry := range section.Entries() {
				switch name {
				case "resources":
					c.declareResource(entry)
				case "variables":
					c.declare(entry, variableKind)
				default:
					c.declareConfig(entry)
				}
			}
		}
	}
	c.declareOuterConfig()
	c.allNames = append(slices.Collect(maps.Keys(c.byName)), "pulumi")
}

func (c *checker) declareResource(entry *node) {
	d := c.declare(entry, resourceKind)
	if name, ok := strings.CutPrefix(entry.Get("type").Str(), providerPrefix); ok && isTrue(entry.Get("defaultProvider")) {
		c.defaults[name] = d
	}
}

func isTrue(n *node) bool { return n.Is(yamltree.Bool) && n.Number == 1 }

func (c *checker) declare(entry *node, kind kind) *declaration {
	d := &declaration{name: entry.Key.Text, kind: kind, value: entry}
	d.sites = append(d.sites, c.locate(content(entry.Key)))
	c.declarations = append(c.declarations, d)
	switch first := c.byName[d.name]; {
	case d.name == "pulumi":
		c.report(diag.InvalidProgram, entry.Key.Span, `the name "pulumi" is reserved`)
	case first != nil:
		problem := c.report(diag.DuplicateDeclaration, entry.Key.Span, "the name %q is already that of a %s", d.name, first.kind)
		problem.Detail = "Config keys, variables and resources share one namespace."
		problem.Related = []diag.Related{{Location: first.sites[0], Message: "also declared here"}}
	default:
		c.byName[d.name] = d
	}
	return d
}

// typeOf types a declaration on demand. One that is in a cycle is unknown.
func (c *checker) typeOf(d *declaration) *types.Type {
	if d.typ != nil {
		return d.typ
	}
	if d.typing || c.depth > limit.DependencyDepth {
		return failed()
	}
	outer := c.current
	c.current, d.typing = d, true
	switch d.kind {
	case configKind:
		d.typ = c.configType(d)
	case variableKind:
		d.typ = c.infer(d.value)
	case resourceKind:
		d.typ = c.resourceType(d)
	}
	c.current = outer
	return d.typ
}

// checkForm reports the YAML that Pulumi refuses anywhere in a program.
func (c *checker) checkForm(n *node) {
	if n == nil {
		return
	}
	if n.Kind == yamltree.Alias {
		c.report(diag.InvalidProgram, n.Span, "Pulumi does not allow YAML aliases").Detail = "Declare a variable and refer to it."
	}
	seen := map[string]bool{}
	for _, item := range n.Items {
		c.checkForm(item)
		switch key := item.Key; {
		case key == nil || key.Kind == yamltree.Bad || key.Text == "<<":
		case key.Kind != yamltree.String:
			problem := c.report(diag.InvalidProgram, key.Span, "a key must be a string")
			if key.Kind == yamltree.Number || key.Kind == yamltree.Bool {
				problem.Fixes = c.quoteFix(key)
			}
		case seen[key.Text] && !c.declaresNames(n):
			c.report(diag.DuplicateKey, key.Span, "the key %q is set twice", key.Text)
		default:
			seen[key.Text] = true
		}
	}
}

func (c *checker) declaresNames(n *node) bool {
	return n.Parent == c.file.Root && n.Key != nil &&
		slices.Contains([]string{"config", "configuration", "variables", "resources"}, strings.ToLower(n.Key.Text))
}

func (c *checker) checkSections() {
	root := c.file.Root
	if root == nil || !c.isMapping(root, "a program") {
		return
	}
	c.checkKeys(root, sectionKeys(), "a program", silentUnlessNear)
	for _, name := range []string{"configuration", "variables", "resources", "outputs"} {
		if section := root.Get(name); section != nil {
			c.isMapping(section, "the section "+name)
		}
	}
	if old := root.Get("configuration"); old != nil && c.file == c.settings {
		c.report(diag.Deprecated, old.Key.Span, `the section "configuration" is deprecated: use "config"`)
	}
	c.checkRecord(root.Get("pulumi"), pulumiKeys(), "the pulumi section", warnOfUnknown)
}

// isMapping reports any other value, but not a missing one, which is ordinary while typing.
func (c *checker) isMapping(n *node, what string) bool {
	if n != nil && n.Kind != yamltree.Map && !isAbsent(n) {
		c.report(diag.InvalidProgram, head(n), "%s must be a mapping", what)
	}
	return n.Is(yamltree.Map)
}

// isAbsent is true for a value that is missing, or was reported already.
func isAbsent(n *node) bool {
	return n == nil || n.Kind == yamltree.Null || n.Kind == yamltree.Bad || n.Kind == yamltree.Alias
}

// reportCycles reports each cycle at the reference that closes it.
func (c *checker) reportCycles() {
	type frame struct {
		*declaration
		next int
	}
	const done = -1
	position := map[*declaration]int{} // in the path, from 1
	for _, start := range c.declarations {
		if position[start] != 0 {
			continue
		}
		position[start] = 1
		for path := []frame{{declaration: start}}; len(path) > 0; {
			top := &path[len(path)-1]
			if top.next == len(top.reads) {
				position[top.declaration], path = done, path[:len(path)-1]
				continue
			}
			read := top.reads[top.next]
			top.next++
			switch at := position[read.to]; {
			case at == 0:
				path = append(path, frame{declaration: read.to})
				position[read.to] = len(path)
			case at != done:
				var names []string
				for _, step := range path[at-1 : min(len(path), at+namesShown)] {
					names = append(names, step.name)
				}
				c.report(
					diag.Cycle,
					read.Span,
					"the %s %q depends on itself: %s",
					read.to.kind,
					read.to.name,
					shortList(append(names, read.to.name), " → "),
				)
			}
		}
	}
}

// reportUnused passes over what may be there for its effect: invokes, and the config of providers.
func (c *checker) reportUnused() {
	for _, d := range c.declarations {
		if d.kind == resourceKind || d.value == nil || len(d.uses) > 0 || len(c.file.Gaps) > 0 || c.byName[d.name] != d {
			continue
		}
		if !strings.Contains(d.name, ":") && !isInvoke(d.value) {
			c.report(diag.Unused, d.sites[0].Span, "the %s %q is never used", d.kind, d.name)
		}
	}
}
