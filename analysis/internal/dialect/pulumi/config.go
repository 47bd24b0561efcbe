package pulumi

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// ownKey takes the project's namespace off a config key.
func (p *Project) ownKey(key string) string {
	if name := p.setting("name").Str(); name != "" {
		return strings.TrimPrefix(key, name+":")
	}
	return key
}

func (p *Project) ownKeySpan(key *node) syntax.Span {
	return key.Place(len(key.Text)-len(p.ownKey(key.Text)), len(key.Text))
}

func (c *checker) declareConfig(entry *node) {
	name := c.ownKey(entry.Key.Text)
	// A key may stand in both config and configuration.
	if first := c.byName[name]; first != nil && first.kind == configKind && first.value.Parent != entry.Parent {
		first.sites = append(first.sites, c.locate(c.ownKeySpan(entry.Key)))
		return
	}
	d := c.declare(entry, configKind)
	d.doc = entry.Get("description").Str()
	if name != d.name && c.byName[name] == nil {
		delete(c.byName, d.name)
		d.name, d.sites[0].Span, c.byName[name] = name, c.ownKeySpan(entry.Key), d
	}
}

// declareOuterConfig adds the keys that are set outside the program, which need no declaration in it.
func (c *checker) declareOuterConfig() {
	if c.settings != c.program {
		for _, entry := range c.setting("config").Entries() {
			c.setConfig(c.settings, entry, c.projectValue(entry))
		}
	}
	for _, entry := range c.setting("template").Get("config").Entries() {
		c.setConfig(c.settings, entry, types.Any)
	}
	for _, stack := range c.stacks {
		for _, entry := range stack.Root.Get("config").Entries() {
			c.setConfig(stack, entry, stackValue(entry))
		}
	}
}

func (c *checker) setConfig(file *yamltree.File, entry *node, value *types.Type) {
	name := c.ownKey(entry.Key.Text)
	d := c.byName[name]
	if d == nil {
		d = &declaration{name: name, kind: configKind, doc: entry.Get("description").Str()}
		c.byName[name], c.declarations = d, append(c.declarations, d)
	}
	if d.kind == configKind {
		d.sites = append(d.sites, syntax.Location{Path: file.Path, Span: c.ownKeySpan(entry.Key)})
		d.given = append(d.given, value)
	}
}

// projectValue types a key of Pulumi.yaml whose program is in another file.
func (c *checker) projectValue(entry *node) *types.Type {
	if declared := c.declaredType(entry); declared != nil {
		return declared
	}
	if entry.Kind != yamltree.Map {
		return stackValue(entry)
	}
	return stackValue(defaultOf(entry))
}

func defaultOf(entry *node) *node {
	if value := entry.Get("default"); value != nil {
		return value
	}
	return entry.Get("value")
}

// stackValue types a value that reaches the program as text and is parsed again, whatever its quotes.
func stackValue(n *node) *types.Type {
	switch {
	case isAbsent(n):
		return types.Any
	case n.Get("secure") != nil:
		return types.Any.Mark(types.Sensitive)
	case n.Kind == yamltree.List:
		return types.ListOf(types.Any)
	case n.Kind == yamltree.Map:
		var fields []types.Field
		for _, entry := range n.Items {
			fields = append(fields, types.Field{Name: entry.Key.Text, Type: types.Any})
		}
		return types.MapOf(types.Any).WithFields(fields, false)
	}
	_, notNumber := strconv.ParseFloat(n.Text, 64)
	_, notBool := strconv.ParseBool(n.Text)
	switch padded := len(n.Text) > 1 && n.Text[0] == '0' && n.Text[1] != '.'; {
	case padded && n.Kind == yamltree.String:
		return types.AnyString
	case padded:
		return types.Any
	case notNumber == nil:
		return types.AnyNumber
	case notBool == nil:
		return types.AnyBool
	case n.Kind != yamltree.String || json.Valid([]byte(n.Text)):
		return types.Any
	}
	return types.AnyString
}

// configType is the declared type; else that of the default; else the one that all stacks agree on.
func (c *checker) configType(d *declaration) *types.Type {
	given := d.given
	switch {
	case d.value.Is(yamltree.Map):
		if declared := c.checkConfig(d.value); declared != nil {
			return declared.Mark(secrecy(d.value))
		}
		given = append(given, stackValue(d.value.Get("value")))
	case d.value != nil:
		given = append(given, stackValue(d.value))
	}
	if slices.ContainsFunc(given, func(t *types.Type) bool { return t.Kind() != given[0].Kind() }) {
		return types.Any
	}
	return given[0]
}

func secrecy(entry *node) types.Marks {
	if isTrue(entry.Get("secret")) {
		return types.Sensitive
	}
	return 0
}

