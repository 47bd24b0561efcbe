package pulumi

import (
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/types"
	"tfls/schema/pulumi"
)

// The checker calls these as it goes. Each does nothing unless the cursor is at its node.

func fieldCandidate(field *types.Field) Candidate {
	candidate := Candidate{Label: field.Name, Insert: field.Name, Kind: Property, Type: describe(field.Type)}
	if field.About != nil {
		candidate.Doc, candidate.Deprecated = field.About.Description, field.About.Deprecated
	}
	return candidate
}

// accessor formats a name within an interpolation.
func accessor(name string) string {
	if name == "" || strings.ContainsAny(name, ".[}") {
		return `["` + strings.ReplaceAll(name, `"`, `\"`) + `"]`
	}
	return name
}

func (c *checker) keyText(key *node, name string) string {
	if !key.Quoted {
		name = scalarText(name)
	}
	if c.cursor.needsColon {
		name += ": "
	}
	return name
}

func (c *checker) offerKeys(entry *node, keys []key) {
	if !c.isAt(entry.Key.Span) {
		return
	}
	for _, k := range keys {
		if k.hidden || entry.Parent.Get(k.name) != nil {
			continue
		}
		candidate := Candidate{Label: k.name, Insert: c.keyText(entry.Key, k.name), Kind: Keyword, Doc: k.doc, Required: k.required}
		if k.want != nil {
			candidate.Type = describe(k.want)
		}
		c.offer(content(entry.Key), candidate)
	}
}

func (c *checker) offerProperties(entry *node, want *types.Type) {
	fields, closed := want.Fields()
	if !c.isAt(entry.Key.Span) || !closed {
		return
	}
	if !strings.HasPrefix(entry.Key.Text, "$") && !strings.HasPrefix(entry.Key.Text, "fn:") {
		c.cursor.Candidates, c.cursor.atRoot = nil, false
	}
	for _, field := range fields {
		if !slices.ContainsFunc(entry.Parent.Items, func(other *node) bool { return other.Key.Text == field.Name }) {
			candidate := fieldCandidate(&field)
			candidate.Insert, candidate.Required = c.keyText(entry.Key, field.Name), !field.Optional
			c.offer(content(entry.Key), candidate)
		}
	}
}

func (c *checker) offerWords(n *node, words []string) {
	if c.isAt(n.Span) {
		for _, word := range words {
			c.offer(content(n), Candidate{Label: word, Insert: word, Kind: Constant})
		}
	}
}

func (c *checker) offerOutputs(n *node, outputs *types.Type) {
	if fields, _ := outputs.Fields(); c.isAt(n.Span) {
		for _, field := range fields {
			c.offer(content(n), fieldCandidate(&field))
		}
	}
}

// offerValue offers references for a word, and functions for a mapping's only key. A word
// alone on its line has been given a colon, and may become either.
func (c *checker) offerValue(n *node) {
	if !c.isAt(n.Span) {
		return
	}
	word := n
	if len(n.Entries()) == 1 && c.isAt(n.Items[0].Key.Span) && !isInvoke(n) {
		word = n.Items[0].Key
		c.offerFunctions(word)
		if !c.cursor.needsColon {
			return
		}
	}
	if !word.Is(yamltree.String) || strings.TrimFunc(word.Text, isWordRune) != "" {
		return
	}
	c.cursor.node, c.cursor.atRoot = n, true
	for _, name := range c.names() {
		name.Label = "${" + name.Insert + "}"
		name.Insert = name.Label
		if word.InFlow() && !word.Quoted {
			name.Insert = jsontree.Quote(name.Label)
		}
		c.offer(content(word), name)
	}
}

func (c *checker) offerFunctions(key *node) {
	for _, b := range builtins {
		if name := callPrefix + b.name; !b.hidden {
			c.offer(content(key), Candidate{Label: name, Insert: c.keyText(key, name), Kind: Function, Type: b.signature, Doc: b.doc, Fit: MayFit})
		}
	}
	if _, called := calledName(key); called {
		for _, name := range c.packageNames() {
			c.offer(content(key), Candidate{Label: callPrefix + name + ":", Insert: callPrefix + name + ":", Kind: Package, Fit: MayFit})
		}
	}
}

