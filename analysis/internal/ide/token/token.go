// Package token says what each word of a file means, for colouring.
package token

import (
	"cmp"
	"slices"
	"strings"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/outline"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// Kind is an index into KindNames.
type Kind uint8

// The kinds.
const (
	keyword   Kind = iota
	namespace      // var, local, each and the like
	typeName       // of a resource, provider or value
	structure      // the type of a nested block
	variable       // the name of a declaration
	parameter      // a loop variable or iterator
	property
	function
	enumMember // a bare word from a fixed set
	text
	number
	comment
)

// KindNames are the LSP's standard names for the kinds.
var KindNames = []string{
	"keyword",
	"namespace",
	"type",
	"struct",
	"variable",
	"parameter",
	"property",
	"function",
	"enumMember",
	"string",
	"number",
	"comment",
}

// Modifiers has a bit for each of ModifierNames.
type Modifiers uint8

const (
	declaration Modifiers = 1 << iota
	readOnly              // computed by a provider
	deprecated
	builtIn
)

// ModifierNames are the LSP's standard names for the modifiers.
var ModifierNames = []string{"declaration", "readonly", "deprecated", "defaultLibrary"}

// Token is a stretch of one line.
type Token struct {
	syntax.Span
	Kind      Kind
	Modifiers Modifiers
}

// classify returns the tokens that overlap a span, but for those of some top-level blocks.
func classify(in *engine.Inspection, span syntax.Span, skips func(*syntax.Block) bool) []Token {
	file := in.File
	c := classifier{file: file, scope: resolve.InFile(in.Module, file), facts: in.Facts, span: span, skips: skips}
	if file.Template != nil {
		c.expr(file.Template)
	}
	c.body(file.Body, nil)
	comments, keywords := outline.UnparsedExcept(file, func(block *syntax.Block) bool { return skips(block) || !c.isWanted(block.Span) })
	for _, span := range comments {
		c.add(span, comment, 0)
	}
	for _, span := range keywords {
		c.add(span, keyword, 0)
	}
	// Of two tokens at one place the first made wins, so the specific rules go before the general ones.
	slices.SortStableFunc(c.tokens, func(a, b Token) int { return cmp.Compare(a.Start, b.Start) })
	end := 0
	return slices.DeleteFunc(c.tokens, func(token Token) bool {
		if token.Start < end {
			return true
		}
		end = token.End
		return false
	})
}

type classifier struct {
	file   *syntax.File
	scope  resolve.Scope
	facts  *check.Facts
	span   syntax.Span
	skips  func(*syntax.Block) bool
	tokens []Token
}

func (c *classifier) isWanted(span syntax.Span) bool {
	return span.Start < c.span.End && c.span.Start < span.End
}

// add makes a token of each line of a span.
func (c *classifier) add(span syntax.Span, kind Kind, modifiers Modifiers) {
	for span.Start < span.End {
		line := span
		if n := strings.IndexAny(c.file.Text[span.Start:span.End], "\r\n"); n >= 0 {
			line.End = span.Start + n
		}
		if line.Start < line.End && c.isWanted(line) {
			c.tokens = append(c.tokens, Token{line, kind, modifiers})
		}
		span.Start = line.End + 1
	}
}

// name adds a name if it is written there, which one that a template printed or a front end made up is not.
func (c *classifier) name(name syntax.Ident, kind Kind, modifiers Modifiers) {
	if c.file.Text[name.Start:name.End] == name.Name {
		c.add(name.Span, kind, modifiers)
	}
}

func when(condition bool, modifiers Modifiers) Modifiers {
	if condition {
		return modifiers
	}
	return 0
}
