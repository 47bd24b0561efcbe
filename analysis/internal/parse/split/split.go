// Package split cuts native HCL into its top-level items without parsing them.
package split

import (
	"strings"

	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Items returns the spans of the top-level blocks and arguments from the offset on, with their
// indentation and line ends. Only comments and blank lines lie between them. Valid text is cut exactly;
// a broken item reaches to the next that looks like a declaration, and may hold several.
func Items(text string, start int) []syntax.Span {
	var items []syntax.Span
	var s scanner
	for at, broken := lexical.SkipTrivia(text, start), 0; at < len(text); at = lexical.SkipTrivia(text, at) {
		indent := max(lexical.Indent(text, at), 0)
		end, sound := s.itemEnd(text, at)
		startsItem := lexical.NameEnd(text, at) > at
		if !sound || !startsItem {
			broken++
		}
		switch {
		case broken > limit.SyntaxErrors:
			end = len(text) // each broken item may cost a scan of the whole rest
		case !sound:
			end = brokenEnd(text, at, indent)
		}
		item := syntax.Span{Start: at - indent, End: end}
		// A stray brace or operator is the tail of an earlier item, along with the indented lines between.
		for joining := !startsItem; joining && len(items) > 0; items = items[:len(items)-1] {
			item.Start = items[len(items)-1].Start
			joining = lexical.SkipSpaces(text, item.Start)-item.Start > indent
		}
		items, at = append(items, item), end
	}
	return items
}

func brokenEnd(text string, at, indent int) int {
	isArgument, seekHeredocs := lexical.StartsArgument(text[at:]), true
	for {
		end := lexical.LineEnd(text, at)
		if end == len(text) {
			return end
		}
		next := end + 1
		if n := strings.LastIndex(text[at:end], "<<"); n >= 0 && seekHeredocs {
			if marker, _ := lexical.HeredocOpening(text, at+n); marker != "" {
				at, seekHeredocs = lexical.HeredocEnd(text, next, marker)
				if seekHeredocs {
					continue
				}
			}
		}
		at = lexical.SkipSpaces(text, next)
		if at-next <= indent && (lexical.StartsDeclaration(text[at:]) || isArgument && lexical.StartsArgument(text[at:])) {
			return next
		}
	}
}

// What can be open, beside the closers of brackets.
const (
	inQuotes  = '"'
	inHeredoc = '<'
)

type scanner struct {
	open    []byte
	markers []string // of the open heredocs
}

// marksCode holds the bytes that matter outside strings.
var marksCode = [256]bool{
	'\n': true,
	'"':  true,
	'#':  true,
	'/':  true,
	'<':  true,
	'(':  true,
	')':  true,
	'[':  true,
	']':  true,
	'{':  true,
	'}':  true,
}

// itemEnd returns the offset after the first line end outside all brackets, strings and comments.
func (s *scanner) itemEnd(text string, at int) (end int, sound bool) {
	s.open, s.markers = s.open[:0], s.markers[:0]
	for sound = true; sound; {
		for at < len(text) && !marksCode[text[at]] {
			at++
		}
		if at == len(text) {
			return at, len(s.open) == 0
		}
		at++
		switch c := text[at-1]; c {
		case '\n':
			if len(s.open) == 0 {
				return at, true
			}
		case '(':
			s.open = append(s.open, ')')
		case '[':
			s.open = append(s.open, ']')
		case '{':
			s.open = append(s.open, '}')
		case ')', ']', '}':
			sound = s.innermost() == c
			if sound {
				s.open = s.open[:len(s.open)-1]
				at, sound = s.template(text, at)
			}
		case '"':
			s.open = append(s.open, inQuotes)
			at, sound = s.template(text, at)
		case '<':
			if marker, next := lexical.HeredocOpening(text, at-1); marker != "" {
				s.open, s.markers = append(s.open, inHeredoc), append(s.markers, marker)
				at, sound = s.template(text, next)
			}
		default:
			at, sound = skipComment(text, at-1)
		}
	}
	return at, false
}

func (s *scanner) innermost() byte {
	if len(s.open) == 0 {
		return 0
	}
	return s.open[len(s.open)-1]
}

func skipComment(text string, at int) (next int, sound bool) {
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "/*"):
		n := strings.Index(rest[2:], "*/")
		return at + n + len("/**/"), n >= 0
	case rest[0] == '#', strings.HasPrefix(rest, "//"):
		return lexical.LineEnd(text, at), true
	}
	return at + 1, true
}

// template passes the text of the innermost string or heredoc, if that is what is
// open, up to its end or into its next interpolation or directive.
func (s *scanner) template(text string, at int) (next int, sound bool) {
	quoted := s.innermost() == inQuotes
	if !quoted && s.innermost() != inHeredoc {
		return at, true
	}
	for start := at; at < len(text); at++ {
		if !quoted && text[at-1] == '\n' {
			if end := lexical.LineEnd(text, at); strings.TrimSpace(text[at:end]) == s.markers[len(s.markers)-1] {
				s.open, s.markers = s.open[:len(s.open)-1], s.markers[:len(s.markers)-1]
				return end, true
			}
		}
		switch c := text[at]; {
		case c == '{':
			if sign := text[at-1]; (sign == '$' || sign == '%') && (at-2 < start || text[at-2] != sign) {
				s.open = append(s.open, '}')
				return at + 1, true
			}
		case !quoted:
		case c == '"':
			s.open = s.open[:len(s.open)-1]
			return at + 1, true
		case c == '\n':
			return at, false
		case c == '\\':
			at++
		}
	}
	return at, false
}