// names lists what a reference may start with, but for the declaration that it stands in.
func (c *checker) names() []Candidate {
	found := []Candidate{{Label: "pulumi", Insert: "pulumi", Kind: Variable, typ: contextType()}}
	for _, d := range c.declarations {
		if d == c.current || c.byName[d.name] != d {
			continue
		}
		candidate := Candidate{Label: d.name, Insert: accessor(d.name), Kind: Variable, typ: c.typeOf(d), Doc: d.doc}
		if d.kind == resourceKind {
			candidate.Kind = Resource
		}
		found = append(found, candidate)
	}
	return found
}

func (c *checker) enterReference(n *node, s step, lone bool) bool {
	if !c.isAt(n.Place(s.from, s.to)) {
		return false
	}
	c.cursor.node, c.cursor.inReference = n, true
	if !lone {
		c.cursor.want = c.union(types.AnyString, types.AnyNumber, types.AnyBool)
	}
	return true
}

func (c *checker) offerNames(n *node, p piece, lone bool) {
	if root := p.steps[0]; !root.bracketed && c.enterReference(n, root, lone) {
		c.cursor.atRoot = true
		c.offer(n.Place(root.from, root.to), c.names()...)
	}
}

func (c *checker) offerFields(n *node, s step, receiver *types.Type, lone bool) {
	if !c.enterReference(n, s, lone) {
		return
	}
	fields, _ := c.unfold(c.choices(receiver)[0]).Fields()
	for _, field := range fields {
		candidate := fieldCandidate(&field)
		candidate.typ = field.Type
		if !s.bracketed {
			candidate.Insert = accessor(field.Name)
		}
		c.offer(n.Place(s.from, s.to), candidate)
	}
}

func (c *checker) packageNames() []string { return append(c.schemas.PulumiPackageNames(), "pulumi") }

// documentedTokens is the most tokens whose descriptions are read for one completion.
const documentedTokens = 50

// offerTokens opens only the package that is typed, or those that the program uses:
// the first use of a large schema is slow.
func (c *checker) offerTokens(written *node, offset int, section pulumi.Section) bool {
	span := written.Place(offset, len(written.Text))
	if !c.isAt(span) {
		return false
	}
	typed := c.file.Text[span.Start:c.cursor.at]
	name, _, qualified := strings.Cut(typed, ":")
	var found []Candidate
	for _, known := range c.packageNames() {
		switch {
		case qualified && known == name || !qualified && c.uses(known):
			found = append(found, c.tokenCandidates(known, section, typed)...)
		case !qualified:
			found = append(found, Candidate{Label: known + ":", Insert: known + ":", Kind: Package})
		}
		if token := providerPrefix + known; name == "pulumi" && known != name && section == pulumi.Resources {
			found = append(found, Candidate{Label: token, Insert: token, Kind: ResourceType})
		}
	}
	for i := range found {
		if written.Key == nil && c.cursor.needsColon && found[i].Kind != Package {
			found[i].Insert += ":"
		}
	}
	c.offer(span, found...)
	return true
}

func (c *checker) uses(name string) bool {
	return slices.ContainsFunc(c.section("resources"), func(resource *node) bool {
		return strings.HasPrefix(resource.Get("type").Str(), name+":")
	})
}

func (c *checker) tokenCandidates(name string, section pulumi.Section, typed string) []Candidate {
	from := c.provider(name, c.need(name, nil).SchemaVersion())
	kind := map[pulumi.Section]CandidateKind{pulumi.Resources: ResourceType, pulumi.Functions: Function}[section]
	last := strings.ToLower(typed[strings.LastIndexByte(typed, ':')+1:])
	var found []Candidate
	documented := 0
	for _, token := range from.shortTokens(section) {
		isMethod := strings.Contains(token[strings.LastIndexByte(token, ':')+1:], "/")
		if _, valid := packageOf(token); !valid || isMethod || isProviderToken(token) {
			continue
		}
		candidate := Candidate{Label: token, Insert: token, Kind: kind}
		if documented < documentedTokens && strings.Contains(strings.ToLower(token), last) {
			documented++
			if spec := from.resolve(section, token); spec != nil {
				candidate.Doc, candidate.Deprecated = spec.Description, spec.DeprecationMessage != ""
			}
		}
		found = append(found, candidate)
	}
	return found
}
