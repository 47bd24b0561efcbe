// Package template parses Jinja, as Jinja2 does with its default delimiters and the
// do and loopcontrols extensions. It always gives a tree, with exact byte ranges.
package template

import "tfls/analysis/syntax"

// Template is a parsed file. It is immutable.
type Template struct {
	Text   string
	Body   []Statement
	Faults []Fault
	// Tags are the spans of all tags and comments, in source order.
	Tags []syntax.Span
	// Variables are the places where a tag reads var.NAME or var["NAME"].
	Variables []Variable
}

// Fault is a mistake that stops Jinja.
type Fault struct {
	Span            syntax.Span
	Summary, Detail string
	// Limit means that tfls gave up, where Jinja might not.
	Limit bool
}

// Variable is a read of a Terraform variable. The name is empty after a trailing dot.
type Variable struct {
	Root syntax.Span
	Name syntax.Ident
}

// Statement is a piece of text or a tag. One with a body spans only its opening tag.
type Statement interface{ syntax.Node }

// Expr is an expression inside a tag.
type Expr interface{ syntax.Node }

// Statements.
type (
	// Text is copied to the output.
	Text struct{ syntax.Span }
	// Print is {{ value }}.
	Print struct {
		syntax.Span
		Value Expr
	}
	// If holds the arms of if, elif and else.
	If struct {
		syntax.Span
		Arms []Arm
	}
	// For is a loop. Filter may be nil.
	For struct {
		syntax.Span
		Target, Items, Filter Expr
		Recursive             bool
		Body, Else            []Statement
		// Inside spans Body and the tags in it.
		Inside syntax.Span
	}
	// Set assigns to a name, a tuple of names or an attribute of a namespace.
	Set struct {
		syntax.Span
		Target, Value Expr
	}
	// Do evaluates a value and drops it.
	Do struct {
		syntax.Span
		Value Expr
	}
	// With is a scope. The block and autoescape tags are scopes without assignments.
	With struct {
		syntax.Span
		Sets []*Set
		Body []Statement
	}
	// Jump is break or continue.
	Jump struct {
		syntax.Span
		Break bool
	}
	// Load is include, import, from or extends: a tag that reads another template.
	Load struct {
		syntax.Span
		Keyword string
		Names   []string
	}
	// Broken is a tag that did not parse.
	Broken struct{ syntax.Span }
)

// Arm is one branch of an If. The condition of else is nil.
type Arm struct {
	Condition Expr
	Body      []Statement
	// Inside spans Body and the tags in it.
	Inside syntax.Span
}

// Expressions.
type (
	// Constant holds nil, a bool, an int64, a float64 or a string.
	Constant struct {
		syntax.Span
		Value any
	}
	// Name reads a variable.
	Name struct {
		syntax.Span
		Name string
	}
	// Sequence is a list or a tuple.
	Sequence struct {
		syntax.Span
		Items []Expr
		Tuple bool
	}
	// Dict is {key: value}.
	Dict struct {
		syntax.Span
		Keys, Values []Expr
	}
	// Attribute is source.name.
	Attribute struct {
		syntax.Span
		Source Expr
		Name   string
	}
	// Item is source[key].
	Item struct {
		syntax.Span
		Source, Key Expr
	}
	// Slice is source[start:stop:step]. A bound that is left out is nil.
	Slice struct {
		syntax.Span
		Source Expr
		Bounds [3]Expr
	}
	// Call is function(arguments).
	Call struct {
		syntax.Span
		Function  Expr
		Arguments []Argument
	}
	// Filter is `source | name(arguments)`, or `source is name(arguments)` for a test.
	Filter struct {
		syntax.Span
		Source    Expr
		Name      string
		Arguments []Argument
		Test      bool
	}
	// Unary is not, - or +.
	Unary struct {
		syntax.Span
		Op      string
		Operand Expr
	}
	// Binary is any operator with two operands. Chained comparisons are joined by "and".
	Binary struct {
		syntax.Span
		Op          string
		Left, Right Expr
	}
	// Conditional is `then if condition else otherwise`. Else may be nil.
	Conditional struct {
		syntax.Span
		Condition, Then, Else Expr
	}
	// Paren is an expression in parentheses.
	Paren struct {
		syntax.Span
		Inner Expr
	}
	// Capture is the text that the body of a set or filter tag prints.
	Capture struct {
		syntax.Span
		Body []Statement
	}
	// Macro is the function that a macro or call tag defines.
	Macro struct {
		syntax.Span
		Name       string
		Parameters []Argument // the value is the default, or nil
		Body       []Statement
		// Inside spans Body and the tags in it.
		Inside syntax.Span
	}
	// Opaque did not parse, or is a constant that tfls does not model.
	Opaque struct{ syntax.Span }
)

// Argument is one argument of a call. Its name is "" by position, or "*" or "**" when spread.
type Argument struct {
	Name  string
	Value Expr
}
