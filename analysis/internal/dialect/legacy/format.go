package legacy

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/hcl/printer"
	"github.com/hashicorp/hcl/hcl/scanner"
	"github.com/hashicorp/hcl/hcl/token"

	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Format returns the edits that lay a file out as Terraform 0.11's fmt does. That printer
// can lose or move a comment, so there are none unless only spacing and commas change.
func Format(path, text string) (edits []syntax.Edit) {
	// Our parser goes first, as it refuses what would overflow the printer's stack.
	if len(text) > limit.LegacyFormatSize || len(Parse(path, text, nil).Diagnostics) > 0 {
		return nil
	}
	body := strings.TrimPrefix(text, lexical.BOM)
	printed, err := printer.Format([]byte(body))
	if err != nil {
		return nil
	}
	formatted := strings.ReplaceAll(string(printed), "\n", hcl1.Newline(text))
	before, oldGaps := split(body)
	after, newGaps := split(formatted)
	if !slices.Equal(before, after) {
		return nil
	}
	for i, gap := range oldGaps {
		if spacing := formatted[newGaps[i].Start:newGaps[i].End]; spacing != body[gap.Start:gap.End] {
			edits = append(edits, syntax.Edit{Location: syntax.Location{Path: path, Span: gap.Shift(len(text) - len(body))}, Text: spacing})
		}
	}
	return edits
}

// split returns a text's tokens and comments, other than commas, and the gaps around them.
func split(text string) (words []string, gaps []syntax.Span) {
	s, end := scanner.New([]byte(text)), 0
	s.Error = func(token.Pos, string) {}
	for next := s.Scan(); next.Type != token.EOF; next = s.Scan() {
		if word := strings.TrimRight(next.Text, " \t\r\n"); next.Type != token.COMMA {
			words, gaps = append(words, word), append(gaps, syntax.Span{Start: end, End: next.Pos.Offset})
			end = next.Pos.Offset + len(word)
		}
	}
	return words, append(gaps, syntax.Span{Start: end, End: len(text)})
}
