package template

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// Parse reads a template. A broken tag loses only itself.
func Parse(text string) *Template {
	p := parser{Template: &Template{Text: text}}
	p.Body, _, _ = p.statements()
	return p.Template
}

// HasTags reports whether Jinja would do anything but copy the text.
func HasTags(text string) bool { return nextOpener(text, 0) < len(text) }

type parser struct {
	*Template
	at int // where the text after the last tag starts

	lexer    lexer
	token    token
	previous token
	tagStart int
	failed   bool // the current tag has a fault, so the rest of it is skipped
	links    int  // operators in the current tag

	depth    int
	awaited  []string // the tags that would end a statement in progress
	inLoop   bool
	shadowed bool // the template has given the name var another meaning
	gaveUp   bool
}

func nextOpener(text string, at int) int {
	for {
		n := strings.IndexByte(text[at:], '{')
		if n < 0 || at+n+1 == len(text) {
			return len(text)
		}
		at += n + 1
		if c := text[at]; c == '{' || c == '%' || c == '#' {
			return at - 1
		}
	}
}

// statements reads up to a tag that one of the enders starts, and leaves that tag open after its keyword.
// The keyword is "" if the text ends first, or a tag that belongs to an outer statement.
func (p *parser) statements(enders ...string) (body []Statement, inside syntax.Span, keyword string) {
	inside.Start = p.at
	outer := p.awaited
	p.awaited = append(p.awaited, enders...)
	p.depth++
	defer func() { p.awaited, p.depth = outer, p.depth-1 }()
	for {
		if p.depth > limit.JinjaNesting || len(p.Faults) >= limit.SyntaxErrors {
			body = append(body, p.giveUp())
		}
		opener := nextOpener(p.Text, p.at)
		body = p.text(body, opener)
		inside.End = opener
		if opener == len(p.Text) {
			return body, inside, ""
		}
		switch p.Text[opener+1] {
		case '#':
			body = p.comment(body)
		case '{':
			p.openTag("}}")
			value := p.tuple(p.expression)
			body = append(body, p.orBroken(&Print{p.closeTag(), value}))
		default:
			p.openTag("%}")
			name := p.token.text
			if slices.Contains(enders, name) {
				p.advance()
				return body, inside, name
			}
			if slices.Contains(outer, name) {
				return body, inside, ""
			}
			body = append(body, p.statement())
		}
	}
}

func (p *parser) giveUp() Statement {
	rest := syntax.Span{Start: p.at, End: len(p.Text)}
	if !p.gaveUp {
		summary := "the template nests too deeply or has too many mistakes: the rest is not checked"
		p.Faults = append(p.Faults, Fault{Span: syntax.Span{Start: p.at, End: p.at}, Summary: summary, Limit: true})
		p.Tags = append(p.Tags, rest)
	}
	p.gaveUp, p.at = true, rest.End
	return &Broken{rest}
}

// text adds the text up to the tag that opens at the offset.
func (p *parser) text(body []Statement, opener int) []Statement {
	span := syntax.Span{Start: p.at, End: opener}
	if opener+2 < len(p.Text) && p.Text[opener+2] == '-' {
		span.End = p.at + len(strings.TrimRightFunc(p.Text[p.at:opener], unicode.IsSpace))
	}
	p.at = opener
	if span.Start == span.End {
		return body
	}
	return append(body, &Text{span})
}

func (p *parser) comment(body []Statement) []Statement {
	start := p.at
	if n := strings.Index(p.Text[start+2:], "#}"); n >= 0 {
		end := start + 2 + n + 2
		p.leave(syntax.Span{Start: start, End: end}, n > 0 && p.Text[end-3] == '-')
		return body
	}
	opener := syntax.Span{Start: start, End: start + 2}
	fault := Fault{Span: opener, Summary: "this Jinja comment is never closed with #}"}
	p.at = opener.End
	if !strings.HasSuffix(p.Text[:start], "$") {
		p.Faults = append(p.Faults, fault)
		p.leave(syntax.Span{Start: start, End: lineEnd(p.Text, start)}, false)
		return append(body, &Broken{opener})
	}
	fault.Detail = "Jinja reads the shell's ${# as the start of a comment. Put it between {% raw %} and {% endraw %}."
	p.Faults = append(p.Faults, fault)
	return append(body, &Broken{opener})
}

