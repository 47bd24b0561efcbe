// Package yamltree parses YAML, however broken, into a tree with exact byte ranges.
// The YAML library gives only the line and column where a node starts; the rest is
// recovered here by laying its values over the text.
package yamltree

import (
	"strings"

	"tfls/analysis/syntax"
)

// Kind is the type of a node.
type Kind uint8

// The kinds of node. Bad is one that was reported or left out.
const (
	Bad Kind = iota
	Null
	Bool
	Number
	String
	List
	Map
	Alias
)

// Node is a YAML value. Its span leaves out any tag or anchor.
type Node struct {
	syntax.Span
	Kind   Kind
	Parent *Node
	Key    *Node // for the value of a mapping's entry

	Text   string  // a scalar's value
	Number float64 // a number's value, or 1 for true
	Quoted bool
	// Decorated means that a tag or anchor precedes it.
	Decorated bool

	Items []*Node // a list's elements, or a mapping's values
	Flow  bool    // a collection written in brackets or braces

	content int           // where Text starts, if it is written just so
	places  []syntax.Span // otherwise, the source of each of its bytes
}

// Is reports whether the node exists and has the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Entries returns the values of a mapping, each with its Key, and nothing for any other node.
func (n *Node) Entries() []*Node {
	if !n.Is(Map) {
		return nil
	}
	return n.Items
}

// Get returns the value of a mapping's key, in any case, as Pulumi reads its own keys. It may be nil.
func (n *Node) Get(key string) *Node {
	for _, value := range n.Entries() {
		if strings.EqualFold(value.Key.Text, key) {
			return value
		}
	}
	return nil
}

// Str returns the value of a string, and "" for any other node.
func (n *Node) Str() string {
	if !n.Is(String) {
		return ""
	}
	return n.Text
}

// IsEmpty reports whether nothing is written for the node.
func (n *Node) IsEmpty() bool { return n.Start == n.End }

// InFlow reports whether the node stands within brackets or braces.
func (n *Node) InFlow() bool { return n.Parent != nil && n.Parent.Flow }

// Place returns the source of the bytes Text[from:to].
func (n *Node) Place(from, to int) syntax.Span {
	switch {
	case n.places == nil:
		return syntax.Span{Start: n.content + from, End: n.content + to}
	case from < to:
		return syntax.Span{Start: n.places[from].Start, End: n.places[to-1].End}
	case from > 0:
		return syntax.Span{Start: n.places[from-1].End, End: n.places[from-1].End}
	}
	return syntax.Span{Start: n.content, End: n.content}
}

// Whole spans an entry from its key to the end of its value.
func (n *Node) Whole() syntax.Span {
	if n.Key == nil {
		return n.Span
	}
	return syntax.Span{Start: n.Key.Start, End: max(n.End, n.Key.End)}
}
