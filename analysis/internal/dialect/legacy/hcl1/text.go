package hcl1

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/syntax"
)

// quoting is the set of escapes that a text has.
type quoting uint8

const (
	inHeredoc       quoting = iota // none
	inQuotes                       // Go's, except between the braces of an escaped interpolation
	inInterpolation                // \\, \n and \"
)

// textReader reads text and the interpolations within it.
type textReader struct {
	*parser
	at, limit int
	chain     int // the operators and accesses so far
}

func (p *parser) quoted(span syntax.Span) syntax.Expr {
	r := &textReader{parser: p, at: span.Start + 1, limit: span.End - 1}
	return stringOf(span, r.parts(inQuotes))
}

func stringOf(span syntax.Span, parts []syntax.Expr) syntax.Expr {
	template := &syntax.Template{Span: span, Parts: parts}
	if text, literal := syntax.StringOf(template); literal {
		return &syntax.Literal{Span: span, Value: cty.StringVal(text)}
	}
	template.Lone = len(parts) == 1
	return template
}

func (p *parser) heredoc(span syntax.Span) syntax.Expr {
	written := p.source(span)
	first, last := strings.IndexByte(written, '\n')+1, strings.LastIndexByte(written, '\n')+1
	r := &textReader{parser: p, at: span.Start + first, limit: span.Start + last}
	template := &syntax.Template{Span: span, Parts: r.parts(inHeredoc), Heredoc: true}
	if strings.HasPrefix(written, "<<-") {
		indent := Indent(p.text, span.End)
		for i, part := range template.Parts {
			if text, ok := part.(*syntax.Text); ok {
				text.Value = strings.ReplaceAll(text.Value, "\n"+indent, "\n")
				if i == 0 {
					text.Value = strings.TrimPrefix(text.Value, indent)
				}
			}
		}
	}
	return template
}

func (r *textReader) rest() string { return r.text[r.at:r.limit] }

func (r *textReader) ahead(length int) syntax.Span {
	return syntax.Span{Start: r.at, End: min(r.at+length, r.limit)}
}

func (r *textReader) parts(q quoting) (parts []syntax.Expr) {
	var value strings.Builder
	start, braces := r.at, 0
	flush := func() {
		if r.at > start {
			parts = append(parts, &syntax.Text{Span: syntax.Span{Start: start, End: r.at}, Value: value.String()})
		}
		value.Reset()
	}
	for r.at < r.limit && r.failure == nil && (q != inInterpolation || r.text[r.at] != '"') {
		switch c := r.text[r.at]; {
		case c == '$':
			if r.dollars(&value) {
				flush()
				parts = append(parts, r.interpolation())
				start = r.at
			} else if q == inQuotes && strings.HasPrefix(r.rest(), "{") {
				value.WriteByte('{')
				braces++
				r.at++
			}
		case c == '\\' && q != inHeredoc && braces == 0:
			r.escape(q, &value)
		default:
			r.noteCharacter(q)
			if braces > 0 && c == '{' {
				braces++
			} else if braces > 0 && c == '}' {
				braces--
			}
			value.WriteByte(c)
			r.at++
		}
	}
	flush()
	return parts
}

// dollars reads a run of dollar signs, in which each pair is one. It stops before one that opens an interpolation.
func (r *textReader) dollars(value *strings.Builder) (opens bool) {
	after := strings.TrimLeft(r.rest(), "$")
	run, brace := len(r.rest())-len(after), strings.HasPrefix(after, "{")
	opens = brace && run%2 == 1 && !r.plain
	if opens {
		run--
	}
	meant := strings.Repeat("$", (run+1)/2)
	if r.plain {
		meant = strings.Repeat("$", run)
	}
	today := meant
	if opens && run > 0 {
		today = `${"` + meant + `"}`
	} else if brace && !opens {
		today += "$"
	}
	if span := r.ahead(run); today != r.source(span) {
		r.changed(span, "the dollar signs here stood for "+meant, today)
	}
	value.WriteString(meant)
	r.at += run
	return opens
}

// directive matches what is meant as a template directive, finished or not.
var directive = lazy.Regexp(`^%\{[~\s]*((if|else|endif|for|endfor)\b|\})`)

// HasDirective reports whether text holds a template directive, which 0.11 lacks.
func HasDirective(text string) bool {
	for at := range len(text) {
		if text[at] == '%' && directive().MatchString(text[at:]) {
			return true
		}
	}
	return false
}

// noteCharacter notes a character that stood for itself, and now needs an escape.
func (r *textReader) noteCharacter(q quoting) {
	switch c := r.text[r.at]; {
	case strings.HasPrefix(r.rest(), "%{"):
		if !r.Mixed || r.text[r.at-1] != '%' && !directive().MatchString(r.rest()) {
			r.dated(r.ahead(2), "Escape it as %%{", "a literal %%{ in a string").insert(r.at, "%")
		}
	case q != inHeredoc && (c == '"' || c == '\\' || c == '\n' || c == '\r'):
		escaped := strconv.Quote(string(c))
		escaped = escaped[1 : len(escaped)-1]
		if c == '\r' {
			escaped = ""
		}
		if c != '\\' || !r.Mixed {
			r.dated(r.ahead(1), "Escape it", "the character %q with no escape in a string", c).replace(r.ahead(1), escaped)
		}
	}
}

func (r *textReader) escape(q quoting, value *strings.Builder) {
	c, wide, tail, err := strconv.UnquoteChar(r.rest(), '"')
	span := r.ahead(len(r.rest()) - len(tail))
	if err != nil || q == inInterpolation && !strings.Contains(`\n"`, r.source(span)[1:]) {
		r.fail(diag.Syntax, r.ahead(2), "Terraform 0.11 has no such escape here")
		return
	}
	r.at = span.End
	if wide {
		value.WriteRune(c)
		return
	}
	value.WriteByte(byte(c))
	if written := r.source(span); !strings.Contains(`\"nrt`, written[1:2]) {
		if note := r.dated(span, "Write a Unicode escape", "the escape %s", written); c < utf8.RuneSelf {
			note.replace(span, fmt.Sprintf(`\u%04X`, c))
		}
	}
}
