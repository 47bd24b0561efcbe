package pulumi

import (
	"math"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/types"
	"tfls/schema/pulumi"
)

const callPrefix = "fn::"

// builtin is a function of the language itself.
type builtin struct {
	name, signature, doc string
	hidden               bool
}

var builtins = []builtin{
	{name: "invoke", signature: "{function, arguments, options, return}", doc: "Calls a function of a package."},
	{name: "join", signature: "[delimiter, List<string>] → string", doc: "Joins strings with a delimiter."},
	{name: "split", signature: "[delimiter, string] → List<string>", doc: "Splits a string at a delimiter."},
	{name: "select", signature: "[index, List<T>] → T", doc: "Picks one element of a list."},
	{name: "toJSON", signature: "any → string", doc: "Encodes a value as JSON. It turns a number or boolean into a string."},
	{name: "secret", signature: "T → T", doc: "Marks a value as secret."},
	{name: "unsecret", signature: "T → T", doc: "Removes the secret mark from a value."},
	{name: "toBase64", signature: "string → string", doc: "Encodes a string as Base64."},
	{name: "fromBase64", signature: "string → string", doc: "Decodes Base64 as a UTF-8 string."},
	{name: "sha1", signature: "string → string", doc: "Hashes a string with SHA-1."},
	{name: "readFile", signature: "path → string", doc: "Reads a text file."},
	{name: "filebase64", signature: "path → string", doc: "Reads a file as Base64."},
	{name: "filebase64sha256", signature: "path → string", doc: "Hashes a file with SHA-256, as Base64."},
	{name: "length", signature: "list, map or string → number", doc: "Counts elements, entries or characters."},
	{name: "singleOrNone", signature: "List<T> → T", doc: "Gives a list's only element, or null if it is empty."},
	{name: "pulumiResourceName", signature: "resource → string", doc: "Gives the name of a resource."},
	{name: "pulumiResourceType", signature: "resource → string", doc: "Gives the type token of a resource."},
	{name: "stringAsset", signature: "string → asset", doc: "Makes an asset of text."},
	{name: "fileAsset", signature: "path → asset", doc: "Makes an asset of a file."},
	{name: "remoteAsset", signature: "URL → asset", doc: "Makes an asset of what a URL holds."},
	{name: "fileArchive", signature: "path → archive", doc: "Makes an archive of a folder or archive file."},
	{name: "remoteArchive", signature: "URL → archive", doc: "Makes an archive of what a URL holds."},
	{name: "assetArchive", signature: "Map<asset | archive> → archive", doc: "Makes an archive of assets and archives."},
	{name: "stackReference", signature: "[stack, output] → any", doc: "Reads an output of another stack.", hidden: true},
}

// calledName is what follows fn:: in a key.
func calledName(key *node) (string, bool) {
	if text := key.Str(); len(text) >= len(callPrefix) && strings.EqualFold(text[:len(callPrefix)], callPrefix) {
		return text[len(callPrefix):], true
	}
	return "", false
}

func findBuiltin(name string) *builtin {
	for i := range builtins {
		if strings.EqualFold(builtins[i].name, name) {
			return &builtins[i]
		}
	}
	return nil
}

// callee returns the builtin's own spelling or the token that a mapping calls, or "".
func callee(n *node) string {
	if len(n.Entries()) != 1 {
		return ""
	}
	name, _ := calledName(n.Items[0].Key)
	if name == "" {
		return ""
	}
	if b := findBuiltin(name); b != nil {
		return b.name
	}
	if _, ok := packageOf(name); ok && !strings.Contains(name+":", "::") {
		return name
	}
	return ""
}

func isCall(n *node) bool { return callee(n) != "" }

func isInvoke(n *node) bool { return callee(n) == "invoke" || strings.Contains(callee(n), ":") }

// checkReservedKey warns of an fn:: key that calls nothing.
func (c *checker) checkReservedKey(entry *node) {
	name, reserved := calledName(entry.Key)
	switch b := findBuiltin(name); {
	case !reserved:
	case len(entry.Parent.Items) > 1 && b != nil:
		problem := c.report(diag.InvalidProgram, entry.Key.Span, "%s%s must be the only key of its mapping", callPrefix, b.name)
		if !strings.HasSuffix(b.name, "Asset") && b.name != "fileArchive" && b.name != "remoteArchive" {
			soften(problem, "Beside other keys it is plain data.")
		}
	case len(entry.Parent.Items) == 1:
		problem := c.report(diag.UnknownFunction, entry.Key.Span, "there is no function %s", entry.Key.Text)
		soften(problem, "Pulumi keeps the mapping as plain data.")
		var names []string
		for _, b := range builtins {
			names = append(names, callPrefix+b.name)
		}
		if !c.suggestConversion(problem, entry, name) {
			c.suggest(problem, content(entry.Key), entry.Key.Text, names)
		}
	}
}

