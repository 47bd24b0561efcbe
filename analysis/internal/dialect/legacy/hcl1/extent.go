package hcl1

import (
	"strings"

	"tfls/analysis/internal/lazy"
)

var heredocOpening = lazy.Regexp(`^<<-?([\pL\pN_-]+)\r?\n`)

// extent finds where the text that starts at an offset ends, in either syntax: at the
// first comma, closing brace or line end outside brackets and strings, less any comment.
func extent(text string, start int) (end int, balanced bool) {
	var open []byte // the closers that are due
	end = start
	for at := start; at < len(text); at++ {
		c, rest := text[at], text[at:]
		inString := len(open) > 0 && open[len(open)-1] == '"'
		switch {
		case inString && c == '\n':
			return end, false
		case inString && (c == '\\' || strings.HasPrefix(rest, "$$") || strings.HasPrefix(rest, "%%")):
			at++
		case inString && (strings.HasPrefix(rest, "${") || strings.HasPrefix(rest, "%{")):
			open = append(open, '}')
			at++
		case len(open) > 0 && c == open[len(open)-1]:
			open = open[:len(open)-1]
		case inString:
		case len(open) == 0 && (c == '\n' || c == ',' || c == '}'):
			return end, true
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			continue
		case commentLength(rest) > 0:
			at += commentLength(rest) - 1
			continue
		case strings.IndexByte(`([{"`, c) >= 0:
			open = append(open, `)]}"`[strings.IndexByte(`([{"`, c)])
		case c == ')' || c == ']' || c == '}':
			return end, false
		case c == '<' && heredocOpening().MatchString(rest):
			length := heredocLength(rest)
			if length == 0 {
				return end, false
			}
			at += length - 1
		}
		end = min(at+1, len(text))
	}
	return end, len(open) == 0
}

// commentLength measures the comment that text starts with, without its line end.
func commentLength(text string) int {
	if strings.HasPrefix(text, "/*") {
		if at := strings.Index(text[2:], "*/"); at >= 0 {
			return at + len("/**/")
		}
		return len(text)
	}
	if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(strings.TrimRight(line, "\r"))
	}
	return 0
}

// heredocLength measures the heredoc that text starts with, or gives 0 if it never ends.
func heredocLength(text string) int {
	opening := heredocOpening().FindStringSubmatch(text)
	length := len(opening[0])
	for line := range strings.Lines(text[length:]) {
		if strings.TrimSpace(line) == opening[1] {
			return length + len(strings.TrimRight(line, "\r\n"))
		}
		length += len(line)
	}
	return 0
}

// Comments returns the comments in text that holds no string.
func Comments(text string) (comments []string) {
	for at := 0; at < len(text); at++ {
		if length := commentLength(text[at:]); length > 0 {
			comments = append(comments, text[at:at+length])
			at += length - 1
		}
	}
	return comments
}

// breaksLine reports whether the space between two tokens has a line end outside its comments.
func breaksLine(gap string) bool {
	for at := 0; at < len(gap); at += max(1, commentLength(gap[at:])) {
		if gap[at] == '\n' {
			return true
		}
	}
	return false
}

// Indent returns the white space that starts the line of an offset.
func Indent(text string, offset int) string {
	const longest = 400 // keeps a file that is one long line from taking quadratic time
	from := max(0, offset-longest)
	line := text[from+strings.LastIndexByte(text[from:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