// checkConfig checks the long form of a config key. It returns nil if that gives no type.
func (c *checker) checkConfig(entry *node) *types.Type {
	c.checkRecord(entry, configKeys(), "a config key", silentUnlessNear)
	declared := c.declaredType(entry)
	c.checkTypeName(entry.Get("type"), declared)
	c.checkProjectKey(entry)
	value := entry.Get("default")
	switch {
	case value == nil:
		return declared
	case declared != nil:
		c.value(value, declared, target{name: "default", parsesText: true})
		return declared.Unmark(types.Loose) // Pulumi's checker takes the default's type
	}
	switch have := c.infer(value); {
	case have.Kind().IsPrimitive():
		return have.Widen()
	case have.Kind().IsSequence():
		return types.ListOf(c.element(have.Widen()))
	}
	return stackValue(value)
}

// isReadByCLI is true of a key that Pulumi's CLI reads before the program does, by stricter rules.
func (c *checker) isReadByCLI(entry *node) bool {
	return c.file == c.settings && strings.EqualFold(entry.Parent.Key.Text, "config")
}

// checkProjectKey applies the CLI's rules to the long form of a key.
func (c *checker) checkProjectKey(entry *node) {
	switch name, fallback := entry.Get("type"), entry.Get("default"); {
	case !c.isReadByCLI(entry):
	case !isAbsent(fallback) && !isAbsent(entry.Get("value")):
		c.report(diag.InvalidProgram, fallback.Key.Span, `a config key takes "default" or "value", not both`)
	case name.Str() == "array" && entry.Get("items") == nil:
		c.report(diag.MissingArgument, name.Span, `an array needs "items", with the type of its elements`)
	case strings.Contains(c.ownKey(entry.Key.Text), ":") && (!isAbsent(name) || !isAbsent(fallback)):
		soften(c.report(diag.InvalidProgram, entry.Key.Span, `a key of another namespace takes "value", not "type" or "default"`), "")
	}
}

// checkOuterConfig checks the config that stands outside the program's file.
func (c *checker) checkOuterConfig() {
	declared := map[string]*types.Type{}
	c.file = c.settings
	for _, entry := range c.setting("config").Entries() {
		declared[c.ownKey(entry.Key.Text)] = c.declaredType(entry)
		if c.settings != c.program && c.cursor == nil {
			c.checkTypeName(entry.Get("type"), c.declaredType(entry))
			c.checkProjectKey(entry)
		}
	}
	for _, c.file = range c.stacks {
		for _, entry := range c.file.Root.Get("config").Entries() {
			if want := declared[c.ownKey(entry.Key.Text)]; want != nil && !mayBeSetTo(want, entry) {
				c.report(
					diag.TypeMismatch,
					head(entry),
					"the config key %q is declared as %s, which this value is not",
					c.ownKey(entry.Key.Text),
					describe(want),
				)
			}
		}
	}
	c.file = c.program
}

// mayBeSetTo is false for a stack's value that the CLI cannot read as a number or boolean.
func mayBeSetTo(want *types.Type, value *node) bool {
	have := stackValue(value)
	if _, notBool := strconv.ParseBool(value.Text); isUnknown(have) || want.Kind() == types.Bool && notBool == nil {
		return true
	}
	if _, notNumber := strconv.ParseFloat(value.Text, 64); want.Kind() == types.Number {
		return notNumber == nil
	}
	return want.Kind() != types.Bool
}

func (c *checker) checkTypeName(name *node, declared *types.Type) {
	if isAbsent(name) {
		return
	}
	known := []string{"string", "integer", "boolean", "array", "object"}
	byCLI := c.isReadByCLI(name.Parent)
	if !byCLI {
		known = []string{"string", "number", "integer", "boolean", "object", "List<string>", "List<number>", "List<boolean>"}
	}
	c.offerWords(name, known)
	if declared != nil && (!byCLI || slices.Contains(known, strings.ToLower(name.Text))) {
		return
	}
	problem := c.report(diag.InvalidType, name.Span, "%q is not a type of config here", name.Text)
	problem.Detail = "The types are " + strings.Join(known, ", ") + "."
	c.suggest(problem, content(name), name.Text, known)
}

// declaredType is nil if the entry has no valid type.
func (c *checker) declaredType(entry *node) *types.Type {
	name := strings.ToLower(entry.Get("type").Str())
	if name != "array" {
		return c.namedConfigType(name)
	}
	if items := c.declaredType(entry.Get("items")); items != nil {
		return types.ListOf(items).Mark(types.Loose)
	}
	return types.ListOf(types.Any)
}

func (c *checker) namedConfigType(name string) *types.Type {
	switch name {
	case "string":
		return types.AnyString
	case "number":
		return types.AnyNumber
	case "integer", "int":
		return c.integer
	case "boolean", "bool":
		return types.AnyBool
	case "object":
		return types.MapOf(types.Any)
	}
	if inner, ok := strings.CutPrefix(name, "list<"); ok && strings.HasSuffix(inner, ">") && len(inner) < 100 {
		if element := c.namedConfigType(strings.TrimSpace(inner[:len(inner)-1])); element != nil {
			return types.ListOf(element)
		}
	}
	return nil
}