func (p *parser) openTag(closer string) {
	p.tagStart, p.failed, p.links = p.at, false, 0
	p.lexer = lexer{text: p.Text, at: afterOpener(p.Text, p.at), closer: closer}
	p.token = token{Span: syntax.Span{Start: p.at, End: p.lexer.at}}
	p.advance()
}

func afterOpener(text string, opener int) int {
	at := opener + 2
	if at < len(text) && (text[at] == '-' || text[at] == '+') {
		at++
	}
	return at
}

// closeTag expects the end of the tag and returns the tag's span.
func (p *parser) closeTag() syntax.Span {
	if p.token.kind != endOfTag {
		p.expected(p.lexer.closer)
	}
	span := syntax.Span{Start: p.tagStart, End: p.token.End}
	if p.failed {
		span.End = p.brokenEnd()
		p.confine(span)
	}
	p.leave(span, strings.HasSuffix(p.Text[span.Start:span.End], "-"+p.lexer.closer))
	return span
}

// brokenEnd guesses where a broken tag was meant to end: at its closer if no
// other tag opens first, or else with its line.
func (p *parser) brokenEnd() int {
	start := p.tagStart + 2
	next := nextOpener(p.Text, start)
	if n := strings.Index(p.Text[start:next], p.lexer.closer); n >= 0 {
		return start + n + 2
	}
	return min(next, lineEnd(p.Text, start))
}

// confine takes back what the parser made of the text after a broken tag.
func (p *parser) confine(tag syntax.Span) {
	if fault := &p.Faults[len(p.Faults)-1]; !fault.Limit && (!tag.Covers(fault.Span) || !strings.HasSuffix(p.Text[:tag.End], p.lexer.closer)) {
		fault.Span, fault.Summary = tag, "this Jinja tag is never closed with "+p.lexer.closer
		if strings.HasSuffix(p.Text[:tag.End], p.lexer.closer) {
			fault.Summary = "a quote or bracket in this Jinja tag is never closed"
		}
	}
	for n := len(p.Variables); n > 0 && p.Variables[n-1].Name.End > tag.End; n-- {
		if last := &p.Variables[n-1]; last.Root.End < tag.End {
			last.Name = syntax.Ident{Span: syntax.Span{Start: last.Root.End + 1, End: last.Root.End + 1}}
			break
		}
		p.Variables = p.Variables[:n-1]
	}
}

func lineEnd(text string, at int) int {
	if n := strings.IndexAny(text[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(text)
}

func (p *parser) leave(tag syntax.Span, trim bool) {
	p.Tags = append(p.Tags, tag)
	p.at = tag.End
	if trim {
		p.at = skipSpace(p.Text, p.at)
	}
}

func (p *parser) orBroken(statement Statement) Statement {
	if p.failed {
		return &Broken{statement.Range()}
	}
	return statement
}

func (p *parser) advance() token {
	p.previous = p.token
	if !p.failed {
		p.token = p.lexer.next()
	}
	return p.previous
}

func (p *parser) peek() token {
	ahead := p.lexer
	return ahead.next()
}

func (p *parser) is(texts ...string) bool { return slices.Contains(texts, p.token.text) }

func (p *parser) accept(text string) bool {
	found := p.token.text == text
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(text)
	}
}

func (p *parser) name() string {
	if p.token.kind != word {
		p.expected("a name")
		return ""
	}
	return p.advance().text
}

func (p *parser) expected(what string) {
	p.fail(p.token.Span, "Jinja expects %s here, not %.40q", what, p.token.text)
}

// fail records the first fault of a tag, and ends the tag's tokens so that every rule returns.
func (p *parser) fail(span syntax.Span, format string, args ...any) {
	if !p.failed {
		p.Faults = append(p.Faults, Fault{Span: span, Summary: fmt.Sprintf(format, args...)})
		p.failed, p.token = true, token{Span: syntax.Span{Start: span.Start, End: span.Start}}
	}
}

func (p *parser) from(start int) syntax.Span {
	return syntax.Span{Start: start, End: max(start, p.previous.End)}
}
