// Package rule describes what a provider's own validation refuses, beyond what its schema says.
//
// Rules are incomplete by design: a value that a rule refuses is refused by the provider, and a
// value that no rule refuses may still be. They are immutable. The JSON names are stored, and
// changing one or a constant's value needs a new Version.
package rule

// Block holds the rules of a resource type, a provider block or a nested block. A nil Block has none.
// Equal blocks within a type share one pointer, so walk them with a memo.
type Block struct {
	// Values has the rule of each argument. That of a list, set or map is about each element.
	Values map[string]*Value `json:"v,omitempty"`
	// Sizes limits the elements of an argument, or the blocks of one type. Each is a test of kind Range.
	Sizes     map[string]Test `json:"s,omitempty"`
	Relations []Relation      `json:"r,omitempty"`
	// Blocks has the rules within nested blocks, and within arguments that hold objects.
	Blocks map[string]*Block `json:"-"`
}

// Value returns the rule of an argument, or nil.
func (b *Block) Value(name string) *Value {
	if b == nil {
		return nil
	}
	return b.Values[name]
}

// Nested returns the rules within a nested block or an argument, or nil.
func (b *Block) Nested(name string) *Block {
	if b == nil {
		return nil
	}
	return b.Blocks[name]
}

// Relation says that arguments or blocks exclude or need each other. Each is named by a path
// from the block that holds the relation, such as "name" or "network.subnet".
type Relation struct {
	// If limits the relation to where this path is set. It is "" if the relation always applies.
	If    string   `json:"i,omitempty"`
	Names []string `json:"n"`
	// Exclusive means that at most one of Names may be set. Otherwise at least one must be.
	Exclusive bool `json:"x,omitempty"`
}

// Value is the rule for a string or a number.
type Value struct {
	// Tests must all pass, or just one of them if Any is true.
	Tests []Test `json:"t,omitempty"`
	Any   bool   `json:"o,omitempty"`
	// Also lists values that are accepted whatever the tests say, such as "".
	Also []string `json:"a,omitempty"`
}

// Test is one condition on a value. Its kind says which other fields count.
type Test struct {
	Kind       Kind     `json:"k"`
	Values     []string `json:"v,omitempty"`
	IgnoreCase bool     `json:"i,omitempty"`
	Min        *float64 `json:"l,omitempty"` // inclusive; nil for no limit
	Max        *float64 `json:"h,omitempty"`
	Text       string   `json:"t,omitempty"`
	Name       string   `json:"n,omitempty"`
}

// Kind is a kind of test.
type Kind uint8

// The kinds of test.
const (
	OneOf    Kind = 1  // the value is among Values
	Range    Kind = 2  // the value is a number from Min to Max
	Length   Kind = 3  // the value has from Min to Max characters
	Pattern  Kind = 4  // the regular expression in Text matches
	Without  Kind = 5  // none of Values occurs in the value
	NotStart Kind = 6  // the value starts with none of Values
	NotEnd   Kind = 7  // the value ends with none of Values
	Format   Kind = 8  // the value has the format called Name
	AzureID  Kind = 9  // the value is an id of the kind Name, with the segments in Text, where * is any; either may be ""
	Unknown  Kind = 10 // an alternative that could not be learnt, which every value passes
)
