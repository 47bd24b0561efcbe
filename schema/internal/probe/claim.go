package probe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tfls/schema/rule"
)

type claimKind uint8

const (
	atMostOne claimKind = iota
	atLeastOne
	maxSize
	minSize
)

// claim is a relation or a limit on size that a message states.
type claim struct {
	kind  claimKind
	when  *node // must be set for the claim to apply; the root if it always does
	names []*node
	size  int
}

func (c *claim) key() string {
	key := fmt.Sprint(c.kind, " ", c.size, " ", c.when.path)
	for _, n := range c.names {
		key += " " + n.path
	}
	return key
}

// holder is the innermost block around all that the claim names.
func (c *claim) holder() *node {
	holder := c.names[0].parent
	for !holder.contains(c.when) || slices.ContainsFunc(c.names, func(n *node) bool { return !holder.contains(n.parent) }) {
		holder = holder.parent
	}
	return holder
}

// addTo adds the claim to the rules of its holder.
func (c *claim) addTo(block *rule.Block) {
	if c.kind == maxSize || c.kind == minSize {
		test := block.Sizes[c.names[0].Name]
		test.Kind = rule.Range
		if c.kind == maxSize {
			test.Max = new(float64(c.size))
		} else {
			test.Min = new(float64(c.size))
		}
		block.Sizes[c.names[0].Name] = test
		return
	}
	holder := c.holder()
	relative := func(n *node) string { return strings.TrimPrefix(n.path[len(holder.path):], ".") }
	relation := rule.Relation{If: relative(c.when), Exclusive: c.kind == atMostOne}
	for _, n := range c.names {
		relation.Names = append(relation.Names, relative(n))
	}
	block.Relations = append(block.Relations, relation)
}

