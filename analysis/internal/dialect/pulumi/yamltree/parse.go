package yamltree

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// File is a parsed file. Only its first document is read, as Pulumi does.
type File struct {
	Path, Text string
	Root       *Node // nil if nothing could be read
	// Gaps are the parts that were left out because they do not parse.
	Gaps        []syntax.Span
	Diagnostics []diag.Diagnostic
}

// Parse reads a file. Of several syntax errors it reports the first, since in YAML
// the others so often follow from it.
func Parse(path, text string) *File {
	f := &File{Path: path, Text: text}
	if len(text) > limit.YAMLSize {
		f.Gaps = []syntax.Span{{End: len(text)}}
		f.report(diag.Limit, syntax.Span{}, "the file is larger than the limit of %d MiB", limit.YAMLSize>>20)
		return f
	}
	source := []byte(text)
	f.dropUnreadable(source)
	repairs := min(limit.YAMLRepairs, 1+limit.YAMLRepairBytes/(len(text)+1))
	for round := 0; round <= repairs+1; round++ {
		var document yaml.Node
		lines := newLines(string(source))
		err := yaml.Unmarshal(source[lines.starts[0]:], &document)
		if err == nil {
			if len(document.Content) > 0 {
				f.Root = (&builder{file: f, lines: lines, text: lines.text}).node(document.Content[0], nil, 0)
			}
			return f
		}
		gap := f.fault(err, lines)
		if round >= repairs {
			gap = syntax.Span{Start: lines.startOf(min(gap.Start, f.Diagnostics[0].Span.Start)), End: len(text)}
		}
		f.leaveOut(source, gap)
	}
	f.Gaps = []syntax.Span{{End: len(text)}}
	return f
}

// Broken reports whether any text within the span, or right after it, was left out.
func (f *File) Broken(span syntax.Span) bool {
	return slices.ContainsFunc(f.Gaps, func(gap syntax.Span) bool {
		return gap.End >= span.Start && (gap.Start <= span.End || skipSpace(f.Text, span.End) >= gap.Start)
	})
}

// MayHide reports whether a word occurs in the text that was left out.
func (f *File) MayHide(word string) bool {
	return slices.ContainsFunc(f.Gaps, func(gap syntax.Span) bool { return strings.Contains(f.Text[gap.Start:gap.End], word) })
}

func (f *File) report(code *diag.Code, span syntax.Span, format string, args ...any) {
	if len(f.Diagnostics) == 0 {
		f.Diagnostics = append(f.Diagnostics, code.At(f.Path, span, format, args...))
	}
}

// leaveOut blanks a span, so that all other text keeps its place.
func (f *File) leaveOut(source []byte, gap syntax.Span) {
	f.Gaps = append(f.Gaps, gap)
	for i := gap.Start; i < gap.End; i++ {
		if source[i] != '\n' && source[i] != '\r' {
			source[i] = ' '
		}
	}
}

// dropUnreadable replaces the characters that YAML forbids, for which the library gives no line.
func (f *File) dropUnreadable(source []byte) {
	bad := syntax.Span{Start: -1}
	for at := 0; at < len(source); {
		r, size := utf8.DecodeRune(source[at:])
		notUTF8 := r == utf8.RuneError && size == 1
		if notUTF8 || !printable(r) {
			bad.End = at + size
			if bad.Start < 0 {
				bad.Start = at
				f.reportUnreadable(bad, r, notUTF8)
			}
			copy(source[at:at+size], "____")
		}
		at += size
	}
	if bad.Start >= 0 {
		f.Gaps = append(f.Gaps, bad)
	}
}

func (f *File) reportUnreadable(span syntax.Span, r rune, notUTF8 bool) {
	if notUTF8 {
		f.report(diag.Encoding, span, "the byte 0x%02X is not UTF-8: save the file as UTF-8", f.Text[span.Start])
	} else {
		f.report(diag.Encoding, span, "YAML does not allow the character %U", r)
	}
}

func printable(r rune) bool {
	return r >= ' ' && r < 0x7F || r == '\n' || r == '\r' || r == '\t' || r == 0x85 || r >= 0xA0 && r != 0xFFFE && r != 0xFFFF
}

// fault reports a syntax error and picks the text to leave out for the next attempt.
func (f *File) fault(err error, lines *lines) syntax.Span {
	text := lines.text
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		f.report(diag.Syntax, syntax.Span{}, "invalid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		return syntax.Span{End: len(text)}
	}
	failure = earlierFailure(failure, lines)
	at := lines.offset(failure.Mark.Line, failure.Mark.Column)
	context := lines.offset(failure.ContextMark.Line, failure.ContextMark.Column)
	inValue := strings.Contains(failure.ContextMsg, "flow") || strings.Contains(failure.ContextMsg, "quoted scalar")
	// What is never closed, and a key that lacks its colon, fail only on a later line.
	unfinished := failure.ContextMark.Line > 0 && failure.ContextMark.Line < failure.Mark.Line &&
		(strings.Contains(failure.ContextMsg, "simple key") ||
			inValue && lines.blockEnd(context) < at && !strings.ContainsAny(text[at:min(at+1, len(text))], "]}"))
	if unfinished {
		at = context
	}
	at = skipSpace(text, at)
	if at == len(text) {
		at = lines.startOf(len(strings.TrimRight(text, " \t\r\n")))
	}
	f.reportSyntax(failure, text, at, lines.endOf(at))
	start := lines.startOf(at)
	if inValue && lines.startOf(context) == start {
		start = context
	}
	return syntax.Span{Start: start, End: lines.blockEnd(at)}
}

func (f *File) reportSyntax(failure *yaml.LoadError, text string, at, end int) {
	span := syntax.Span{Start: at, End: end}
	indent := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
	switch {
	case strings.Contains(failure.Message, "max depth"):
		f.report(diag.Limit, span, "values are nested more than %d deep", limit.Nesting)
	case strings.Contains(failure.ContextMsg, "flow") && strings.Contains(text[max(at-1, 0):end], "${"):
		f.report(diag.Syntax, span, "invalid YAML: %s; within [ ] or { }, an interpolation needs quotes", failure.Message)
	case strings.Contains(indent, "\t") && strings.TrimSpace(indent) == "":
		f.report(diag.Syntax, span, "invalid YAML: a tab cannot indent a line")
	default:
		f.report(diag.Syntax, span, "invalid YAML: %s", strings.TrimSpace(failure.Message+" "+failure.ContextMsg))
	}
}

// earlierFailure looks for an unclosed bracket above an error. The library scans ahead
// of what it has parsed, so it can trip over a sound line before it misses the bracket.
func earlierFailure(failure *yaml.LoadError, lines *lines) *yaml.LoadError {
	if failure.Stage != yaml.ScannerStage {
		return failure
	}
	above := lines.text[lines.starts[0]:lines.offset(failure.Mark.Line, 1)]
	earlier, ok := errors.AsType[*yaml.LoadError](yaml.Unmarshal([]byte(above), new(yaml.Node)))
	if ok && strings.Contains(earlier.ContextMsg, "flow") &&
		lines.blockEnd(lines.offset(earlier.ContextMark.Line, 1)) < lines.offset(failure.Mark.Line, 1) {
		return earlier
	}
	return failure
}
