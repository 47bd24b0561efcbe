package nickel

import (
	"strings"

	"tfls/analysis/syntax"
)

// literal is a Nickel string. One that is not closed runs to the end of the text.
type literal struct {
	syntax.Span
	content syntax.Span
	// percents is the number of percent signs in the delimiters of a multiline string, which has no escapes.
	percents int
	// opaque means that its value is not its text: it holds a Nickel interpolation, or is a tag or a symbolic string.
	opaque bool
}

// scanner finds strings, and knows only as much more of Nickel as that takes.
type scanner struct {
	text string
	at   int
	// open holds the strings whose interpolations are being read, each with its count of open braces.
	open []openLiteral
}

type openLiteral struct {
	literal
	braces int
}

// literalAt returns the innermost string that touches an offset.
func literalAt(text string, offset int) (literal, bool) {
	s := scanner{text: text}
	for s.at < len(text) && (s.at <= offset || len(s.open) > 0) {
		if found, closed := s.step(); closed && found.Touches(offset) {
			return found, true
		}
	}
	return literal{}, false
}

// step reads one piece of code, and returns the string that ends in it, if any.
func (s *scanner) step() (literal, bool) {
	c, inner := s.text[s.at], len(s.open)-1
	s.at++
	switch {
	case c == '#':
		s.at = lineEnd(s.text, s.at)
	case c == '"':
		return s.read(s.opening())
	case c == '{' && inner >= 0:
		s.open[inner].braces++
	case c == '}' && inner >= 0:
		s.open[inner].braces--
		if s.open[inner].braces == 0 {
			resumed := s.open[inner].literal
			s.open = s.open[:inner]
			return s.read(resumed)
		}
	}
	return literal{}, false
}

// opening looks back from a string's first quote for what kind it is.
func (s *scanner) opening() literal {
	before := s.text[:s.at-1]
	l := literal{Span: syntax.Span{Start: len(before)}, content: syntax.Span{Start: s.at}, opaque: strings.HasSuffix(before, "'")}
	prefix := strings.TrimRight(before, "%")
	if isSymbolic := strings.HasSuffix(prefix, "-s"); prefix != before && (isSymbolic || strings.HasSuffix(prefix, "m")) {
		l.Start, l.percents, l.opaque = len(prefix)-1, len(before)-len(prefix), isSymbolic
	}
	return l
}

// read continues a string to its end, or to its next interpolation.
func (s *scanner) read(l literal) (literal, bool) {
	closer, interpolation := `"`+strings.Repeat("%", l.percents), strings.Repeat("%", max(l.percents, 1))+"{"
	for ; s.at < len(s.text); s.at++ {
		switch rest := s.text[s.at:]; {
		case rest[0] == '\\' && l.percents == 0:
			s.at++
		case strings.HasPrefix(rest, interpolation):
			l.opaque, s.at = true, s.at+len(interpolation)
			s.open = append(s.open, openLiteral{l, 1})
			return l, false
		// In a multiline string, a quote may stand directly before an interpolation.
		case strings.HasPrefix(rest, closer) && (l.percents == 0 || !strings.HasPrefix(rest[1:], interpolation)):
			l.content.End, s.at = s.at, s.at+len(closer)
			l.End = s.at
			return l, true
		}
	}
	l.content.End, l.End = len(s.text), len(s.text)
	return l, true
}

func lineEnd(text string, offset int) int {
	if n := strings.IndexAny(text[offset:], "\r\n"); n >= 0 {
		return offset + n
	}
	return len(text)
}

// interpolationAt returns the expression of the Terraform interpolation around an offset.
// One that is not closed ends with its string or its line.
func (l literal) interpolationAt(text string, offset int) (syntax.Span, bool) {
	escapedQuote := `\"`
	if l.percents == 0 {
		escapedQuote = `\\\"`
	}
	start := 0
	var open []byte // Terraform's own braces and quotes
	for at := l.content.Start; at < l.content.End && (at < offset || len(open) > 0); at++ {
		rest, inCode := text[at:l.content.End], len(open) > 0 && open[len(open)-1] == '{'
		switch {
		case strings.HasPrefix(rest, "$${"):
			at += 2
		case strings.HasPrefix(rest, "${"):
			at++
			if len(open) == 0 {
				start = at + 1
			}
			open = append(open, '{')
		case strings.HasPrefix(rest, escapedQuote):
			at += len(escapedQuote) - 1
		case inCode && (rest[0] == '{' || rest[0] == '"'):
			open = append(open, rest[0])
		case inCode && rest[0] == '}', len(open) > 0 && rest[0] == '"':
			open = open[:len(open)-1]
			if len(open) == 0 && at >= offset {
				return syntax.Span{Start: start, End: at}, start <= offset
			}
		}
	}
	span := syntax.Span{Start: start, End: min(l.content.End, lineEnd(text, offset))}
	return span, len(open) > 0 && span.Touches(offset)
}
