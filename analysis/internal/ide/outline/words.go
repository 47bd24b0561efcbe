// Package outline reads the layout of a file: its comments and keywords, what folds, and what encloses a place.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

var keywords = []string{"for", "in", "if", "else", "endif", "endfor"}

// Unparsed returns the comments and keywords of a native file, in order. The tree does not hold them, so
// they are read from between its leaves. Unlike a lexer's, that reading is not upset by an unclosed string.
func Unparsed(file *syntax.File) (comments, words []syntax.Span) {
	return UnparsedExcept(file, func(*syntax.Block) bool { return false })
}

// UnparsedExcept is Unparsed without what stands in some top-level blocks.
func UnparsedExcept(file *syntax.File, skips func(*syntax.Block) bool) (comments, words []syntax.Span) {
	if file.Dialect != syntax.Native {
		return nil, nil
	}
	at := 0
	for _, leaf := range append(leaves(file, skips), syntax.Span{Start: len(file.Text), End: len(file.Text)}) {
		for text := file.Text[:leaf.Start]; at < len(text); {
			if end := commentEnd(text, at); end > at {
				comments, at = append(comments, syntax.Span{Start: at, End: end}), end
			} else if end := lexical.NameEnd(text, at); end > at {
				if slices.Contains(keywords, text[at:end]) {
					words = append(words, syntax.Span{Start: at, End: end})
				}
				at = end
			} else {
				at++
			}
		}
		at = max(at, leaf.End)
	}
	return comments, words
}

// commentEnd returns the end of the comment that starts at an offset, without its line end, or else the offset.
func commentEnd(text string, at int) int {
	switch rest := text[at:]; {
	case rest[0] == '#' || strings.HasPrefix(rest, "//"):
		return len(strings.TrimSuffix(text[:lexical.LineEnd(text, at)], "\r"))
	case strings.HasPrefix(rest, "/*"):
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			return at + n + len("/**/")
		}
		return len(text)
	}
	return at
}

// leaves returns the text that could be mistaken for a comment or keyword, ordered by start.
func leaves(file *syntax.File, skips func(*syntax.Block) bool) (spans []syntax.Span) {
	var top syntax.Span // of the last top-level block
	syntax.Walk(file.Root(), func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Block:
			if !top.Covers(node.Span) {
				top = node.Span
				if skips(node) {
					spans = append(spans, node.Span)
					return false
				}
			}
		case *syntax.Literal:
			if node.Value.Type() == cty.String {
				spans = append(spans, node.Span)
			}
		case *syntax.Text, *syntax.Bad:
			spans = append(spans, node.Range())
		}
		for _, name := range Names(node) {
			spans = append(spans, name.Span)
		}
		return true
	})
	slices.SortFunc(spans, func(a, b syntax.Span) int { return cmp.Compare(a.Start, b.Start) })
	return spans
}

// Names returns the names that a node itself holds.
func Names(node syntax.Node) []syntax.Ident {
	switch node := node.(type) {
	case *syntax.Block:
		return append([]syntax.Ident{node.Type}, node.Labels...)
	case *syntax.Attribute:
		return []syntax.Ident{node.Name}
	case *syntax.Name:
		return []syntax.Ident{{Span: node.Span, Name: node.Name}}
	case *syntax.GetAttr:
		return []syntax.Ident{node.Name}
	case *syntax.Call:
		return []syntax.Ident{node.Name}
	case *syntax.For:
		return named(node.KeyVar, node.ValueVar)
	case *syntax.TemplateFor:
		return named(node.KeyVar, node.ValueVar)
	}
	return nil
}

func named(idents ...syntax.Ident) []syntax.Ident {
	return slices.DeleteFunc(idents, func(ident syntax.Ident) bool { return ident.Name == "" })
}
