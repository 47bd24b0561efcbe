// Package edit makes edits in a text.
package edit

import (
	"cmp"
	"slices"
	"strings"

	"tfls/analysis/syntax"
)

// Apply returns a text, which starts at an offset of its file, with edits made.
// They do not overlap; insertions at one place keep their order.
func Apply(text string, base int, edits []syntax.Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return cmp.Or(a.Span.Start-b.Span.Start, a.Span.End-b.Span.End) })
	var edited strings.Builder
	end := 0
	for _, edit := range edits {
		edited.WriteString(text[end : edit.Span.Start-base])
		edited.WriteString(edit.Text)
		end = edit.Span.End - base
	}
	return edited.String() + text[end:]
}
