package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// Realign returns the edits, in order of place, with the changes of spacing that keep formatted code so.
// It leaves the spacing of a top-level block, or a file of arguments, that was not formatted before.
func Realign(edits []syntax.Edit, fileAt func(path string) *syntax.File) []syntax.Edit {
	byPlace := func(a, b syntax.Edit) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, byPlace)
	var added []syntax.Edit
	for start, end := 0, 0; start < len(edits); start = end {
		for end < len(edits) && edits[end].Path == edits[start].Path {
			end++
		}
		if file := fileAt(edits[start].Path); file != nil && file.Dialect == syntax.Native && file.Template == nil && file.Body != nil {
			added = append(added, realignFile(file, edits[start:end])...)
		}
	}
	edits = append(edits, added...)
	slices.SortStableFunc(edits, byPlace)
	return edits
}

func realignFile(file *syntax.File, edits []syntax.Edit) (added []syntax.Edit) {
	if len(file.Body.Attributes) > 0 && !file.Body.Partial {
		start := len(file.Text) - len(strings.TrimPrefix(file.Text, lexical.BOM))
		return respace(file, syntax.Span{Start: start, End: len(file.Text)}, edits)
	}
	for _, block := range file.Body.Blocks {
		if !block.Body.Partial {
			added = append(added, respace(file, block.Span, edits)...)
		}
	}
	return added
}

// respace returns the changes of spacing that the edits call for in one unit of layout, outside their own text.
func respace(file *syntax.File, unit syntax.Span, edits []syntax.Edit) (added []syntax.Edit) {
	// kept is a stretch of the edited text that comes from the file.
	type kept struct {
		syntax.Span
		shift int
	}
	var (
		stretches []kept
		edited    strings.Builder
	)
	at := unit.Start
	keep := func(end int) {
		stretches = append(stretches, kept{syntax.Span{End: end - at}.Shift(edited.Len()), at - edited.Len()})
		edited.WriteString(file.Text[at:end])
	}
	for _, edit := range edits {
		switch {
		case edit.Span.End <= unit.Start || edit.Span.Start >= unit.End:
		case edit.Span.Start < at || edit.Span.End > unit.End:
			return nil
		default:
			keep(edit.Span.Start)
			edited.WriteString(edit.Text)
			at = edit.Span.End
		}
	}
	if before := file.Text[unit.Start:unit.End]; len(stretches) == 0 || string(hclwrite.Format([]byte(before))) != before {
		return nil
	}
	keep(unit.End)
	changes, ok := spacing(edited.String(), string(hclwrite.Format([]byte(edited.String()))))
	if !ok {
		return nil
	}
	for _, change := range changes {
		for len(stretches) > 1 && stretches[0].End <= change.Span.Start {
			stretches = stretches[1:]
		}
		if stretch := stretches[0]; stretch.Start < change.Span.Start && change.Span.End < stretch.End {
			change.Path, change.Span = file.Path, change.Span.Shift(stretch.shift)
			added = append(added, change)
		}
	}
	return added
}
