package cloud

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// JSONType is a set of the types of JSON values.
type JSONType uint8

// The types.
const (
	String JSONType = 1 << iota
	Number
	Boolean
	Array
	Object
)

var jsonTypes = map[string]JSONType{"string": String, "number": Number, "boolean": Boolean, "array": Array, "object": Object}

// String describes the types for a message, as in "a string or an array".
func (t JSONType) String() string {
	var words []string
	for i, word := range [...]string{"a string", "a number", "a bool", "a list", "an object"} {
		if t&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " or ")
}

// Shape describes a document or a part of one.
type Shape struct {
	// Types is zero if any will do.
	Types JSONType
	// Encoded is the shape of the JSON that a string holds.
	Encoded *Shape
	// Decoded means that the provider decodes the document, and so refuses a wrong type itself.
	Decoded bool

	// Names lists the values of a string, and Keys the keys of an object.
	Names, Keys *Names
	// Form limits a string that no list can.
	Form *Form
	// RefusedForms are the forms of identifier, such as "name", that cannot stand where an ARN must.
	RefusedForms []string

	// Element describes the elements of an array.
	Element *Shape
	// Members describes an object's members by their keys, and Rest any others.
	Members map[string]*Shape
	Rest    *Shape
	// Required holds groups of keys. An object needs one of each group.
	Required [][]string
}

// Form is a test of a string, and the words for what passes it.
type Form struct {
	Noun    string
	Matches func(string) bool
}

// Member returns the shape of an object's member, or nil.
func (s *Shape) Member(key string) *Shape {
	if member := s.Members[key]; member != nil {
		return member
	}
	for name, member := range s.Members {
		if !s.Keys.MatchCase && strings.EqualFold(name, key) {
			return member
		}
	}
	return s.Rest
}

// oneOrMany returns the shape of a value that may also be a list of such values.
func oneOrMany(one Shape) *Shape {
	many := one
	many.Element = &one
	if one.Types != 0 {
		many.Types |= Array
	}
	return &many
}

// withKeys lists an object's members as its keys.
func withKeys(s Shape, keys Names) Shape {
	keys.All = listed(slices.Collect(maps.Keys(s.Members))...)
	s.Keys = &keys
	return s
}

// containers is the shape of ECS container definitions. The provider matches keys in any case, and drops unknown ones.
var containers = sync.OnceValue(func() *Shape {
	byPath := map[string]*Shape{}
	// The lines are sorted, so each comes after that of its parent.
	for _, line := range readLines("containers") {
		words := strings.Fields(line)
		path, s := words[0], &Shape{Types: jsonTypes[words[1]], Decoded: true}
		if len(words) > 2 {
			s.Names = &Names{Noun: "value", All: listed(words[2:]...)}
		}
		byPath[path] = s
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			continue
		}
		switch parent, key := byPath[path[:dot]], path[dot+1:]; {
		case parent.Types == Array:
			parent.Element = s
		case key == "*":
			parent.Rest = s
		case parent.Members == nil:
			parent.Members = map[string]*Shape{key: s}
		default:
			parent.Members[key] = s
		}
	}
	for _, s := range byPath {
		if s.Members != nil {
			*s = withKeys(*s, Names{Noun: "key of a container definition"})
		}
	}
	return &Shape{Encoded: byPath["$"]}
})
