package render

import (
	"strings"

	"tfls/analysis/syntax"
)

const whiteSpace = " \t\r\n"

// realign cuts the pieces up so that they make up text, which differs from theirs only in white space.
// Added white space is put down to the filter. It is false if anything else differs.
func realign(pieces []Piece, text string, filter syntax.Span) ([]Piece, bool) {
	var aligned []Piece
	for _, piece := range pieces {
		for at := 0; at < len(piece.Text); {
			rest := piece.Text[at:]
			same := commonPrefix(rest, text)
			switch {
			case same > 0:
				aligned = append(aligned, piece.part(at, at+same))
				at, text = at+same, text[same:]
			case text != "" && strings.IndexByte(whiteSpace, text[0]) >= 0:
				added := max(len(text)-len(strings.TrimLeft(text, " \t")), 1)
				aligned = append(aligned, Piece{Origin: Printed, Text: text[:added], Source: filter, Value: text[:added]})
				text = text[added:]
			case strings.IndexByte(whiteSpace, rest[0]) >= 0:
				at++
			default:
				return nil, false
			}
		}
	}
	if text != "" {
		aligned = append(aligned, Piece{Origin: Printed, Text: text, Source: filter, Value: text})
	}
	return aligned, true
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func (p Piece) part(start, end int) Piece {
	if p.Origin == Copied {
		p.Source = syntax.Span{Start: start, End: end}.Shift(p.Source.Start)
	}
	p.Text = p.Text[start:end]
	return p
}
