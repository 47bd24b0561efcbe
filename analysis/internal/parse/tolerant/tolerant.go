// Package tolerant reads HCL quickly, whether or not it is valid.
// On valid text it builds the same tree as package strict. Around a mistake it
// keeps all that it can, and reports once. It also enforces the limits on depth.
//
// Each function takes the text and the offset in the file at which it starts.
package tolerant

import (
	"strings"
	"sync"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Body parses arguments and blocks. It is Partial if some declarations may be
// missing from it. Repeated arguments are left for the caller to report.
func Body(path, text string, base int) (*syntax.Body, []diag.Diagnostic) {
	return best(path, text, base, func(p *parser) *syntax.Body {
		p.push(frame{lines: true, indent: -1})
		body := p.body(0)
		body.Span, body.Partial = p.span(0, len(text)), p.lost || p.abandoned
		return body
	})
}

// Template parses a template that has no quotes around it.
func Template(path, text string, base int) (*syntax.Template, []diag.Diagnostic) {
	return best(path, text, base, func(p *parser) *syntax.Template {
		p.push(frame{})
		p.at = len(text) - len(strings.TrimPrefix(text, lexical.BOM))
		template := p.assemble(p.pieces(quoting{}))
		template.Span = p.span(0, len(text))
		if p.abandoned {
			template.Parts, template.Lone = []syntax.Expr{&syntax.Bad{Span: template.Span}}, true
		}
		return template
	})
}

// Expression parses one expression.
func Expression(path, text string, base int) (syntax.Expr, []diag.Diagnostic) {
	return best(path, text, base, func(p *parser) syntax.Expr {
		p.push(frame{})
		p.at = len(text) - len(strings.TrimPrefix(text, lexical.BOM))
		expr := p.expression()
		if p.peek().kind != end {
			p.expected("the end of the expression")
		}
		if p.abandoned {
			return &syntax.Bad{Span: p.span(0, len(text))}
		}
		return expr
	})
}

// guess is how far the layout of the text is trusted to say where something was left open.
type guess uint8

const (
	byGrammar guess = iota // not at all: exact for valid text
	byLines                // a line that starts an argument or block ends any open expression
	byIndent               // and indentation says where a brace is missing or surplus
)

// best parses by the grammar and, if brackets or quotes do not pair up, twice more by layout.
func best[N any](path, text string, base int, parse func(*parser) N) (N, []diag.Diagnostic) {
	first := parsers.Get().(*parser)
	first.path, first.text, first.base = path, text, base
	defer first.recycle()
	node := parse(first)
	diagnostics := first.diagnostics
	if !first.unbalanced || first.abandoned {
		return node, diagnostics
	}
	guessed := false
	for _, guess := range [...]guess{byIndent, byLines} {
		p := &parser{path: path, text: text, base: base, guess: guess}
		other := parse(p)
		if len(p.diagnostics) > 0 && (!guessed || len(p.diagnostics) < len(diagnostics)) {
			node, diagnostics, guessed = other, p.diagnostics, true
		}
		if guessed && len(diagnostics) == 1 {
			break
		}
	}
	return node, diagnostics
}

// parsers are reused, because each top-level block needs one.
var parsers = sync.Pool{New: func() any { return new(parser) }}

func (p *parser) recycle() {
	clear(p.frames[:cap(p.frames)])
	*p = parser{frames: p.frames[:0]}
	parsers.Put(p)
}

// The tree never holds a slice of text, which would keep old versions of the file alive.
type parser struct {
	path, text string
	base       int
	guess      guess

	at     int // the end of the last token taken
	last   int // its start
	indent int // of its line
	passed int // at+1 once the line ends after that token have been passed
	next   token
	peeked bool
	frames []frame
	depth  int // against limit.Nesting
	height int // of the expression being read, against limit.Chain

	diagnostics []diag.Diagnostic
	faults      int  // reported or not
	quiet       bool // no sound argument or block has started since the last fault
	skips       int  // tokens left out of the tree
	unbalanced  bool
	lost        bool // a declaration may be missing
	abandoned   bool // a limit was passed, and the rest of the text reads as its end
}

// frame is an open bracket.
type frame struct {
	opener  token
	closer  string
	indent  int      // of the opener's line
	lines   bool     // a line end is a token
	oneLine bool     // a block's first item is on the line of its brace
	within  *quoting // the template, for an interpolation or directive
}

func (p *parser) push(f frame) {
	p.frames, p.peeked = append(p.frames, f), false
}

// open takes an opening bracket.
func (p *parser) open(closer string, lines bool) int {
	opener := p.take()
	p.push(frame{opener: opener, closer: closer, indent: p.indent, lines: lines})
	return opener.start
}

func (p *parser) top() *frame { return &p.frames[len(p.frames)-1] }

func (p *parser) pop() {
	p.frames, p.peeked = p.frames[:len(p.frames)-1], false
}

// atClose reports whether the innermost bracket can hold nothing more.
func (p *parser) atClose() bool {
	next := p.peek()
	if next.kind != closer {
		return next.kind == end
	}
	for i := len(p.frames) - 1; i >= 0; i-- {
		if p.frames[i].closer == next.text || p.frames[i].within != nil && next.text == "~}" {
			return true
		}
	}
	return false
}

// close takes the innermost bracket's closer, after skipping whatever is in the way.
func (p *parser) close() {
	f := *p.top()
	if !p.atClose() {
		p.expected(`"` + f.closer + `"`)
		for !p.atClose() {
			p.skip()
		}
	}
	if !p.accept(f.closer) {
		p.unbalanced = true
		p.fail(f.opener.start, f.opener.end(), "this %q has no closing %q", f.opener.text, f.closer)
	}
	p.pop()
}

// skip passes over one token, or over the whole of what it opens.
func (p *parser) skip() {
	p.skips++
	switch next := p.peek(); {
	case next.kind == quote, next.kind == heredoc, next.text == "(", next.text == "[", next.text == "{":
		p.deeper()
		p.term()
		p.depth--
	case next.kind == newline:
		p.skipLineEnds()
	default:
		p.unbalanced = p.unbalanced || next.kind == closer
		p.take()
	}
}

func (p *parser) span(start, end int) syntax.Span {
	return syntax.Span{Start: p.base + start, End: p.base + end}
}

// since is the span from the start of node to the end of the last token.
func (p *parser) since(node syntax.Node) syntax.Span { return p.from(node.Range()) }

func (p *parser) from(first syntax.Span) syntax.Span {
	return syntax.Span{Start: first.Start, End: p.base + p.at}
}

func (p *parser) gap() syntax.Expr { return &syntax.Bad{Span: p.span(p.at, p.at)} }

func (p *parser) fail(start, end int, format string, args ...any) {
	p.report(diag.Syntax, start, end, format, args...)
}

func (p *parser) report(code *diag.Code, start, end int, format string, args ...any) {
	if !p.quiet && !p.abandoned {
		p.diagnostics = append(p.diagnostics, code.At(p.path, p.span(start, end), format, args...))
	}
	p.faults++
	p.quiet = true
	if len(p.diagnostics) > limit.SyntaxErrors || p.faults > 100*limit.SyntaxErrors {
		p.abandoned, p.peeked = true, false
	}
}

// expected blames the next token if it is on this line, and otherwise the last one.
func (p *parser) expected(what string) {
	switch next := p.peek(); {
	case next.kind == invalid:
		p.invalid(next)
	case next.kind == end, next.kind == newline, next.indent >= 0 && p.at > 0:
		if p.at == 0 {
			p.fail(0, 0, "expected %s", what)
		} else {
			p.fail(p.last, p.at, "expected %s after %.40q", what, p.text[p.last:p.at])
		}
	default:
		p.fail(next.start, next.end(), "expected %s, not %.40q", what, next.text)
	}
}

func (p *parser) deeper() {
	p.depth++
	if p.depth > limit.Nesting {
		p.abandon("this is nested deeper than the limit of %d levels", limit.Nesting)
	}
}

func (p *parser) taller() {
	p.height++
	if p.height > limit.Chain {
		p.abandon("this chain of operators and accesses is longer than the limit of %d", limit.Chain)
	}
}

func (p *parser) abandon(format string, bound int) {
	p.quiet = false
	p.report(diag.Limit, p.last, p.at, format, bound)
	p.abandoned, p.peeked = true, false
}
