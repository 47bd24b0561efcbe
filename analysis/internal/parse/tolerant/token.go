package tolerant

import (
	"strings"
	"unicode/utf8"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

type kind uint8

const (
	end kind = iota // of the text, or of something that was left open
	newline
	name
	number
	quote
	heredoc
	closer
	symbol
	invalid
)

type token struct {
	kind   kind
	text   string
	start  int
	indent int // -1 unless it is the first on its line
}

func (t token) end() int { return t.start + len(t.text) }

func (p *parser) peek() token {
	if !p.peeked {
		p.next, p.peeked = p.scan(), true
	}
	return p.next
}

func (p *parser) take() token {
	taken := p.peek()
	if taken.kind == end {
		return taken
	}
	p.last, p.at, p.peeked = taken.start, taken.end(), false
	if taken.indent >= 0 {
		p.indent = taken.indent
	}
	return taken
}

func (p *parser) accept(text string) bool {
	if p.peek().text != text {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(text string) bool {
	found := p.accept(text)
	if !found {
		p.expected(`"` + text + `"`)
	}
	return found
}

// ident takes a name, or reports that it is missing and gives an empty one.
func (p *parser) ident(what string) syntax.Ident {
	if p.peek().kind != name {
		p.expected(what)
		return syntax.Ident{Span: p.span(p.at, p.at)}
	}
	word := p.take()
	return syntax.Ident{Span: p.span(word.start, word.end()), Name: strings.Clone(word.text)}
}

// moveTo goes on from an offset that was reached without tokens.
func (p *parser) moveTo(at int) { p.at, p.peeked = at, false }

func (p *parser) scan() token {
	start := lexical.SkipTrivia(p.text, p.at)
	if p.abandoned || start == len(p.text) {
		return token{kind: end, start: p.at, indent: -1}
	}
	next := token{start: start, indent: lexical.Indent(p.text, start)}
	size := 0
	next.kind, size = classify(p.text[start:])
	next.text = p.text[start : start+size]
	if next.indent >= 0 && p.endsOpenFrame(next) {
		return token{kind: end, start: p.at, indent: -1}
	}
	if p.top().lines && p.lineEndsBefore(start) {
		return token{kind: newline, start: p.at, indent: -1}
	}
	return next
}

// lineEndsBefore reports whether the trivia before start has a line end, outside
// any /* comment */, that has not been passed yet.
func (p *parser) lineEndsBefore(start int) bool {
	if p.passed == p.at+1 {
		return false
	}
	if strings.HasSuffix(p.text[:p.at], "\n") {
		return true // an unclosed heredoc took it as text
	}
	for at := lexical.SkipSpaces(p.text, p.at); at < start; at = lexical.SkipSpaces(p.text, at) {
		if !strings.HasPrefix(p.text[at:], "/*") {
			return true
		}
		at += strings.Index(p.text[at+2:], "*/") + len("/**/")
	}
	return false
}

// skipLineEnds passes any line ends. It leaves p.at alone, so that spans still end at the last token.
func (p *parser) skipLineEnds() {
	if p.peek().kind == newline {
		p.passed, p.peeked = p.at+1, false
	}
}

// endsOpenFrame guesses whether the first token of a line lies beyond the innermost bracket.
func (p *parser) endsOpenFrame(next token) bool {
	f, rest := p.top(), p.text[next.start:]
	if p.guess == byGrammar || f.closer == "" {
		return false
	}
	if f.lines {
		outdented := next.indent < f.indent || next.indent == f.indent && (next.kind == name || next.kind == quote)
		// A cursor may stand at any column, so a lone word says nothing.
		line := strings.TrimSpace(rest[:lexical.LineEnd(rest, 0)])
		return p.guess == byIndent && outdented && (next.kind != name || line != next.text)
	}
	if lexical.StartsArgument(rest) || lexical.StartsBlock(rest) || startsQuotedKey(rest) {
		return true
	}
	line := strings.TrimSpace(rest[:lexical.LineEnd(rest, 0)])
	for i := len(p.frames) - 1; i >= 0 && !p.frames[i].lines; i-- {
		if within := p.frames[i].within; within != nil {
			return line == within.marker || within.quoted && !strings.Contains(line, `"`) && next.kind == closer && i == len(p.frames)-1
		}
	}
	return p.guess == byIndent && next.text == "}" && next.indent < f.indent
}

func startsQuotedKey(text string) bool {
	n := strings.IndexAny(text[1:], "\"\n")
	return text[0] == '"' && n >= 0 && text[n+1] == '"' && lexical.StartsEquals(text[n+2:])
}

func classify(text string) (kind, int) {
	if size := lexical.NameEnd(text, 0); size > 0 {
		return name, size
	}
	switch c := text[0]; {
	case lexical.IsDigit(c):
		return number, numberLength(text)
	case c == '"':
		return quote, 1
	case c == ')', c == ']', c == '}':
		return closer, 1
	case strings.HasPrefix(text, "..."):
		return symbol, 3
	}
	switch text[:min(2, len(text))] {
	case "==", "!=", "<=", ">=", "&&", "||", "::", "=>":
		return symbol, 2
	case "~}":
		return closer, 2
	case "/*":
		return invalid, len(text)
	case "<<":
		if marker, _ := lexical.HeredocOpening(text, 0); marker != "" {
			return heredoc, strings.Index(text, marker) + len(marker)
		}
		if !strings.HasPrefix(text, "<<<") {
			return invalid, 2
		}
	}
	if strings.IndexByte("([{.,*/%+-=<>!?:", text[0]) >= 0 {
		return symbol, 1
	}
	_, size := utf8.DecodeRuneInString(text)
	return invalid, size
}

// numberLength follows hclsyntax, which takes 1.2.3 as one bad number.
func numberLength(text string) int {
	length := 1
	for at := 1; at < len(text); at++ {
		if text[at] == 'e' || text[at] == 'E' {
			at++
			if at < len(text) && (text[at] == '+' || text[at] == '-') {
				at++
			}
		} else if text[at] == '.' {
			continue
		}
		if at == len(text) || !lexical.IsDigit(text[at]) {
			break
		}
		length = at + 1
	}
	return length
}

func (p *parser) invalid(bad token) {
	switch {
	case strings.HasPrefix(bad.text, "/*"):
		p.lost = true
		p.fail(bad.start, bad.start+2, `this comment has no closing "*/"`)
	case !utf8.ValidString(bad.text):
		p.report(diag.Encoding, bad.start, bad.end(), lexical.NotUTF8, bad.text[0])
	case bad.text == "<<":
		p.fail(bad.start, bad.end(), "a heredoc starts with <<, a name, and nothing more on that line")
	case strings.Contains("'`“”‘’", bad.text):
		p.fail(bad.start, bad.end(), `a string needs straight double quotes ("), not %s`, bad.text)
	case bad.text == "$":
		p.fail(bad.start, bad.end(), "an interpolation can stand only in a string: here, write the expression without ${ and }")
	default:
		p.fail(bad.start, bad.end(), "the character %q has no meaning here", bad.text)
	}
}
