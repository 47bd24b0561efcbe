// Package limit names the bounds on what tfls reads. Each is far above real use.
// Past one, tfls refuses that item with the code `limit` and goes on.
package limit

// Limits on source text.
const (
	// FileSize is the most bytes in one file.
	FileSize = 64 << 20
	// Nesting is the greatest depth of blocks, brackets, templates, directives,
	// unary operators and conditionals within one another.
	Nesting = 1000
	// Chain is the most operators and accesses applied one after another.
	// It bounds the height of an expression, and so the stack of whatever walks it.
	Chain = 10_000
	// NumberLength is the most characters in a number.
	NumberLength = 1000
	// NumberExponent is the largest exponent of a number, of either sign.
	NumberExponent = 1000
	// SyntaxErrors is the most syntax errors reported for one file.
	SyntaxErrors = 100
)
