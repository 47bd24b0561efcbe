package probe

import (
	"math/bits"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// manyElements is the size at which collections are tried. A higher limit on one is not found.
const manyElements = 21

// findClaims sets arguments in combinations that make the provider state its relations.
func (s *session) findClaims() {
	s.send(s.configOf(func(*node) bool { return false }))
	s.findConflicts()
	deepest := s.nodes[len(s.nodes)-1].depth()
	for depth := 1; depth <= deepest; depth++ {
		// First the arguments at this depth without the blocks beside them, then those blocks, empty.
		s.send(s.configOf(func(n *node) bool { return n.Object == nil && n.depth() == depth }))
		if depth < deepest {
			s.send(s.compatible(func(n *node) bool { return n.Object != nil && n.depth() == depth }))
		}
	}
	s.findNeeds()
	s.findSizes()
}

func (s *session) configOf(isSet func(*node) bool) config {
	c := config{s.nodes[0]: nil}
	for _, n := range s.nodes[1:] {
		if isSet(n) {
			c.set(n, nil)
		}
	}
	return c
}

// compatible is like configOf, but leaves out what would break a known relation.
func (s *session) compatible(isSet func(*node) bool) config {
	c := config{s.nodes[0]: nil}
	for _, n := range s.nodes[1:] {
		if isSet(n) {
			s.tryToSet(c, n, nil)
		}
	}
	return c
}

// findConflicts sets everything. The older SDK names one conflict of each argument and then skips all
// within it, so each such argument is tried again without the conflicts that are known.
func (s *session) findConflicts() {
	pending := s.send(s.configOf(func(*node) bool { return true })).masked
	for i := 0; i < len(pending) && s.err == nil; i++ {
		subject := pending[i]
		for known := -1; known < len(s.claims); {
			known = len(s.claims)
			var excluded []*node
			for n := subject; n != nil; n = n.parent {
				excluded = append(excluded, s.excludes[n]...)
			}
			masked := s.send(s.configOf(func(n *node) bool {
				return !slices.ContainsFunc(excluded, func(other *node) bool { return other.contains(n) })
			})).masked
			for _, n := range masked {
				if !slices.Contains(pending, n) {
					pending = append(pending, n)
				}
			}
			if !slices.Contains(masked, subject) {
				break
			}
		}
	}
}

// findNeeds has each optional argument set, in some request, while each other of its block is not.
// Each gets a code with half its bits on, and is set in the requests of those bits.
func (s *session) findNeeds() {
	place, widest := map[*node]int{}, 0
	for _, parent := range s.nodes {
		optional := 0
		for _, n := range parent.children {
			if !n.Required && n.Object == nil {
				place[n] = optional
				optional++
			}
		}
		widest = max(widest, optional)
	}
	var codes []uint
	width := 0
	for widest > 1 && len(codes) < widest {
		width++
		codes = codes[:0]
		for code := range uint(1) << width {
			if bits.OnesCount(code) == width/2 {
				codes = append(codes, code)
			}
		}
	}
	for bit := range width {
		s.send(s.configOf(func(n *node) bool {
			index, isOptional := place[n]
			return isOptional && codes[index]>>bit&1 == 1
		}))
	}
}

// findSizes tries collections that are empty and long, and two of each block that the schema does not limit.
func (s *session) findSizes() {
	try := func(size count, applies func(*node) bool) {
		c := config{s.nodes[0]: nil}
		for _, n := range s.nodes {
			if len(n.Collections) > 0 && applies(n) {
				s.tryToSet(c, n, size)
			}
		}
		if len(c) > 1 {
			s.send(c)
		}
	}
	holdsValues := func(n *node) bool { return n.Object == nil && n.Name != "tags" && n.Name != "tags_all" }
	try(0, holdsValues)
	try(manyElements, holdsValues)
	for depth := 1; depth <= s.nodes[len(s.nodes)-1].depth(); depth++ {
		try(2, func(n *node) bool { return n.Object != nil && n.MaxItems == 0 && n.depth() == depth })
	}
}

// note records a claim, and returns its one copy.
func (s *session) note(c *claim) *claim {
	key := c.key()
	if known := s.claimed[key]; known != nil {
		return known
	}
	s.claimed[key] = c
	s.claims = append(s.claims, c)
	switch {
	case c.kind == atMostOne:
		for _, a := range c.names {
			for _, b := range c.names {
				if !a.contains(b) && !b.contains(a) && !slices.Contains(s.excludes[a], b) {
					s.excludes[a] = append(s.excludes[a], b)
				}
			}
		}
	case c.kind == atLeastOne && len(c.names) == 1 && !c.when.contains(c.names[0]):
		s.needs[c.when] = append(s.needs[c.when], c.names[0])
	case c.kind == minSize:
		c.names[0].MinItems = c.size
	}
	return c
}

// tryToSet sets a node and all that it needs, unless one of them conflicts with what is set.
func (s *session) tryToSet(c config, n *node, value any) bool {
	added := []*node{n}
	for i := 0; i < len(added); i++ {
		if slices.ContainsFunc(s.excludes[added[i]], c.has) {
			return false
		}
		for _, other := range append([]*node{added[i].parent}, s.needs[added[i]]...) {
			if other != nil && !c.has(other) && !slices.Contains(added, other) {
				added = append(added, other)
			}
		}
	}
	for _, other := range added {
		c[other] = nil
	}
	c[n] = value
	return true
}

// confirmClaims keeps the claims that the provider makes about the least block that breaks them,
// and does not make about one that keeps them.
func (s *session) confirmClaims() []*claim {
	var confirmed []*claim
	for _, c := range slices.Clone(s.claims) {
		broken, kept := s.sides(c)
		if slices.Contains(s.send(broken).claims, c) && !slices.Contains(s.send(kept).claims, c) && s.err == nil {
			confirmed = append(confirmed, c)
		}
	}
	return confirmed
}

// sides returns a block that breaks a claim and one that keeps it.
func (s *session) sides(c *claim) (broken, kept config) {
	with := func(value any, nodes ...*node) config {
		block := config{s.nodes[0]: nil}
		for _, n := range append([]*node{c.when}, nodes...) {
			given := value
			if n.Element == cty.Bool && value == nil {
				given = false // it was found with true, and must not depend on that
			} else if n == c.when {
				given = nil
			}
			if c.kind == atLeastOne || !s.tryToSet(block, n, given) {
				block.set(n, given)
			}
		}
		return block
	}
	switch c.kind {
	case maxSize:
		return with(count(c.size+1), c.names...), with(count(c.size), c.names...)
	case minSize:
		return with(count(max(c.size-1, 0)), c.names...), with(count(c.size), c.names...)
	case atLeastOne:
		return with(nil), with(nil, c.names[0])
	}
	broken = with(nil, c.names[0])
	for n, value := range with(nil, c.names[len(c.names)-1]) {
		broken[n] = value
	}
	return broken, with(nil, c.names[0])
}
