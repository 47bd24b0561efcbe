package tolerant

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// quoting says where a template ends. The zero value runs to the end of the text.
type quoting struct {
	quoted bool
	marker string // of a heredoc
	// unclosed means that a heredoc's marker never comes, so it ends at
	// the first argument, block or brace that is indented no more than indent.
	unclosed bool
	indent   int
}

// piece is a run of text, an interpolation, or one marker of a directive.
type piece struct {
	keyword    string
	start, end int
	text       string
	expr       syntax.Expr
	key, value syntax.Ident
}

// The keywords of the pieces that are not directives.
const (
	literal       = ""
	interpolation = "${"
)

func (p *parser) quoted() syntax.Expr {
	start := p.take().start
	if text, isSimple := simpleString(p.text[p.at:]); isSimple {
		p.moveTo(p.at + len(text) + 1)
		return &syntax.Literal{Span: p.span(start, p.at), Value: cty.StringVal(strings.Clone(text))}
	}
	template := p.assemble(p.pieces(quoting{quoted: true}))
	p.closeQuote(start)
	template.Span = p.span(start, p.at)
	if text, constant := syntax.StringOf(template); constant {
		return &syntax.Literal{Span: template.Span, Value: cty.StringVal(text)}
	}
	return template
}

// simpleString returns the text before the closing quote, if it is ASCII that stands for itself.
func simpleString(rest string) (text string, isSimple bool) {
	for at := range len(rest) {
		if c := rest[at]; c == '"' {
			return rest[:at], true
		} else if c < ' ' || c >= utf8.RuneSelf || c == '$' || c == '%' || c == '\\' {
			break
		}
	}
	return "", false
}

func (p *parser) closeQuote(start int) bool {
	closed := strings.HasPrefix(p.text[p.at:], `"`)
	if closed {
		p.moveTo(p.at + 1)
	} else {
		p.unbalanced = true
		p.fail(start, p.at, "this string has no closing quote on its line")
		p.moveTo(p.at + spilledText(p.text[p.at:]))
	}
	p.last = start
	return closed
}

// spilledText is the length of what seems to be the rest of a string that was broken over a few lines.
func spilledText(text string) int {
	const fewLines = 50
	at := lexical.LineEnd(text, 0) + 1
	for n := 0; n < fewLines && at < len(text); n++ {
		end := lexical.LineEnd(text, at)
		line := strings.TrimSpace(text[at:end])
		if line == "}" || lexical.StartsArgument(line) || lexical.StartsBlock(line) {
			break
		}
		if before, after, found := strings.Cut(text[at:end], `"`); found {
			if strings.Trim(after, " \t\r,)]") != "" {
				break
			}
			return at + len(before) + 1
		}
		at = end + 1
	}
	return 0
}

func (p *parser) heredoc() syntax.Expr {
	opener := p.take()
	marker, first := lexical.HeredocOpening(p.text, opener.start)
	q := quoting{marker: marker, indent: p.indent}
	if p.guess != byGrammar {
		_, found := lexical.HeredocEnd(p.text, first, marker)
		q.unclosed = !found
	}
	p.moveTo(first)
	pieces := p.pieces(q)
	if strings.HasPrefix(opener.text, "<<-") {
		unindent(pieces)
	}
	template := p.assemble(pieces)
	p.closeHeredoc(opener, marker)
	template.Span, template.Heredoc = p.span(opener.start, p.at), true
	return template
}

func (p *parser) closeHeredoc(opener token, marker string) {
	lineEnd := lexical.LineEnd(p.text, p.at)
	line := strings.TrimSuffix(p.text[p.at:lineEnd], "\r")
	p.last = opener.start
	if strings.TrimSpace(line) != marker {
		p.unbalanced, p.lost = true, p.lost || p.at == len(p.text)
		p.fail(opener.start, opener.end(), "this heredoc has no closing line %q", marker)
		return
	}
	if lineEnd == len(p.text) {
		p.fail(p.at, lineEnd, "the marker that closes a heredoc needs a line end after it")
	}
	p.moveTo(p.at + len(line))
}

// pieces reads up to the template's closing quote or line. It cuts text where
// hclsyntax does, since a strip marker reaches only to the next cut.
func (p *parser) pieces(q quoting) []piece {
	pieces := make([]piece, 0, 4)
	depth, strip := p.depth, false
	for !p.abandoned && !p.endsTemplate(&q) {
		rest := p.text[p.at:]
		if !strings.HasPrefix(rest, "${") && !strings.HasPrefix(rest, "%{") {
			text := p.literal(q.quoted)
			if strip {
				text.text = strings.TrimLeftFunc(text.text, unicode.IsSpace)
			}
			pieces, strip = append(pieces, text), false
			continue
		}
		if n := len(pieces); n > 0 && strings.HasPrefix(rest[2:], "~") {
			pieces[n-1].text = strings.TrimRightFunc(pieces[n-1].text, unicode.IsSpace)
		}
		sequence := p.sequence(q)
		pieces, strip = append(pieces, sequence), strings.HasSuffix(p.text[:p.at], "~}")
		switch sequence.keyword {
		case "if", "for":
			p.deeper()
		case "endif", "endfor":
			p.depth = max(depth, p.depth-1)
		}
	}
	p.depth = depth
	return pieces
}

