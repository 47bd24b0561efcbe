package report

import (
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"tfls/analysis/syntax"
)

// excerpt is the first line of a span as a terminal shows it.
type excerpt struct {
	line          int
	text          string
	indent, width int // of the underline, in cells
}

func (f *file) excerpt(span syntax.Span) excerpt {
	const margin, longest = 100, 160
	number, before := f.locate(span.Start)
	line := f.line(number)
	start := min(len(before), len(line))
	end := min(start+max(span.End-span.Start, 0), len(line))
	before, marked, after := line[:start], line[start:end], line[end:]
	if len(before) > margin {
		before = "…" + tail(before, margin)
	}
	if len(marked) > longest {
		marked, after = head(marked, longest), "…"
	} else if len(after) > margin {
		after = head(after, margin) + "…"
	}
	before, marked = shown(before), shown(marked)
	return excerpt{number, before + marked + shown(after), uniseg.StringWidth(before), max(uniseg.StringWidth(marked), 1)}
}

func shown(text string) string { return strings.ReplaceAll(Harmless(text), "\t", "    ") }

// head returns at most n bytes from the start of a text, in whole characters.
func head(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// tail returns at most n bytes from the end of a text, in whole characters.
func tail(text string, n int) string {
	start := max(len(text)-n, 0)
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}
