package probe

import (
	"slices"
	"strings"

	"tfls/schema/internal/plugin"
	"tfls/schema/rule"
)

// typeKey names a type within one line of releases.
type typeKey struct {
	line    string
	section byte
	name    string
}

// memory is what was learnt about a type in the last release of its line.
type memory struct {
	paths  []string
	claims []*claim
	values map[string]surveyed // by path
}

// surveyed is an argument's rule, with its answers to the survey.
type surveyed struct {
	fingerprint string
	rule        *rule.Value
}

// recall returns the memory of a type, which is empty at first, and always if the Prober has no Line.
func (p *Prober) recall(of plugin.Type) *memory {
	key := typeKey{p.Line, of.Section, of.Name}
	if known := p.memories[key]; known != nil {
		return known
	}
	fresh := &memory{values: map[string]surveyed{}}
	if p.Line != "" {
		if p.memories == nil {
			p.memories = map[typeKey]*memory{}
		}
		p.memories[key] = fresh
	}
	return fresh
}

// inheritClaims takes the claims of the last release, still to be confirmed, if the type has gained nothing since.
func (s *session) inheritClaims(last *memory) bool {
	root := s.nodes[0]
	if last.paths == nil || slices.ContainsFunc(s.nodes, func(n *node) bool { return !last.has(n.path) }) {
		return false
	}
	own := func(n *node) *node {
		return root.find(strings.FieldsFunc(n.path, func(r rune) bool { return r == '.' }))
	}
	for _, old := range last.claims {
		c := &claim{kind: old.kind, when: own(old.when), size: old.size}
		for _, n := range old.names {
			c.names = append(c.names, own(n))
		}
		if c.when != nil && !slices.Contains(c.names, nil) {
			s.note(c)
		}
	}
	return true
}

func (m *memory) has(path string) bool {
	_, found := slices.BinarySearch(m.paths, path)
	return found
}

func (m *memory) remember(nodes []*node, claims []*claim) {
	m.paths, m.claims = nil, claims
	for _, n := range nodes {
		m.paths = append(m.paths, n.path)
	}
	slices.Sort(m.paths)
}