func (p *parser) endsTemplate(q *quoting) bool {
	rest := p.text[p.at:]
	switch {
	case rest == "":
		return true
	case q.quoted:
		return rest[0] == '"' || rest[0] == '\n' || rest[0] == '\r'
	case q.marker == "" || p.text[p.at-1] != '\n':
		return false
	}
	line := strings.TrimSpace(rest[:lexical.LineEnd(rest, 0)])
	if q.unclosed && lexical.SkipSpaces(rest, 0) <= q.indent {
		return line == "}" || lexical.StartsArgument(line) || lexical.StartsBlock(line)
	}
	return line == q.marker
}

func (p *parser) literal(quoted bool) piece {
	start, rest := p.at, p.text[p.at:]
	size := 1
	switch {
	case strings.HasPrefix(rest, "$${"), strings.HasPrefix(rest, "%%{"):
		p.moveTo(start + 3)
		return piece{start: start, end: p.at, text: rest[1:3]}
	case rest[0] != '$' && rest[0] != '%':
		size = textLength(rest, quoted)
	}
	p.moveTo(start + size)
	text := rest[:size]
	p.checkText(text, start)
	if quoted && strings.Contains(text, `\`) {
		text = p.unescape(text, start)
	}
	return piece{start: start, end: p.at, text: text}
}

func textLength(text string, quoted bool) int {
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '$', c == '%', quoted && (c == '"' || c == '\n' || c == '\r'):
			return at
		case c == '\n':
			return at + 1
		case quoted && c == '\\' && at+1 < len(text) && text[at+1] != '\n' && text[at+1] != '\r':
			at++
		}
	}
	return len(text)
}

func (p *parser) checkText(text string, start int) {
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			p.report(diag.Encoding, start+at, start+at+1, lexical.NotUTF8, text[at])
			return
		}
	}
}

func (p *parser) unescape(text string, start int) string {
	decoded := make([]byte, 0, len(text))
	for at := 0; at < len(text); at++ {
		if text[at] != '\\' {
			decoded = append(decoded, text[at])
			continue
		}
		r, _, rest, err := strconv.UnquoteChar(text[at:], '"')
		if err != nil || strings.IndexByte(`nrt"\uU`, text[at+1]) < 0 {
			_, size := utf8.DecodeRuneInString(text[at+1:])
			p.fail(
				start+at,
				start+at+1+size,
				`%s is not a valid escape here: write \\ for a backslash`,
				strings.ToValidUTF8(text[at:at+1+size], "?"),
			)
			decoded = append(decoded, '\\')
			continue
		}
		decoded, at = utf8.AppendRune(decoded, r), len(text)-len(rest)-1
	}
	return string(decoded)
}

// sequence reads ${ ... } or %{ ... }.
func (p *parser) sequence(q quoting) piece {
	opener := token{start: p.at, text: p.text[p.at : p.at+2]}
	p.last = p.at
	p.moveTo(opener.end())
	if strings.HasPrefix(p.text[p.at:], "~") {
		p.moveTo(p.at + 1)
	}
	p.push(frame{opener: opener, closer: "}", indent: p.indent, within: &q})
	sequence := piece{keyword: interpolation, start: opener.start}
	if opener.text == interpolation {
		sequence.expr = p.expression()
	} else {
		p.directive(&sequence)
	}
	if !p.accept("}") && !p.accept("~}") {
		p.closeBrokenSequence(opener, q.quoted)
	}
	p.pop()
	sequence.end = p.at
	return sequence
}

func (p *parser) directive(sequence *piece) {
	switch next := p.peek(); next.text {
	case "if":
		sequence.keyword = p.take().text
		sequence.expr = p.expression()
	case "for":
		sequence.keyword = p.take().text
		sequence.key, sequence.value, sequence.expr = p.loopHeader()
	case "else", "endif", "endfor":
		sequence.keyword = p.take().text
	default:
		p.expected("if, for, else, endif or endfor")
		if next.kind == name && next.indent < 0 {
			p.take()
		}
		sequence.expr = &syntax.Bad{Span: p.span(sequence.start, p.at)}
	}
}

// closeBrokenSequence goes past the closing brace if that is on this line. Otherwise what follows is text.
func (p *parser) closeBrokenSequence(opener token, quoted bool) {
	rest := p.text[p.at:]
	stops := "{}\n"
	if quoted {
		stops += `"`
	}
	n := strings.IndexAny(rest, stops)
	if n < 0 || rest[n] != '}' {
		p.unbalanced = true
		p.fail(opener.start, opener.end(), `this %q has no closing "}"`, opener.text)
		return
	}
	reported := len(p.diagnostics)
	p.expected(`"}"`)
	if len(p.diagnostics) > reported {
		p.diagnostics[reported].Detail = "If this is meant as text, write " + opener.text[:1] + opener.text + " instead of " + opener.text + "."
	}
	p.moveTo(p.at + n + 1)
}
