package syntax

import "github.com/zclconf/go-cty/cty"

// Dialect is the language that a file was written in.
type Dialect uint8

// The dialects that lower to this tree.
const (
	Native Dialect = iota
	JSON
	Legacy // Terraform 0.11
	Jinja
)

// File is one parsed file.
type File struct {
	Path    string
	Text    string // as saved, with any byte order mark
	Dialect Dialect
	Body    *Body // never nil; empty for a template file
	// Template is the content of a file read by templatefile, and nil for other files.
	Template *Template
	// Partial means that some declarations may be missing from the tree,
	// so that an undeclared name proves nothing.
	Partial bool
}

// Node is any part of the tree.
type Node interface{ Range() Span }

// Ident is a name. Its span leaves out any quotes.
type Ident struct {
	Span
	Name string
}

// Body is the content of a file or block. A block's body spans its braces.
type Body struct {
	Span
	Attributes []*Attribute // in source order, repeats included
	Blocks     []*Block
	// Partial means that some text in it did not parse, so a missing argument proves nothing.
	Partial bool
}

// Attribute is `name = value`. A half-typed bare word is one too, with a Bad value.
type Attribute struct {
	Span
	Name  Ident
	Value Expr
}

// Block is `type "label" { body }`. In JSON it spans from its last key, or from
// its opening brace when it is one of an array, so Type and Labels may lie outside it.
// A half-typed header is one too, and its Body is Partial and has an empty span.
type Block struct {
	Span
	Type   Ident
	Labels []Ident
	Body   *Body
	// Digest is equal for two top-level blocks whose trees differ only by a shift
	// of all spans. It is zero for nested blocks and where that cannot be promised.
	Digest uint64
}

// Expr is an expression.
type Expr interface {
	Node
	isExpr()
}

// Literal is a number, a bool, null, a string without interpolation (its span
// includes the quotes), or an object key written as a bare name.
type Literal struct {
	Span
	Value cty.Value
}

// Template is a string with interpolations or directives, any heredoc, or the
// body of a directive. Each part is Text, a directive, or an interpolated expression.
type Template struct {
	Span
	Parts   []Expr
	Heredoc bool
	// Lone means that the template is one interpolation and nothing else.
	Lone bool
}

// Text is literal text in a template, after escapes and strip markers.
type Text struct {
	Span
	Value string
}

// TemplateIf is the %{ if } directive. Else may be nil.
type TemplateIf struct {
	Span
	Condition  Expr
	Then, Else *Template
}

// TemplateFor is the %{ for } directive. KeyVar has no name when it is left out.
type TemplateFor struct {
	Span
	KeyVar, ValueVar Ident
	Collection       Expr
	Body             *Template
}

// Name is the root of a reference, or a bare keyword.
type Name struct {
	Span
	Name string
}

// GetAttr is `source.name`. The name is empty after a trailing dot.
type GetAttr struct {
	Span
	Source Expr
	Name   Ident
}

// Index is `source[key]` or `source.0`.
type Index struct {
	Span
	Source, Key Expr
}

// Splat is `source[*]` or `source.*`. Each is what is read from every
// element: a chain of accesses that starts at a SplatItem.
type Splat struct {
	Span
	Source, Each Expr
}

// SplatItem stands for the element in a Splat, and spans its `[*]` or `.*`.
type SplatItem struct{ Span }

// Call is a function call. The name includes any namespace, as in `provider::aws::arn_parse`.
type Call struct {
	Span
	Name   Ident
	Args   []Expr
	Expand bool // the last argument is followed by `...`
}

// Unary is `!operand` or `-operand`.
type Unary struct {
	Span
	Op      string
	Operand Expr
}

// Binary is an arithmetic, comparison or logical operation. Op is written as in source.
type Binary struct {
	Span
	Op          string
	Left, Right Expr
}

// Conditional is `condition ? then : else`.
type Conditional struct {
	Span
	Condition, Then, Else Expr
}

// Paren is an expression in parentheses.
type Paren struct {
	Span
	Inner Expr
}

// Tuple is `[a, b]`.
type Tuple struct {
	Span
	Elements []Expr
}

// Object is `{ key = value }`.
type Object struct {
	Span
	Items []Item
}

// Item is one entry of an Object.
type Item struct{ Key, Value Expr }

// For is a for expression. Key is nil when it builds a tuple, Filter is nil
// without `if`, and KeyVar has no name when it is left out.
type For struct {
	Span
	KeyVar, ValueVar   Ident
	Collection         Expr
	Key, Value, Filter Expr
	Group              bool // the value is followed by `...`
}

// Bad stands for text that did not parse or whose value cannot be known.
// Its type is unknown, and the front end has already said whatever there is to say.
type Bad struct{ Span }

func (*Literal) isExpr()     {}
func (*Template) isExpr()    {}
func (*Text) isExpr()        {}
func (*TemplateIf) isExpr()  {}
func (*TemplateFor) isExpr() {}
func (*Name) isExpr()        {}
func (*GetAttr) isExpr()     {}
func (*Index) isExpr()       {}
func (*Splat) isExpr()       {}
func (*SplatItem) isExpr()   {}
func (*Call) isExpr()        {}
func (*Unary) isExpr()       {}
func (*Binary) isExpr()      {}
func (*Conditional) isExpr() {}
func (*Paren) isExpr()       {}
func (*Tuple) isExpr()       {}
func (*Object) isExpr()      {}
func (*For) isExpr()         {}
func (*Bad) isExpr()         {}

// Attribute returns the first attribute with the name, or nil.
func (b *Body) Attribute(name string) *Attribute {
	for _, attribute := range b.Attributes {
		if attribute.Name.Name == name {
			return attribute
		}
	}
	return nil
}

// Block returns the first nested block of the type, or nil.
func (b *Body) Block(blockType string) *Block {
	for _, block := range b.Blocks {
		if block.Type.Name == blockType {
			return block
		}
	}
	return nil
}

// Label returns the i-th label, or "" if the block has too few.
func (b *Block) Label(i int) string {
	if i < len(b.Labels) {
		return b.Labels[i].Name
	}
	return ""
}

// StringOf returns the value of a string literal or of a heredoc that holds only text.
func StringOf(expr Expr) (string, bool) {
	switch expr := expr.(type) {
	case *Literal:
		if expr.Value.Type() == cty.String && !expr.Value.IsNull() {
			return expr.Value.AsString(), true
		}
	case *Template:
		value := ""
		for _, part := range expr.Parts {
			text, ok := part.(*Text)
			if !ok {
				return "", false
			}
			value += text.Value
		}
		return value, true
	}
	return "", false
}
