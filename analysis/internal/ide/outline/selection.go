package outline

import (
	"cmp"
	"slices"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/syntax"
)

// Selections returns the spans that a selection at an offset grows through, up to the whole file. Each covers the last.
func Selections(file *syntax.File, offset int) []syntax.Span {
	spans := []syntax.Span{{End: len(file.Text)}}
	for _, node := range syntax.PathTo(file.Root(), offset) {
		spans = append(spans, node.Range())
		for _, name := range Names(node) {
			spans = append(spans, name.Span, withQuotes(file.Text, name.Span))
		}
		switch node := node.(type) {
		case *syntax.Object:
			for _, item := range node.Items {
				spans = append(spans, syntax.Span{Start: item.Key.Range().Start, End: item.Value.Range().End})
			}
		case *syntax.Literal, *syntax.Template:
			span := node.Range()
			if inner := (syntax.Span{Start: span.Start + 1, End: span.End - 1}); inner.Start < inner.End && withQuotes(file.Text, inner) == span {
				spans = append(spans, inner)
			}
		}
	}
	if file.Dialect == syntax.JSON {
		root := parseJSON(file)
		spans = appendJSON(spans, &root, offset)
	}
	comments, _ := Unparsed(file)
	return chain(append(spans, comments...), offset)
}

func withQuotes(text string, span syntax.Span) syntax.Span {
	if span.Start > 0 && span.End < len(text) && text[span.Start-1] == '"' && text[span.End] == '"' {
		return syntax.Span{Start: span.Start - 1, End: span.End + 1}
	}
	return span
}

// appendJSON adds the levels of types and labels, which the tree leaves out.
func appendJSON(spans []syntax.Span, value *jsontree.Value, offset int) []syntax.Span {
	if !value.Touches(offset) {
		return spans
	}
	for i := range value.Items {
		if value.Kind == jsontree.Object && i%2 == 1 {
			spans = append(spans, syntax.Span{Start: value.Items[i-1].Start, End: value.Items[i].End})
		}
		spans = appendJSON(spans, &value.Items[i], offset)
	}
	return append(spans, value.Span)
}

// chain orders the spans that touch an offset by size, and keeps each that covers the one before.
func chain(spans []syntax.Span, offset int) (kept []syntax.Span) {
	slices.SortStableFunc(spans, func(a, b syntax.Span) int { return cmp.Compare(a.End-a.Start, b.End-b.Start) })
	for _, span := range spans {
		if n := len(kept); span.Touches(offset) && span.Start < span.End && (n == 0 || span.Covers(kept[n-1]) && span != kept[n-1]) {
			kept = append(kept, span)
		}
	}
	return kept
}
