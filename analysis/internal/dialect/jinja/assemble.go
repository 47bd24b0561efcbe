package jinja

import (
	"fmt"
	"hash/crc32"
	"strings"

	"tfls/analysis/internal/dialect/jinja/render"
	"tfls/analysis/syntax"
)

// assembly turns the pieces of a rendering into text that Terraform's parser can read.
type assembly struct {
	file    *File
	pieces  []render.Piece // from the current one on
	text    strings.Builder
	scanner contextScanner
	sources sourceMap

	// Places in the rendered text.
	holes    []syntax.Span // names that stand for unknown text
	codeHole []syntax.Span // those of them outside strings
	gaps     []syntax.Span // empty: where any amount of text may be missing
	doubtful []syntax.Span // text that may not be printed
}

func assemble(file *File, pieces []render.Piece) *assembly {
	a := &assembly{file: file}
	for a.pieces = pieces; len(a.pieces) > 0; a.pieces = a.pieces[1:] {
		switch piece := a.pieces[0]; piece.Origin {
		case render.Copied:
			a.write(piece.Text)
		case render.Printed:
			if a.reviewPrint(piece) {
				a.write(piece.Text)
			} else {
				a.hole()
			}
		case render.Hole:
			a.hole()
		case render.Edge:
			a.gap()
		}
	}
	return a
}

func (a *assembly) write(text string) syntax.Span {
	piece := a.pieces[0]
	span := syntax.Span{End: len(text)}.Shift(a.text.Len())
	if text == "" {
		return span
	}
	a.text.WriteString(text)
	a.sources = append(a.sources, segment{span, piece.Source, piece.Origin == render.Copied})
	if piece.Doubt != 0 {
		a.doubtful = append(a.doubtful, span)
		a.file.doubtful = append(a.file.doubtful, piece.Source)
	}
	return span
}

func (a *assembly) gap() {
	a.gaps = append(a.gaps, syntax.Span{}.Shift(a.text.Len()))
}

// hole writes a name in place of unknown text. A name is at home in a string, an expression
// and a label alike; on a line of its own, nothing is.
func (a *assembly) hole() {
	tag := a.pieces[0].Source
	context := a.scanner.atEnd(a.text.String()).context
	if context >= inLineComment {
		return
	}
	a.file.unknown = append(a.file.unknown, tag)
	if context == inCode {
		before, after := a.before(), a.after()
		alone := (before == 0 || before == '\n') && (after == "" || strings.IndexByte("\r\n#", after[0]) >= 0)
		if source := textAt(a.file.template.Text, tag); alone || !strings.HasPrefix(source, "{{") || strings.HasPrefix(source, "{{-") {
			a.gap()
		}
		if alone {
			return
		}
	}
	// The name is unique in the module, so that two unknown labels are no duplicates.
	span := a.write(fmt.Sprintf("%s%x_%d", unknownName, crc32.ChecksumIEEE([]byte(a.file.path)), len(a.holes)))
	a.holes = append(a.holes, span)
	if context == inCode {
		a.codeHole = append(a.codeHole, span)
	}
}

const unknownName = "_unknown_"

// before returns the last byte written that is no space or tab, or 0.
func (a *assembly) before() byte {
	text := strings.TrimRight(a.text.String(), " \t")
	if text == "" {
		return 0
	}
	return text[len(text)-1]
}

// after returns the start of what follows the current piece, without leading spaces.
func (a *assembly) after() string {
	const lookahead = 8
	for _, piece := range a.pieces[1:min(len(a.pieces), lookahead)] {
		if piece.Origin == render.Hole {
			return unknownName
		}
		if text := strings.TrimLeft(piece.Text, " \t"); text != "" {
			return text
		}
	}
	return ""
}
