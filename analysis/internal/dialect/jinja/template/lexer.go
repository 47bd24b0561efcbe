package template

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tfls/analysis/syntax"
)

type tokenKind uint8

const (
	endOfTag tokenKind = iota
	word
	number
	quoted
	operator
	invalid
)

type token struct {
	syntax.Span
	kind tokenKind
	text string
}

// lexer reads the tokens of one tag on demand.
type lexer struct {
	text   string
	at     int
	closer string
	// open counts brackets, within which }} closes two dicts and not the tag.
	open int
}

func (l *lexer) next() token {
	l.at = skipSpace(l.text, l.at)
	start := l.at
	kind, size := l.classify(l.text[start:])
	l.at += size
	return token{syntax.Span{Start: start, End: l.at}, kind, l.text[start:l.at]}
}

func (l *lexer) classify(rest string) (tokenKind, int) {
	if rest == "" {
		return invalid, 0
	}
	if l.open == 0 {
		if strings.HasPrefix(rest, l.closer) {
			return endOfTag, 2
		}
		if (rest[0] == '-' || rest[0] == '+' && l.closer == "%}") && strings.HasPrefix(rest[1:], l.closer) {
			return endOfTag, 3
		}
	}
	switch c := rest[0]; {
	case isDigit(c):
		return number, numberLength(rest, l.text[l.at-1] == '.')
	case c == '"' || c == '\'':
		return stringLength(rest)
	case len(rest) > 1 && (rest[1] == '=' && strings.IndexByte("=!<>", c) >= 0 || rest[1] == c && (c == '/' || c == '*')):
		return operator, 2
	case strings.IndexByte("([{", c) >= 0:
		l.open++
		return operator, 1
	case strings.IndexByte(")]}", c) >= 0:
		l.open = max(l.open-1, 0)
		return operator, 1
	case strings.IndexByte("+-*/%~<>=.:|,", c) >= 0:
		return operator, 1
	}
	if size := len(rest) - len(strings.TrimLeftFunc(rest, isNameRune)); size > 0 {
		return word, size
	}
	_, size := utf8.DecodeRuneInString(rest)
	return invalid, size
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func skipSpace(text string, at int) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
}

// numberLength reads no fraction after a dot, where a.0.1 is two indexes.
func numberLength(text string, afterDot bool) int {
	digits := func(at int, set string) int { return len(text) - len(strings.TrimLeft(text[at:], set)) }
	const decimal = "0123456789_"
	if len(text) > 2 && text[0] == '0' && strings.IndexByte("xXoObB", text[1]) >= 0 {
		return digits(2, decimal+"abcdefABCDEF")
	}
	at := digits(0, decimal)
	if afterDot {
		return at
	}
	if at+1 < len(text) && text[at] == '.' && isDigit(text[at+1]) {
		at = digits(at+1, decimal)
	}
	if at+1 < len(text) && text[at]|0x20 == 'e' {
		exponent := at + 1
		if text[exponent] == '+' || text[exponent] == '-' {
			exponent++
		}
		if exponent < len(text) && isDigit(text[exponent]) {
			at = digits(exponent, decimal)
		}
	}
	return at
}

func stringLength(text string) (tokenKind, int) {
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case text[0]:
			return quoted, at + 1
		}
	}
	return invalid, 1
}

func numberValue(text string) (any, bool) {
	if integer, err := strconv.ParseInt(text, 0, 64); err == nil {
		return integer, true
	}
	if !strings.ContainsAny(text, ".eE") {
		return nil, false
	}
	float, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return float, err == nil
}

// stringValue decodes Python's escapes. It fails on those that need Unicode's names, and on short octals.
func stringValue(literal string) (string, bool) {
	rest := strings.ReplaceAll(literal[1:len(literal)-1], "\r\n", "\n")
	var value strings.Builder
	for {
		before, after, escaped := strings.Cut(rest, `\`)
		value.WriteString(before)
		switch {
		case !escaped:
			return value.String(), true
		case after[0] == '\n':
			rest = after[1:]
		case after[0] == '"' || after[0] == '\'':
			value.WriteByte(after[0])
			rest = after[1:]
		case strings.IndexByte(`abfnrtvxuUN01234567\`, after[0]) < 0:
			value.WriteByte('\\')
			rest = after
		default:
			r, _, tail, err := strconv.UnquoteChar(rest[len(before):], 0)
			if err != nil {
				return "", false
			}
			value.WriteRune(r)
			rest = tail
		}
	}
}
