// Package ignore reads tfls:ignore comments.
package ignore

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

const (
	marker     = "tfls:ignore"
	fileSuffix = "-file"
)

// Comments is what the ignore comments of one file hide.
type Comments struct {
	// Diagnostics are about the comments themselves.
	Diagnostics []diag.Diagnostic

	path, text string
	hidden     map[*diag.Code][]syntax.Span
}

// Read finds the ignore comments of a file. It returns nil, at the cost of one search, if the
// text lacks the marker. In a template, only an interpolation can hold a comment.
func Read(path, text string, isTemplate bool) *Comments {
	if len(text) > limit.FileSize || !strings.Contains(text, marker) {
		return nil
	}
	c := &Comments{path: path, text: text, hidden: map[*diag.Code][]syntax.Span{}}
	switch extension := filepath.Ext(path); {
	case isTemplate:
		c.readTemplate()
	case extension == ".json":
		c.readJSON()
	case extension == ".yaml" || extension == ".yml":
		c.readYAML()
	default:
		c.readHCL()
	}
	return c
}

// Hides reports whether a comment hides a diagnostic of this file. A nil Comments hides none.
func (c *Comments) Hides(d diag.Diagnostic) bool {
	return c != nil && slices.ContainsFunc(c.hidden[d.Code], func(span syntax.Span) bool { return span.Touches(d.Span.Start) })
}

// comment applies the text of a comment, without its delimiters, if it is a directive.
// Only then does it ask for the spans that the comment governs.
func (c *Comments) comment(content syntax.Span, scope func() []syntax.Span) {
	rest, found := strings.CutPrefix(strings.TrimLeft(c.text[content.Start:content.End], " \t\r\n#/*"), marker)
	if !found {
		return
	}
	directive := syntax.Span{Start: content.End - len(rest) - len(marker), End: content.End - len(rest)}
	rest, wholeFile := strings.CutPrefix(rest, fileSuffix)
	if wordLength(rest) > 0 {
		directive.End = content.End - len(rest) + wordLength(rest)
		c.warn(
			directive,
			"Write "+marker+" or "+marker+fileSuffix+", then the codes.",
			"unknown directive %q",
			c.text[directive.Start:directive.End],
		)
		return
	}
	spans := c.wholeFile()
	if !wholeFile {
		spans = scope()
	}
	if !c.readCodes(rest, content.End, spans) {
		c.warn(directive, "Name the codes to hide, as tfls check prints them in brackets.", "this comment names no code, so it hides nothing")
	}
}

// readCodes hides the codes at the start of rest, which ends at the offset end, and reports
// whether there are any. The reason starts at the first word that is no code and follows no comma.
func (c *Comments) readCodes(rest string, end int, spans []syntax.Span) (named bool) {
	for expected := true; ; named = true {
		rest = strings.TrimLeft(rest, " \t")
		name := rest[:wordLength(rest)]
		code := diag.Lookup(name)
		switch {
		case code != nil:
			c.hidden[code] = append(c.hidden[code], spans...)
		case !expected || strings.Trim(name, "-") == "":
			return named
		default:
			c.warn(syntax.Span{End: len(name)}.Shift(end-len(rest)), diag.CodeAdvice(name), "unknown diagnostic code %q", name)
		}
		rest, expected = strings.CutPrefix(strings.TrimLeft(rest[len(name):], " \t"), ",")
	}
}

func (c *Comments) warn(span syntax.Span, detail, format string, args ...any) {
	d := diag.InvalidIgnore.At(c.path, span, format, args...)
	d.Detail = detail
	c.Diagnostics = append(c.Diagnostics, d)
}

func wordLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_'
	}))
}

func (c *Comments) wholeFile() []syntax.Span { return []syntax.Span{{End: len(c.text)}} }

// lines is the span from the start of the line that holds from to the end of the one that holds to.
func (c *Comments) lines(from, to int) []syntax.Span {
	span := syntax.Span{Start: strings.LastIndexByte(c.text[:from], '\n') + 1, End: len(c.text)}
	if n := strings.IndexByte(c.text[to:], '\n'); n >= 0 {
		span.End = to + n
	}
	return []syntax.Span{span}
}

// hasBlankLine reports whether an empty line lies between two offsets on different lines.
func (c *Comments) hasBlankLine(from, to int) bool {
	lines := strings.Split(c.text[from:to], "\n")
	return len(lines) > 2 && slices.ContainsFunc(lines[1:len(lines)-1], func(line string) bool { return strings.TrimSpace(line) == "" })
}