// inferCall types the value under an fn:: key.
func (c *checker) inferCall(argument *node) *types.Type {
	name := callee(argument.Parent)
	b := findBuiltin(name)
	if b == nil {
		from, spec := c.resolveToken(argument.Key, len(callPrefix), pulumi.Functions, nil)
		return c.invoke(from, spec, argument.Key, argument)
	}
	c.checkCase(argument.Key, callPrefix+name)
	c.note(argument.Key.Span, callPrefix+name+": "+b.signature, nil, b.doc)
	if name == "invoke" {
		return c.inferInvoke(argument)
	}
	secrecy := c.infer(argument).DeepMarks() & types.Sensitive
	if name == "unsecret" {
		return c.infer(argument).UnmarkDeep(types.Sensitive)
	}
	return c.apply(name, argument).Mark(secrecy)
}

// apply checks a builtin's argument. A result that Pulumi's checker leaves untyped is marked Loose.
func (c *checker) apply(name string, argument *node) *types.Type {
	to := target{name: callPrefix + name}
	switch name {
	case "toJSON":
		return types.AnyString
	case "secret":
		return c.infer(argument).Mark(types.Sensitive)
	case "join":
		c.pair(argument, types.AnyString, types.ListOf(types.AnyString), to)
		return types.AnyString
	case "split":
		c.pair(argument, types.AnyString, types.AnyString, to)
		return types.ListOf(types.AnyString)
	case "select":
		return c.inferSelect(argument, to)
	case "stackReference":
		c.report(diag.Deprecated, argument.Key.Span, "fn::stackReference is deprecated: use a resource of type pulumi:pulumi:StackReference")
		if c.pair(argument, types.AnyString, types.AnyString, to) && firstComputed(argument.Items[0]) != nil {
			c.report(diag.InvalidCall, head(argument.Items[0]), "%s takes only a literal name of a stack", to.name)
		}
		return types.UnknownBecause(types.Dynamic)
	case "length":
		c.value(argument, c.union(types.ListOf(types.Any), types.MapOf(types.Any), types.AnyString), to)
		return types.AnyNumber.Mark(types.Loose)
	case "singleOrNone":
		return c.inferSingle(argument, to)
	case "pulumiResourceName", "pulumiResourceType":
		c.value(argument, c.anyResource, to)
		return types.AnyString.Mark(types.Loose)
	case "assetArchive":
		c.value(argument, types.MapOf(c.asset), to)
		for _, member := range append([]*node{argument}, argument.Entries()...) {
			if interpolates(member) {
				c.report(diag.InvalidCall, member.Span, "%s takes no reference: write each asset or archive in place", to.name)
			}
		}
		return c.archive
	}
	c.value(argument, types.AnyString, to)
	switch {
	case strings.HasSuffix(name, "Asset"):
		return c.asset
	case strings.HasSuffix(name, "Archive"):
		return c.archive
	}
	return types.AnyString.Mark(types.Loose)
}

// pair checks an argument that must be written as a list of two.
func (c *checker) pair(argument *node, first, second *types.Type, to target) bool {
	if argument.Kind != yamltree.List || len(argument.Items) != 2 {
		if argument.Kind != yamltree.Alias {
			c.report(diag.InvalidCall, head(argument), "%s takes a list of two values: %s and %s", to.name, describe(first), describe(second))
		}
		return false
	}
	c.value(argument.Items[0], first, to)
	c.value(argument.Items[1], second, to)
	return true
}

func (c *checker) inferSelect(argument *node, to target) *types.Type {
	if !c.pair(argument, c.integer, types.ListOf(types.Any), to) {
		return failed()
	}
	index, list := argument.Items[0], c.actual(c.infer(argument.Items[1]))
	if !list.Kind().IsSequence() {
		return failed()
	}
	length, known := list.Length()
	if index.Kind == yamltree.Number &&
		(index.Number < 0 || index.Number != math.Trunc(index.Number) || known && index.Number >= float64(length)) {
		c.report(diag.InvalidIndex, index.Span, "the list has no element %s", index.Text)
		return failed()
	}
	if index.Kind == yamltree.Number && known {
		return c.pick(list, int(index.Number))
	}
	return c.element(list)
}

func (c *checker) inferSingle(argument *node, to target) *types.Type {
	list := c.value(argument, types.ListOf(types.Any), to)
	if !list.Kind().IsSequence() {
		return failed()
	}
	if length, known := list.Length(); known && length > 1 {
		c.report(diag.InvalidCall, head(argument), "%s takes a list of at most one element, not %d", to.name, length)
		return failed()
	}
	return c.element(list).Mark(types.Loose)
}
