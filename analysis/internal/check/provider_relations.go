package check

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/syntax"
	"tfls/schema/rule"
)

// member is an argument or block that a relation names.
type member struct {
	path string
	// isSet and isUnset are both false if that depends on a value which is not known.
	isSet, isUnset bool
	at             syntax.Location
}

// checkProviderRelations checks the arguments and blocks of a body that exclude or need each other.
func (c *bodyChecker) checkProviderRelations(body *syntax.Body, contents *lang.Body, header syntax.Span) {
	if c.providerRules == nil || contents.Source == nil || body.Partial || body.Block("_") != nil || c.decl != nil && c.decl.Shadowed {
		return
	}
	var members []member // one may stand in many relations
	memberAt := func(path string) member {
		if i := slices.IndexFunc(members, func(m member) bool { return m.path == path }); i >= 0 {
			return members[i]
		}
		members = append(members, c.memberAt(body, path))
		return members[len(members)-1]
	}
	for _, relation := range c.providerRules.Relations() {
		if relation.If != "" && !isWritten(body, relation.If) {
			continue
		}
		written := slices.DeleteFunc(slices.Clone(relation.Names), func(path string) bool { return !isWritten(body, path) })
		if relation.Exclusive && len(written) < 2 {
			continue
		}
		condition := member{isSet: true, at: syntax.Location{Path: c.file.Path, Span: header}}
		if relation.If != "" {
			condition = memberAt(relation.If)
		}
		switch {
		case !condition.isSet:
		case relation.Exclusive:
			c.checkExclusive(written, memberAt, contents.Source)
		case !slices.ContainsFunc(written, func(path string) bool { return !memberAt(path).isUnset }) && !hasStranger(body, contents):
			c.reportMissing(relation, condition, contents.Source)
		}
	}
	c.checkProviderCounts(body, contents.Source)
}

// isWritten reports whether a body has the first step of a path.
func isWritten(body *syntax.Body, path string) bool {
	name, _, _ := strings.Cut(path, ".")
	return body.Attribute(name) != nil || hasBlock(body, name)
}

// hasStranger reports whether a body has a name that its schema lacks, which may be the one that seems to be missing.
func hasStranger(body *syntax.Body, contents *lang.Body) bool {
	return hasUnknownName(body, contents) || slices.ContainsFunc(body.Blocks, func(block *syntax.Block) bool {
		name := block.Type.Name
		if name == "dynamic" {
			name = block.Label(0)
		}
		def, _ := contents.Block(name)
		return def == nil
	})
}

// memberAt works out whether the provider would see a path as set.
func (c *bodyChecker) memberAt(body *syntax.Body, path string) member {
	name, rest, isNested := strings.Cut(path, ".")
	m := member{path: path, isUnset: !body.Partial}
	if attribute := body.Attribute(name); attribute != nil {
		if c.readsUncertainElement(attribute.Value) {
			return member{path: path}
		}
		value := c.peek(attribute.Value)
		// Providers differ on whether an empty collection is set.
		length, known := value.Length()
		hasContent := value.Kind().IsPrimitive() || known && length > 0
		m.isSet, m.isUnset = value.IsNotNull() && hasContent && !isNested, value.IsNull()
		m.at = syntax.Location{Path: c.fileOf(attribute, c.file).Path, Span: attribute.Name.Span}
		return m
	}
	for _, block := range body.Blocks {
		at := syntax.Location{Path: c.fileOf(block, c.file).Path, Span: headerOf(block)}
		switch {
		case block.Type.Name == name && !isNested:
			return member{path: path, isSet: true, at: at}
		case block.Type.Name == name:
			outer := c.file
			c.file = c.fileOf(block, outer)
			inner := c.memberAt(block.Body, rest)
			c.file = outer
			m.isSet, m.isUnset, m.at = inner.isSet, m.isUnset && inner.isUnset, inner.at
		case isDynamic(block, name):
			length, known := c.dynamicLength(block)
			m.isSet, m.isUnset, m.at = known && length > 0 && !isNested, m.isUnset && known && length == 0, at
		}
		if m.isSet {
			break
		}
	}
	return m
}

func (c *bodyChecker) dynamicLength(block *syntax.Block) (length int, known bool) {
	if forEach := block.Body.Attribute("for_each"); forEach != nil {
		return c.peek(forEach.Value).Length()
	}
	return 0, false
}

func (c *bodyChecker) checkExclusive(written []string, memberAt func(string) member, source *lang.Source) {
	var set []member
	for _, path := range written {
		if m := memberAt(path); m.isSet {
			set = append(set, m)
		}
	}
	if len(set) < 2 {
		return
	}
	slices.SortFunc(set, func(a, b member) int { return a.at.Span.Start - b.at.Span.Start })
	f := c.reportIfInstantiated(diag.ArgumentCombination, set[1].at.Span, "%q cannot be set together with %q", set[1].path, set[0].path)
	f.Path = set[1].at.Path
	f.relate(set[0].at, set[0].path+" is set here").basedOnRules(source, constraint)
}

func (c *bodyChecker) reportMissing(relation rule.Relation, condition member, source *lang.Source) {
	needed := lang.Listing(relation.Names, true, "or")
	if len(relation.Names) > 1 {
		needed = "one of " + needed
	}
	summary := needed + " must be set"
	if relation.If != "" {
		summary = strconv.Quote(relation.If) + " needs " + needed + " to be set too"
	}
	f := c.reportIfInstantiated(diag.ArgumentCombination, condition.at.Span, "%s", summary)
	f.Path = condition.at.Path
	f.basedOnRules(source, constraint)
}

// checkProviderCounts applies the limits on the number of blocks that a provider leaves out of its schema.
func (c *bodyChecker) checkProviderCounts(body *syntax.Body, source *lang.Source) {
	var counts map[string]int
	for _, block := range body.Blocks {
		size := c.providerRules.Size(block.Type.Name)
		if size == nil {
			continue
		}
		if counts == nil {
			counts = map[string]int{}
		}
		counts[block.Type.Name]++
		count := counts[block.Type.Name]
		if failed := size.Failed(strconv.Itoa(count)); failed != nil && failed[0].Max != nil && float64(count) == *failed[0].Max+1 {
			f := c.reportIfInstantiated(diag.BlockCount, headerOf(block), "too many %q blocks: at most %d allowed", block.Type.Name, count-1)
			f.Path = c.fileOf(block, c.file).Path
			f.basedOnRules(source, unlisted)
		}
	}
}
