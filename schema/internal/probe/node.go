package probe

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/plugin"
)

// largeType is the number of members above which a type's repeated blocks are probed only once.
// A few types repeat the same blocks until they have hundreds of thousands.
const largeType = 1500

// node is one place in a type that a user can set: an argument, a nested block, or the root.
type node struct {
	plugin.Member
	parent   *node
	children []*node
	path     string // names joined by dots
	// repeats is the equal block that is probed in place of this one.
	repeats *node
}

// unfold returns the nodes of a type, with the root first and parents before their children.
func unfold(object *plugin.Object) []*node {
	type identity struct {
		name   string
		object *plugin.Object
	}
	first := map[identity]*node{}
	nodes := []*node{{Member: plugin.Member{Object: object}}}
	for i := 0; i < len(nodes); i++ {
		parent := nodes[i]
		if parent.Object == nil {
			continue
		}
		for _, member := range parent.Object.Members {
			if !isWorthProbing(member, i == 0) {
				continue
			}
			child := &node{Member: member, parent: parent, path: strings.TrimPrefix(parent.path+"."+member.Name, ".")}
			parent.children = append(parent.children, child)
			if key := (identity{member.Name, member.Object}); member.IsBlock && object.Size > largeType {
				child.repeats = first[key]
				if child.repeats != nil {
					continue
				}
				first[key] = child
			}
			nodes = append(nodes, child)
		}
	}
	return nodes
}

// isWorthProbing leaves out what an SDK adds to every resource, and sets as wide as the endpoints
// of aws, which take seconds to validate.
func isWorthProbing(member plugin.Member, atRoot bool) bool {
	const wideSet = 100
	if member.Object != nil && len(member.Object.Members) > wideSet && slices.Contains(member.Collections, plugin.Set) {
		return false
	}
	return !member.ReadOnly && (!atRoot || member.Required || member.Name != "id" && member.Name != "timeouts")
}

// find returns the node at a path of names, or nil.
func (n *node) find(names []string) *node {
	for i := 0; i < len(names) && n != nil; i++ {
		n = n.child(names[i])
	}
	return n
}

func (n *node) depth() int {
	if n.parent == nil {
		return 0
	}
	return n.parent.depth() + 1
}

func (n *node) child(name string) *node {
	i, found := slices.BinarySearchFunc(n.children, name, func(c *node, name string) int { return strings.Compare(c.Name, name) })
	if !found {
		return nil
	}
	return n.children[i]
}

// contains reports whether other is the node or lies within it.
func (n *node) contains(other *node) bool {
	for other != nil && other != n {
		other = other.parent
	}
	return other == n
}

func (n *node) isString() bool { return n.Object == nil && n.Element == cty.String }
func (n *node) isNumber() bool { return n.Object == nil && n.Element == cty.Number }