// tidyRelations sorts a block's relations, and drops those that another implies.
func tidyRelations(block *rule.Block) {
	implies := func(a, b rule.Relation) bool {
		wide, narrow := a.Names, b.Names
		if !a.Exclusive {
			wide, narrow = narrow, wide
		}
		isSubset := !slices.ContainsFunc(narrow, func(name string) bool { return !slices.Contains(wide, name) })
		return a.Exclusive == b.Exclusive && isSubset && (a.If == "" || a.If == b.If) && (a.If != b.If || len(wide) > len(narrow))
	}
	all := slices.Clone(block.Relations)
	block.Relations = slices.DeleteFunc(block.Relations, func(b rule.Relation) bool {
		return slices.ContainsFunc(all, func(a rule.Relation) bool { return implies(a, b) })
	})
	slices.SortFunc(block.Relations, func(a, b rule.Relation) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}

// wording is one way in which an SDK states claims. Its groups are: by, the node that reports;
// when; names, a list with commas; and size.
type wording struct {
	pattern func() *regexp.Regexp
	kinds   []claimKind
	// masks means that the SDK looks no further at the node that reports.
	masks bool
	// pairs means that the claim is between the node that reports and the names.
	pairs bool
	// omitsSelf means that the node that reports counts, although it may not be among the names.
	omitsSelf bool
}

func worded(pattern string, kinds ...claimKind) wording {
	return wording{pattern: lazyRegexp(pattern), kinds: kinds}
}

func (w wording) masking() wording {
	w.masks = true
	return w
}

func (w wording) pairing() wording {
	w.pairs = true
	return w
}

func (w wording) omittingSelf() wording {
	w.omitsSelf = true
	return w
}

var wordings = []wording{
	worded(`"(?P<by>\S+)": conflicts with (?P<names>[\w.]+)`, atMostOne).masking().pairing(),
	worded(`"(?P<by>\S+)": only one of .(?P<names>[\w.,]+). can be`, atMostOne).masking(),
	worded(`"(?P<by>\S+)": one of .(?P<names>[\w.,]+). must be`, atLeastOne).masking(),
	worded(`"(?P<by>\S+)": all of .(?P<names>[\w.,]+). must be`, atLeastOne).masking().pairing(),
	worded(`(?:Attribute (?P<by>\S+) |(?P<by>\S+): attribute )?supports (?P<size>\d+) item maximum`, maxSize).masking(),
	worded(`(?:Attribute (?P<by>\S+) |(?P<by>\S+): attribute )?(?:supports|requires) (?P<size>\d+) item (?:as a )?minimum`, minSize).masking(),

	worded(`Attribute "(?P<names>\S+)" cannot be specified when "(?P<by>\S+)" is specified`, atMostOne).pairing(),
	worded(`Attribute "(?P<names>\S+)" must be specified when "(?P<by>\S+)" is specified`, atLeastOne).pairing(),
	worded(`\d+ attributes specified when one \(and only one\) of \[(?P<names>\S+)\] is`, atMostOne).omittingSelf(),
	worded(`No attribute specified when one \(and only one\) of \[(?P<names>\S+)\] is`, atLeastOne).omittingSelf(),
	worded(`At least one attribute out of \[(?P<names>\S+)\] must`, atLeastOne).omittingSelf(),
	worded(`Exactly one of these attributes must be configured: \[(?P<names>\S+)\]`, atMostOne, atLeastOne),
	worded(`At least one of these attributes must be configured: \[(?P<names>\S+)\]`, atLeastOne),
	worded(`These attributes cannot be configured together: \[(?P<names>\S+)\]`, atMostOne),
	worded(`These attributes must be configured together: \[(?P<names>\S+)\]`, atLeastOne).pairing(),
	worded(`Block (?P<names>\S+) must have a configuration value`, atLeastOne),
	worded(`Attribute (?P<by>\S+) \w+ must contain (?:at least \d+ elements and )?at most (?P<size>\d+) elements`, maxSize),
	worded(`Attribute (?P<by>\S+) \w+ must contain at least (?P<size>\d+) elements`, minSize),
}

// readClaims returns the claims in a message, and the node that it masks, if any. At is where the message points.
func readClaims(text string, at, root *node) (claims []*claim, masked *node) {
	for _, w := range wordings {
		groups := w.pattern().FindStringSubmatch(text)
		if groups == nil {
			continue
		}
		by, size := at, 0
		var names []*node
		for i, group := range w.pattern().SubexpNames() {
			switch {
			case groups[i] == "":
			case group == "by":
				by = resolve(root, groups[i])
			case group == "size":
				size, _ = strconv.Atoi(groups[i]) // the pattern has only digits
			case group == "names":
				for path := range strings.SplitSeq(groups[i], ",") {
					names = append(names, resolve(root, path))
				}
			}
		}
		if w.masks {
			masked = by
		}
		for _, kind := range w.kinds {
			claims = append(claims, w.claims(kind, by, names, size)...)
		}
	}
	return claims, masked
}

func (w wording) claims(kind claimKind, by *node, names []*node, size int) []*claim {
	switch {
	case by == nil || slices.ContainsFunc(names, func(n *node) bool { return n == nil || n.parent == nil }):
		return nil
	case kind == maxSize || kind == minSize:
		if len(by.Collections) == 0 {
			return nil
		}
		return []*claim{{kind, by.parent, []*node{by}, size}}
	case w.pairs && kind == atLeastOne:
		var claims []*claim
		for _, subject := range append([]*node{by}, names...) {
			for _, other := range names {
				// The older SDK lists all that one node needs. The newer lists a group that need each other.
				if (subject == by || !w.masks) && subject.parent != nil && !other.contains(subject) {
					claims = append(claims, &claim{kind: kind, when: subject, names: []*node{other}})
				}
			}
		}
		return claims
	}
	if by.parent != nil && (w.pairs || w.omitsSelf && names[0].parent == by.parent) {
		names = append(slices.Clone(names), by)
	}
	slices.SortFunc(names, func(a, b *node) int { return cmp.Compare(a.path, b.path) })
	c := &claim{kind: kind, when: names[0].parent, names: slices.Compact(names)}
	c.when = c.holder()
	if !w.pairs && by.parent != nil && c.when.contains(by.parent) {
		c.when = by.parent
	}
	if kind == atMostOne && len(c.names) < 2 {
		return nil
	}
	return []*claim{c}
}

var indexes = lazyRegexp(`\.\d+\b|\[[^\]]*\]`)

// resolve finds the node at a path as either SDK writes it, where < means the parent. It may return nil.
func resolve(root *node, path string) *node {
	var names []string
	for name := range strings.SplitSeq(indexes().ReplaceAllString(strings.ReplaceAll(path, "].<", "]"), ""), ".") {
		if name == "<" && len(names) > 0 {
			names = names[:len(names)-1]
		} else {
			names = append(names, name)
		}
	}
	return root.find(names)
}
