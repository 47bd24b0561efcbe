package pulumi

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/types"
)

// key is one of Pulumi's own keys in a mapping.
type key struct {
	name     string
	want     *types.Type // nil if the value is checked elsewhere
	literal  bool        // the value takes no reference or function
	required bool
	hidden   bool // accepted, but not offered
	doc      string
}

func sectionKeys() []key {
	return []key{
		{name: "name", doc: "The project's name."},
		{name: "runtime", doc: "The language of the program."},
		{name: "description", doc: "What the project does."},
		{name: "packages", doc: "The source and version of packages."},
		{name: "config", doc: "Values that each stack may set."},
		{name: "configuration", hidden: true, doc: "The old form of config."},
		{name: "variables", doc: "Named values."},
		{name: "resources", doc: "What the program deploys."},
		{name: "outputs", doc: "Values that the stack exports."},
		{name: "pulumi", doc: "Requirements on Pulumi itself."},
		{name: "options", hidden: true},
	}
}

func pulumiKeys() []key {
	return []key{{name: "requiredVersion", want: types.AnyString, doc: "The range of Pulumi versions that may run the program."}}
}

func configKeys() []key {
	return []key{
		{name: "type", doc: "The type of the value."},
		{name: "default", doc: "The value in a stack that sets none."},
		{name: "value", doc: "The value, for a key in a provider's namespace."},
		{name: "items", doc: "The type of an array's elements."},
		{name: "secret", want: types.AnyBool, literal: true, doc: "Whether the value is encrypted."},
		{name: "description", doc: "What the key is for."},
		{name: "name", want: types.AnyString, literal: true, doc: "The key in the stack's file, if it differs."},
	}
}

func resourceKeys() []key {
	return []key{
		{name: "type", required: true, doc: "The resource's token, such as random:RandomPet."},
		{name: "properties", doc: "The resource's inputs."},
		{name: "options", doc: "How Pulumi manages the resource."},
		{name: "get", doc: "Reads a resource that this stack does not manage."},
		{name: "name", want: types.AnyString, literal: true, doc: "The name under which it is deployed. By default, its key."},
		{name: "defaultProvider", want: types.AnyBool, literal: true, doc: "Makes this provider the default for its package."},
		{name: "condition", hidden: true},
		{name: "metadata", hidden: true},
	}
}

func getKeys() []key {
	return []key{
		{name: "id", doc: "The ID of the resource to read."},
		{name: "state", doc: "Known properties that help to find it."},
	}
}

func invokeKeys() []key {
	return []key{
		{name: "function", required: true, doc: "The function's token."},
		{name: "arguments", doc: "The function's inputs."},
		{name: "return", doc: "The one output to return. By default, all of them."},
		{name: "options", doc: "How Pulumi calls the function."},
	}
}

func timeoutKeys() []key {
	var keys []key
	for _, operation := range []string{"create", "read", "update", "delete"} {
		keys = append(keys, key{name: operation, want: types.AnyString, doc: "How long to wait for a " + operation + ", such as 5m."})
	}
	return keys
}

func (u *universe) invokeOptionKeys() []key {
	return []key{
		{name: "dependsOn", want: types.ListOf(u.anyResource), doc: "Resources that must exist first."},
		{name: "parent", want: u.anyResource, doc: "The resource under which this one stands."},
		{name: "provider", want: u.anyResource, doc: "The provider to use in place of the default."},
		{name: "version", want: types.AnyString, literal: true, doc: "The version of the provider's plugin."},
		{name: "pluginDownloadURL", want: types.AnyString, literal: true, doc: "Where to get the provider's plugin."},
	}
}

