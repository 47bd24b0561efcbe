package cloud

import (
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/lang/identity"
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

// String describes the types for a message, as in "a string or a list".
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
	// Guessed means that a string may hold something other than JSON.
	Guessed bool
	// Decoded means that the provider decodes the document, and so refuses a wrong type itself.
	Decoded bool

	// Names lists the values of a string, and Keys the keys of an object.
	Names, Keys *Names
	// Form limits a string that no list can.
	Form *Form
	// Fault says what is wrong with a string, or returns "".
	Fault func(text string) string
	// Takes are the kinds that a string may be, and StartsWith those that may start a longer one.
	Takes, StartsWith identity.Wanted

	// Element describes the elements of an array.
	Element *Shape
	// Members describes an object's members by their keys, and Rest any others.
	Members map[string]*Shape
	Rest    *Shape
	// Required holds groups of keys. An object needs exactly one of each group.
	Required [][]string
}

// Form is a test of a string, and the words for what passes it.
type Form struct {
	Noun    string
	Matches func(string) bool
}

// IsKey reports whether a written key stands for one of the shape's own.
func (s *Shape) IsKey(written, key string) bool {
	return written == key || s.Keys != nil && !s.Keys.MatchCase && strings.EqualFold(written, key)
}

// Member returns the shape of an object's member, or nil.
func (s *Shape) Member(written string) *Shape {
	if member := s.Members[written]; member != nil {
		return member
	}
	for key, member := range s.Members {
		if s.IsKey(written, key) {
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
