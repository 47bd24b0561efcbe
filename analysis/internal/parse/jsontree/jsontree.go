// Package jsontree parses JSON, however broken, keeping places and repeated keys.
package jsontree

import (
	"encoding/json"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value. Bad is one that is missing or was reported.
const (
	Bad Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"nothing", "null", "a bool", "a number", "a string", "an array", "an object"}[k]
}

// Value is a JSON value.
type Value struct {
	syntax.Span
	Kind Kind
	// Broken means that a syntax error lies in this string, or directly in this array or object.
	Broken bool
	// Raw is the source of a number or bool, or what lies between a string's quotes.
	Raw string
	// Items holds an array's elements, or an object's keys and values in turn. Keys are strings.
	Items []Value
}

// Content is the span of a string without its quotes.
func (v *Value) Content() syntax.Span {
	start := v.Start
	if v.End-v.Start > len(v.Raw) {
		start++
	}
	return syntax.Span{Start: start, End: start + len(v.Raw)}
}

// Parse reads the value that starts at an offset and fills the rest of the text.
func Parse(path, text string, start int) (Value, []diag.Diagnostic) {
	first := parser{path: path, text: text, at: start}
	root := first.document()
	if first.unbalanced {
		second := parser{path: path, text: text, at: start, byIndent: true}
		if other := second.document(); len(second.diagnostics) > 0 && len(second.diagnostics) <= len(first.diagnostics) {
			return other, second.diagnostics
		}
	}
	return root, first.diagnostics
}

type parser struct {
	path, text  string
	at          int
	last        int // the end of the last token
	indent      int // of the current line
	lineFirst   int // the offset of the current line's first token
	open        []byte
	pending     []Value // the items of all open arrays and objects
	diagnostics []diag.Diagnostic
	faults      int  // reported or not
	quiet       bool // no sound key on a fresh line has been read since the last error
	faultLine   int  // lineFirst at the last error
	unbalanced  bool
	byIndent    bool // indentation says where a bracket is missing
}

func (p *parser) fail(start, end int, format string, args ...any) {
	if !p.quiet {
		p.diagnostics = append(p.diagnostics, diag.Syntax.At(p.path, syntax.Span{Start: start, End: end}, format, args...))
	}
	p.faults++
	p.quiet, p.faultLine = true, p.lineFirst
}

// peek returns the first byte of the next token, or 0 at the end.
func (p *parser) peek() byte {
	for len(p.diagnostics) <= limit.SyntaxErrors && p.at < len(p.text) {
		switch c := p.text[p.at]; c {
		case ' ', '\t', '\r':
			p.at++
		case '\n':
			p.lineFirst = lexical.SkipSpaces(p.text, p.at+1)
			p.indent, p.at = p.lineFirst-p.at-1, p.lineFirst
		case '#', '/':
			if !p.skipComment() {
				return c
			}
		case 0:
			return '?'
		default:
			return c
		}
	}
	return 0
}

func (p *parser) skipComment() bool {
	end := lexical.LineEnd(p.text, p.at)
	if rest := p.text[p.at:]; strings.HasPrefix(rest, "/*") {
		end = len(p.text)
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			end = p.at + n + len("/**/")
		}
	} else if rest[0] == '/' && !strings.HasPrefix(rest, "//") {
		return false
	}
	p.fail(p.at, end, `JSON has no comments: in a block, use a key named "//"`)
	p.at = end
	return true
}

func (p *parser) take(end int) syntax.Span {
	span := syntax.Span{Start: p.at, End: end}
	p.at, p.last = end, end
	return span
}

func (p *parser) document() Value {
	if p.peek() == 0 {
		p.fail(0, 0, "the file is empty: a JSON file needs at least {}")
		return Value{}
	}
	root := p.value()
	if p.peek() != 0 {
		p.fail(p.at, lexical.LineEnd(p.text, p.at), "extra text after the end of the JSON value")
		p.unbalanced, root.Broken = true, true
	}
	return root
}

func (p *parser) value() Value {
	switch p.peek() {
	case '{':
		return p.collection(Object, '}')
	case '[':
		return p.collection(Array, ']')
	case '"':
		return p.quoted()
	case 0, ',', '}', ']':
		return p.missing()
	}
	word := p.word()
	switch raw := word.Raw; {
	case raw == "null":
		word.Kind = Null
	case raw == "true", raw == "false":
		word.Kind = Bool
	case !json.Valid([]byte(raw)):
		p.fail(word.Start, word.End, "%.40q is not a JSON value: a string needs double quotes", raw)
	case lexical.NumberExcess(raw) != "":
		p.diagnostics = append(p.diagnostics, diag.Limit.At(p.path, word.Span, "%s", lexical.NumberExcess(raw)))
	default:
		word.Kind = Number
	}
	return word
}