func (u *universe) optionKeys() []key {
	names, resources := types.ListOf(types.AnyString), types.ListOf(u.anyResource)
	alias := []types.Field{
		{Name: "noParent", Type: types.AnyBool, Optional: true},
		{Name: "parent", Type: u.union(u.anyResource, types.AnyString), Optional: true},
	}
	for _, name := range []string{"name", "project", "stack", "type", "urn"} {
		alias = append(alias, types.Field{Name: name, Type: types.AnyString, Optional: true})
	}
	return append(u.invokeOptionKeys(), []key{
		{name: "additionalSecretOutputs", want: names, literal: true, doc: "Outputs to encrypt as secrets."},
		{name: "aliases", want: types.ListOf(u.union(types.AnyString, types.ObjectOf(alias...))), doc: "Earlier identities of the resource."},
		{name: "customTimeouts", doc: "How long to wait for each operation."},
		{name: "deleteBeforeReplace", want: types.AnyBool, literal: true, doc: "Deletes the old resource before creating its replacement."},
		{name: "deletedWith", want: u.anyResource, doc: "A resource whose deletion also deletes this one."},
		{name: "envVarMappings", want: types.MapOf(types.AnyString), doc: "Renames environment variables for a provider."},
		{name: "hideDiffs", want: names, literal: true, doc: "Properties whose changes are not shown."},
		{name: "ignoreChanges", want: names, literal: true, doc: "Properties whose changes are ignored."},
		{name: "import", want: types.AnyString, literal: true, doc: "The ID of an existing resource to adopt."},
		{name: "protect", want: types.AnyBool, doc: "Refuses to delete the resource."},
		{name: "providers", want: u.union(resources, types.MapOf(u.anyResource)), doc: "Providers for a component's children."},
		{name: "replaceOnChanges", want: names, literal: true, doc: "Properties whose changes replace the resource."},
		{name: "replaceWith", want: resources, doc: "Resources whose replacement also replaces this one."},
		{name: "replacementTrigger", want: types.Any, doc: "A value whose change replaces the resource."},
		{name: "retainOnDelete", want: types.AnyBool, literal: true, doc: "Leaves the resource in the cloud when it is deleted from the stack."},
	}...)
}

// unknownKeys is how to treat a key that a mapping does not take.
type unknownKeys uint8

const (
	refuseUnknown unknownKeys = iota
	warnOfUnknown
	silentUnlessNear
)

// checkRecord checks a mapping of Pulumi's own keys, which may be missing, and their values.
func (c *checker) checkRecord(n *node, keys []key, what string, unknown unknownKeys) {
	if !c.isMapping(n, capital(what)) {
		return
	}
	c.checkKeys(n, keys, what, unknown)
	for _, entry := range n.Items {
		k := findKey(keys, entry.Key.Text)
		if k == nil || k.want == nil {
			continue
		}
		if computed := firstComputed(entry); k.literal && computed != nil {
			c.infer(entry)
			c.report(diag.InvalidProgram, head(computed), "%q takes only a literal value", k.name)
			continue
		}
		c.value(entry, k.want, target{name: k.name, literal: k.literal})
	}
}

func findKey(keys []key, name string) *key {
	if i := slices.IndexFunc(keys, func(k key) bool { return strings.EqualFold(k.name, name) }); i >= 0 {
		return &keys[i]
	}
	return nil
}

func firstComputed(n *node) *node {
	if isCall(n) || interpolates(n) {
		return n
	}
	for _, item := range n.Items {
		if computed := firstComputed(item); computed != nil {
			return computed
		}
	}
	return nil
}

func (c *checker) checkKeys(n *node, keys []key, what string, unknown unknownKeys) {
	misspelt := false
	for _, entry := range n.Items {
		c.offerKeys(entry, keys)
		if k := findKey(keys, entry.Key.Text); k != nil {
			c.checkCase(entry.Key, k.name)
			c.note(entry.Key.Span, k.name, k.want, k.doc)
		} else if entry.Key.Kind == yamltree.String && entry.Key.Text != "<<" {
			misspelt = c.reportUnknownKey(entry.Key, keys, what, unknown) || misspelt
		}
	}
	for _, k := range keys {
		if k.required && isAbsent(n.Get(k.name)) && !misspelt && n.Get("<<") == nil && !n.Get(k.name).Is(yamltree.Alias) {
			c.report(diag.MissingArgument, head(n), "%s needs %q", capital(what), k.name)
		}
	}
}

// reportUnknownKey returns whether it is an error with a likely correction.
func (c *checker) reportUnknownKey(written *node, keys []key, what string, unknown unknownKeys) bool {
	var names []string
	for _, k := range keys {
		names = append(names, k.name)
	}
	if unknown == silentUnlessNear && diag.Nearest(written.Text, names) == "" {
		return false
	}
	problem := c.report(diag.UnknownArgument, written.Span, "%q is not a key of %s", written.Text, what)
	near := c.suggest(problem, content(written), written.Text, names)
	if unknown != refuseUnknown {
		soften(problem, "Pulumi ignores it.")
	}
	return near && unknown == refuseUnknown
}

func (c *checker) checkCase(written *node, name string) {
	if written.Text != name {
		fix := c.fix("Change to "+name, content(written), name)
		fix.Safe = true
		c.report(diag.Miscapitalized, written.Span, "%q should be written %q", written.Text, name).Fixes = []diag.Fix{fix}
	}
}
