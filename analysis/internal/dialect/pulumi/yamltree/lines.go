package yamltree

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// lines converts the library's positions, which count characters and take five
// different characters for a line break, to byte offsets.
type lines struct {
	text   string
	starts []int
	// The last answer. Nodes come in order, so one long line is walked only once.
	line, column, at int
}

func newLines(text string) *lines {
	l := &lines{text: text, starts: []int{len(text) - len(strings.TrimPrefix(text, "\ufeff"))}}
	for at, r := range text {
		if isBreak(r) && !strings.HasPrefix(text[at:], "\r\n") {
			l.starts = append(l.starts, at+utf8.RuneLen(r))
		}
	}
	return l
}

func isBreak(r rune) bool { return r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029 }

func isSpace(r rune) bool { return r == ' ' || r == '\t' || isBreak(r) }

func (l *lines) offset(line, column int) int {
	if line > len(l.starts) {
		return len(l.text)
	}
	line = max(line, 1)
	if line != l.line || column < l.column {
		l.line, l.column, l.at = line, 1, l.starts[line-1]
	}
	for ; l.column < column && l.at < len(l.text); l.column++ {
		_, size := utf8.DecodeRuneInString(l.text[l.at:])
		l.at += size
	}
	return l.at
}

func (l *lines) index(at int) int { return max(sort.SearchInts(l.starts, at+1)-1, 0) }

func (l *lines) startOf(at int) int { return l.starts[l.index(at)] }

func (l *lines) endOf(at int) int {
	if i := strings.IndexFunc(l.text[at:], isBreak); i >= 0 {
		return at + i
	}
	return len(l.text)
}

// blockEnd is the end of the line at an offset and of the deeper lines that follow it.
func (l *lines) blockEnd(at int) int {
	first := l.index(at)
	line := l.text[l.starts[first]:]
	indent, end := len(line)-len(strings.TrimLeft(line, " \t-")), l.endOf(at)
	for _, start := range l.starts[first+1:] {
		line := l.text[start:l.endOf(start)]
		content := strings.TrimLeft(line, " \t")
		if content == "" || content[0] == '#' {
			continue
		}
		if len(line)-len(content) <= indent {
			break
		}
		end = start + len(line)
	}
	return end
}

func skipSpace(text string, at int) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], isSpace))
}

// skipTrivia passes over white space and comments.
func (l *lines) skipTrivia(at int) int {
	for at = skipSpace(l.text, at); strings.HasPrefix(l.text[at:], "#"); {
		at = skipSpace(l.text, l.endOf(at))
	}
	return at
}
