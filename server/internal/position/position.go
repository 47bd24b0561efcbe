// Package position is the one place where byte offsets and LSP positions are converted.
package position

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"tfls/analysis/syntax"
)

// Encoding is the unit in which a client counts the characters of a line.
type Encoding uint8

// The encodings. UTF16 is the protocol's default.
const (
	UTF16 Encoding = iota
	UTF8
)

const byteOrderMark = "\ufeff"

// Mapper converts positions in one text. Whatever is out of range moves to the
// nearest place in range. It is safe for concurrent use.
type Mapper struct {
	text     string
	encoding Encoding
	starts   func() []int // the offset of each line
	// marks let a conversion far into a long line start nearby. Without them,
	// converting every token of a one-line JSON file takes quadratic time.
	marks func() []mark
}

// mark is the start of a character, and its column. There is one about every markSpacing bytes of each line.
type mark struct{ offset, column int }

const markSpacing = 256

func (m *Mapper) placeMarks() (marks []mark) {
	for line := range m.starts() {
		span := m.Line(uint32(line))
		for at := (mark{offset: span.Start}); span.End-at.offset > markSpacing; {
			at = m.advance(at, at.offset+markSpacing)
			marks = append(marks, at)
		}
	}
	return marks
}

// advance moves along a line to an offset, or to the start of the character that holds it.
func (m *Mapper) advance(at mark, offset int) mark {
	for at.offset < offset {
		if m.text[at.offset] < utf8.RuneSelf {
			at = mark{at.offset + 1, at.column + 1}
			continue
		}
		size, units := m.measure(at.offset)
		if at.offset+size > offset {
			break
		}
		at = mark{at.offset + size, at.column + units}
	}
	return at
}

// InEditor maps a text exactly as the client sent it.
func InEditor(text string, encoding Encoding) *Mapper { return newMapper(text, 0, encoding) }

// OnDisk maps the content of a file, whose byte order mark editors do not count.
func OnDisk(text string, encoding Encoding) *Mapper {
	return newMapper(text, len(text)-len(strings.TrimPrefix(text, byteOrderMark)), encoding)
}

func newMapper(text string, start int, encoding Encoding) *Mapper {
	m := &Mapper{text: text, encoding: encoding, starts: sync.OnceValue(func() []int { return lineStarts(text, start) })}
	m.marks = sync.OnceValue(m.placeMarks)
	return m
}

// lineStarts follows the protocol, in which a lone \r ends a line too.
func lineStarts(text string, start int) []int {
	starts := append(make([]int, 0, strings.Count(text, "\n")+1), start)
	if !strings.Contains(text, "\r") { // several times faster, and this runs on each keystroke
		for line := range strings.Lines(text[start:]) {
			start += len(line)
			if strings.HasSuffix(line, "\n") {
				starts = append(starts, start)
			}
		}
		return starts
	}
	for i := start; i < len(text); i++ {
		if c := text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// Text returns the text that is mapped.
func (m *Mapper) Text() string { return m.text }

// Line returns the span of a line, without its line end.
func (m *Mapper) Line(line uint32) syntax.Span {
	starts := m.starts()
	if int64(line) >= int64(len(starts)) {
		return syntax.Span{Start: len(m.text), End: len(m.text)}
	}
	start := starts[line]
	if int(line) == len(starts)-1 {
		return syntax.Span{Start: start, End: len(m.text)}
	}
	end := starts[line+1] - 1
	if end > start && m.text[end-1] == '\r' {
		end--
	}
	return syntax.Span{Start: start, End: end}
}

// Offset converts a position. One inside a character moves to its start.
func (m *Mapper) Offset(position protocol.Position) int {
	line := m.Line(position.Line)
	at, left := line.Start, int64(position.Character)
	for at < line.End {
		size, units := m.measure(at)
		left -= int64(units)
		if left < 0 {
			break
		}
		at += size
	}
	return at
}

// Position converts an offset. One inside a character or a line end moves to its start.
func (m *Mapper) Position(offset int) protocol.Position {
	line, isStart := slices.BinarySearch(m.starts(), offset)
	if !isStart {
		line = max(line-1, 0)
	}
	span := m.Line(uint32(line))
	offset = min(offset, span.End)

	from := mark{offset: span.Start}
	if offset-span.Start > markSpacing {
		marks := m.marks()
		after, _ := slices.BinarySearchFunc(marks, offset, func(at mark, offset int) int { return at.offset - offset })
		from = marks[after-1]
	}
	return protocol.Position{Line: uint32(line), Character: uint32(m.advance(from, offset).column)}
}

// measure returns the length of the character at an offset, in bytes and in the client's units.
func (m *Mapper) measure(at int) (size, units int) {
	r, size := utf8.DecodeRuneInString(m.text[at:])
	if m.encoding == UTF8 {
		return size, size
	}
	return size, utf16.RuneLen(r)
}

// Range converts a span.
func (m *Mapper) Range(span syntax.Span) protocol.Range {
	start := m.Position(span.Start)
	if m.isShortPlain(span) {
		return protocol.Range{Start: start, End: protocol.Position{Line: start.Line, Character: start.Character + uint32(span.End-span.Start)}}
	}
	return protocol.Range{Start: start, End: m.Position(max(span.Start, span.End))}
}

// isShortPlain reports whether a span is a little printable ASCII, as most are. Its length is then the same in any unit.
func (m *Mapper) isShortPlain(span syntax.Span) bool {
	if span.Start < 0 || span.End < span.Start || span.End > min(len(m.text), span.Start+markSpacing) {
		return false
	}
	for i := span.Start; i < span.End; i++ {
		if m.text[i] < ' ' || m.text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Span converts a range, whichever end comes first.
func (m *Mapper) Span(r protocol.Range) syntax.Span {
	start, end := m.Offset(r.Start), m.Offset(r.End)
	return syntax.Span{Start: min(start, end), End: max(start, end)}
}
