// Package lexical holds the small rules about source text that the parsers share.
package lexical

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/limit"
)

// BOM is the byte order mark of UTF-8.
const BOM = "\ufeff"

// SkipSpaces returns the first offset from at that holds no space or tab.
func SkipSpaces(text string, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}

// Newline returns the line end that a text uses.
func Newline(text string) string {
	if strings.HasSuffix(text[:LineEnd(text, 0)], "\r") {
		return "\r\n"
	}
	return "\n"
}

// LineStart returns where the line that holds an offset starts, after any byte order mark.
func LineStart(text string, at int) int {
	if start := strings.LastIndexByte(text[:at], '\n') + 1; start > 0 || !strings.HasPrefix(text, BOM) {
		return start
	}
	return len(BOM)
}

// IndentAt returns the indentation of the line that holds an offset.
func IndentAt(text string, at int) string {
	start := LineStart(text, at)
	return text[start:SkipSpaces(text, start)]
}

// LineEnd returns the offset of the next line feed, or the length of the text.
func LineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

// SkipTrivia skips white space, line ends and comments, and stops at an unclosed comment.
func SkipTrivia(text string, at int) int {
	for {
		at = SkipSpaces(text, at)
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "\n"), strings.HasPrefix(rest, "\r\n"):
			at++
		case strings.HasPrefix(rest, "#"), strings.HasPrefix(rest, "//"):
			at = LineEnd(text, at)
		case strings.HasPrefix(rest, "/*"):
			n := strings.Index(rest[2:], "*/")
			if n < 0 {
				return at
			}
			at += n + len("/**/")
		default:
			return at
		}
	}
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// NameEnd returns the end of the identifier that starts at the offset, or the offset if none does.
func NameEnd(text string, start int) int {
	at := start
	for at < len(text) {
		switch c := text[at]; {
		case 'a' <= c|0x20 && c|0x20 <= 'z', c == '_', at > start && (c == '-' || IsDigit(c)):
			at++
		case c < utf8.RuneSelf:
			return at
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			sample := text[at : at+size]
			if at > start {
				sample = "a" + sample
			}
			if r == utf8.RuneError || r == '\ufeff' || !hclsyntax.ValidIdentifier(sample) {
				return at
			}
			at += size
		}
	}
	return at
}

// HeredocOpening reads `<<MARKER` or `<<-MARKER` and its line end. It returns
// the marker, or "" if there is none, and the offset of the next line.
func HeredocOpening(text string, at int) (marker string, next int) {
	if !strings.HasPrefix(text[at:], "<<") {
		return "", at
	}
	start := at + len("<<")
	if strings.HasPrefix(text[start:], "-") {
		start++
	}
	end := NameEnd(text, start)
	for _, lineEnd := range [...]string{"\n", "\r\n"} {
		if strings.HasPrefix(text[end:], lineEnd) {
			return text[start:end], end + len(lineEnd)
		}
	}
	return "", at
}

// StartsBlock reports whether text starts with a block's header, up to its brace.
func StartsBlock(text string) bool {
	at := NameEnd(text, 0)
	if word := text[:at]; word == "" || word == "for" || word == "in" || word == "if" {
		return false
	}
	for {
		at = SkipSpaces(text, at)
		switch end := NameEnd(text, at); {
		case at == len(text):
			return false
		case end > at && text[at:end] != "in" && text[at:end] != "if":
			at = end
		case text[at] == '"':
			n := strings.IndexAny(text[at+1:], "\"\n")
			if n < 0 || text[at+1+n] == '\n' {
				return false
			}
			at += n + len(`""`)
		default:
			return text[at] == '{'
		}
	}
}

// StartsArgument reports whether text starts with `name =`.
func StartsArgument(text string) bool {
	end := NameEnd(text, 0)
	return end > 0 && StartsEquals(text[end:])
}

// StartsEquals reports whether text starts with an equals sign that is no part of an operator.
func StartsEquals(text string) bool {
	text = text[SkipSpaces(text, 0):]
	return strings.HasPrefix(text, "=") && !strings.HasPrefix(text, "==") && !strings.HasPrefix(text, "=>")
}

// NumberExcess says which limit a number is past, or returns "".
func NumberExcess(number string) string {
	if len(number) > limit.NumberLength {
		return fmt.Sprintf("this number is longer than the limit of %d characters", limit.NumberLength)
	}
	if at := strings.IndexAny(number, "eE"); at >= 0 {
		// Atoi gives the nearest int on overflow, and zero for bad syntax, which is not judged here.
		if exponent, _ := strconv.Atoi(number[at+1:]); exponent > limit.NumberExponent || exponent < -limit.NumberExponent {
			return fmt.Sprintf("the exponent of this number is beyond the limit of ±%d", limit.NumberExponent)
		}
	}
	return ""
}

// NotUTF8 is the format of the message about a byte that is not UTF-8.
const NotUTF8 = "the byte 0x%02X is not UTF-8: the file may be Latin-1 or Windows-1252, so save it as UTF-8"

// StartsDeclaration reports whether text starts with a block header that has a
// quoted label. In broken text that is the surest sign of a new top-level block.
func StartsDeclaration(text string) bool {
	word := NameEnd(text, 0)
	return StartsBlock(text) && text[SkipSpaces(text, word)] == '"' && text[:word] != "dynamic"
}

// HeredocEnd finds the line, from the one at the offset on, that ends a heredoc in
// broken text. It gives up where a top-level block seems to end and another to start.
func HeredocEnd(text string, at int, marker string) (lineStart int, found bool) {
	for at < len(text) {
		end := LineEnd(text, at)
		line := strings.TrimSpace(text[at:end])
		if line == marker {
			return at, true
		}
		if line == "}" && text[at] == '}' && StartsDeclaration(text[SkipTrivia(text, end):]) {
			break
		}
		at = end + 1
	}
	return 0, false
}

// Indent returns the number of spaces and tabs before the offset, or -1 if its line has anything else before it.
func Indent(text string, at int) int {
	start := at
	for start > 0 && (text[start-1] == ' ' || text[start-1] == '\t') {
		start--
	}
	if start > 0 && text[start-1] != '\n' {
		return -1
	}
	return at - start
}