func (p *parser) missing() Value {
	p.fail(max(p.last-1, 0), p.last, "expected a value")
	return Value{Span: syntax.Span{Start: p.last, End: p.last}}
}

func (p *parser) word() Value {
	end := p.at + 1
	for end < len(p.text) && strings.IndexByte(" \t\r\n,:\"[]{}", p.text[end]) < 0 {
		end++
	}
	raw := p.text[p.at:end]
	return Value{Raw: raw, Span: p.take(end)}
}

func (p *parser) collection(kind Kind, closer byte) Value {
	if len(p.open) >= limit.Nesting {
		return p.skipTooDeep()
	}
	value := Value{Kind: kind, Span: p.take(p.at + 1)}
	first, indent, faults := len(p.pending), p.indent, p.faults
	p.open = append(p.open, closer)
	for comma := -1; ; {
		c := p.peek()
		if p.leftOpen(c, closer, indent) {
			p.fail(value.Start, value.Start+1, "this %q has no closing %q", p.text[value.Start], closer)
			p.unbalanced = true
			break
		}
		if c == closer {
			if comma >= 0 {
				p.fail(comma, comma+1, "JSON allows no comma before %q", closer)
			}
			p.take(p.at + 1)
			break
		}
		separated := comma >= 0 || len(p.pending) == first
		if c == ',' && !separated {
			comma = p.take(p.at + 1).Start
			continue
		}
		if c == ',' || c == ':' || c == '}' || c == ']' {
			p.fail(p.at, p.at+1, "unexpected %q", c)
			p.take(p.at + 1)
			continue
		}
		if !separated {
			p.fail(p.last-1, p.last, "expected a comma after this value")
		}
		comma = -1
		faults += p.item(kind)
	}
	value.End, value.Broken = p.last, p.faults > faults
	value.Items = slices.Clone(p.pending[first:])
	p.pending, p.open = p.pending[:first], p.open[:len(p.open)-1]
	return value
}

// leftOpen reports whether the next token, which starts with c, belongs to something further out.
func (p *parser) leftOpen(c, closer byte, indent int) bool {
	outdented := p.byIndent && p.at == p.lineFirst && (p.indent < indent || p.indent == indent && c == '"')
	return c == 0 || outdented || c != closer && (c == '}' || c == ']') && slices.Contains(p.open, c)
}

// item reads an element or member, and returns the number of faults inside any collection that it holds.
func (p *parser) item(kind Kind) int {
	if kind == Object && !p.key() {
		return 0
	}
	before := p.faults
	value := p.value()
	p.pending = append(p.pending, value)
	if value.Kind != Array && value.Kind != Object {
		return 0
	}
	return p.faults - before
}

// key reads a key and its colon. Where no value follows, it supplies a Bad one and returns false.
func (p *parser) key() bool {
	var key Value
	switch p.peek() {
	case '"':
		key = p.quoted()
	case '{', '[':
		p.fail(p.at, p.at+1, "expected a key in double quotes")
		p.value()
		return false
	default:
		key = p.word()
		key.Kind, key.Broken = String, true
		p.fail(key.Start, key.End, "a key needs double quotes")
	}
	p.pending = append(p.pending, key)
	line := p.lineFirst
	if c := p.peek(); c == ':' {
		p.take(p.at + 1)
		p.quiet = p.quiet && (key.Broken || line == p.faultLine)
		if p.peek() != '"' || p.lineFirst == line || !p.atKey() {
			return true
		}
	} else {
		p.fail(key.Start, key.End, "expected a colon and a value after this key")
		if c != 0 && p.lineFirst == line && !p.atKey() {
			return true
		}
	}
	p.pending = append(p.pending, p.missing())
	return false
}

func (p *parser) atKey() bool {
	if p.text[p.at] != '"' {
		return false
	}
	end, closed := stringEnd(p.text, p.at)
	return closed && strings.HasPrefix(p.text[lexical.SkipSpaces(p.text, end+1):], ":")
}

func (p *parser) skipTooDeep() Value {
	end := p.at
	for depth := 0; end < len(p.text) && (depth > 0 || end == p.at); end++ {
		switch p.text[end] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			end, _ = stringEnd(p.text, end)
		}
	}
	opener := syntax.Span{Start: p.at, End: p.at + 1}
	p.diagnostics = append(p.diagnostics, diag.Limit.At(p.path, opener, "this is nested deeper than the limit of %d levels", limit.Nesting))
	p.quiet, p.faultLine = true, p.lineFirst
	return Value{Span: p.take(min(end, len(p.text)))}
}
