package position

import (
	"math/rand/v2"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func at(line, character uint32) protocol.Position {
	return protocol.Position{Line: line, Character: character}
}

func TestBothDirections(t *testing.T) {
	for _, c := range []struct {
		name   string
		mapper *Mapper
		offset int
		want   protocol.Position
	}{
		{"emoji in UTF-16", InEditor("é😀x", UTF16), 6, at(0, 3)},
		{"emoji in UTF-8", InEditor("é😀x", UTF8), 6, at(0, 6)},
		{"CRLF", InEditor("a\r\nb", UTF16), 4, at(1, 1)},
		{"lone CR", InEditor("a\rb", UTF16), 2, at(1, 0)},
		{"after the last newline", InEditor("a\n", UTF16), 2, at(1, 0)},
		{"BOM on disk", OnDisk("\ufeffab", UTF16), 4, at(0, 1)},
		{"BOM on disk in UTF-8", OnDisk("\ufeffab", UTF8), 3, at(0, 0)},
		{"BOM sent by the editor", InEditor("\ufeffab", UTF16), 4, at(0, 2)},
		{"Latin-1", OnDisk("\xe9\xe9x", UTF16), 2, at(0, 2)},
		{"empty", InEditor("", UTF16), 0, at(0, 0)},
	} {
		if position, offset := c.mapper.Position(c.offset), c.mapper.Offset(c.want); position != c.want || offset != c.offset {
			t.Errorf("%s: got %v and %d, want %v and %d", c.name, position, offset, c.want, c.offset)
		}
	}
}

func TestOutOfRangeMovesIntoRange(t *testing.T) {
	m := OnDisk("\ufeffa😀\r\nb", UTF16)
	for position, want := range map[protocol.Position]int{at(0, 2): 4, at(0, 99): 8, at(1, 1<<32-1): 11, at(1<<32-1, 0): 11} {
		if got := m.Offset(position); got != want {
			t.Errorf("%v: got %d, want %d", position, got, want)
		}
	}
	for offset, want := range map[int]protocol.Position{-1: at(0, 0), 1: at(0, 0), 6: at(0, 1), 9: at(0, 3), 99: at(1, 1)} {
		if got := m.Position(offset); got != want {
			t.Errorf("%d: got %v, want %v", offset, got, want)
		}
	}
}

func TestOrderOfConversionsDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := strings.Repeat("aé😀 b\xffc😀", 9) + "\r\n\n" + strings.Repeat("é\r", 3)
	shared := InEditor(text, UTF16)
	for range 2000 {
		offset := random.IntN(len(text) + 1)
		if got, want := shared.Position(offset), InEditor(text, UTF16).Position(offset); got != want {
			t.Fatalf("%d: got %v, want %v", offset, got, want)
		}
	}
}

func TestLongLinesConvertInAnyOrder(t *testing.T) {
	line := strings.Repeat("a😀é", 3*markSpacing)
	text := line + "\n" + line
	m := InEditor(text, UTF16)
	for offset := len(text); offset >= 0; offset-- {
		start := offset
		for start < len(text) && text[start]&0xC0 == 0x80 {
			start--
		}
		if back := m.Offset(m.Position(offset)); back != start {
			t.Fatalf("offset %d comes back as %d, want %d", offset, back, start)
		}
	}
}
