package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// ApplyEdits returns a text with edits made. It fails if two overlap or one lies outside the text.
// Insertions at one place keep their order.
func ApplyEdits(text string, edits []Edit) (string, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	var result strings.Builder
	at := 0
	for _, edit := range edits {
		if edit.Span.Start < at || edit.Span.End < edit.Span.Start || edit.Span.End > len(text) {
			return "", fmt.Errorf("the edit of %s at byte %d overlaps another or lies outside the file", edit.Path, edit.Span.Start)
		}
		result.WriteString(text[at:edit.Span.Start])
		result.WriteString(edit.Text)
		at = edit.Span.End
	}
	result.WriteString(text[at:])
	return result.String(), nil
}
