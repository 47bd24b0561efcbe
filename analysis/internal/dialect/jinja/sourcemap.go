package jinja

import (
	"cmp"
	"slices"
	"sort"

	"tfls/analysis/syntax"
)

// segment ties a part of the rendered text to the template.
type segment struct {
	rendered, source syntax.Span
	copied           bool // byte for byte; else the whole of it comes from a tag
}

// sourceMap holds segments that are not empty and follow one another without a gap.
type sourceMap []segment

// toSource returns the least span of the template that holds all that gave a span of the rendered text.
func (m sourceMap) toSource(span syntax.Span) syntax.Span {
	if len(m) == 0 {
		return syntax.Span{}
	}
	if span.Start >= span.End {
		return m.point(span.Start)
	}
	at := min(sort.Search(len(m), func(i int) bool { return m[i].rendered.End > span.Start }), len(m)-1)
	hull := m[at].sourceOf(span)
	for at++; at < len(m) && m[at].rendered.Start < span.End; at++ {
		part := m[at].sourceOf(span)
		hull = syntax.Span{Start: min(hull.Start, part.Start), End: max(hull.End, part.End)}
	}
	return hull
}

// point keeps an empty span with the text before it, as it marks what that text lacks.
func (m sourceMap) point(offset int) syntax.Span {
	at := min(sort.Search(len(m), func(i int) bool { return m[i].rendered.End >= offset }), len(m)-1)
	end := m[at].sourceOf(syntax.Span{Start: offset, End: offset}).End
	if offset == 0 {
		end = m[at].source.Start
	}
	return syntax.Span{Start: end, End: end}
}

func (s segment) sourceOf(span syntax.Span) syntax.Span {
	if !s.copied {
		return s.source
	}
	clamp := func(offset int) int { return min(max(offset, s.rendered.Start), s.rendered.End) }
	return syntax.Span{Start: clamp(span.Start), End: clamp(span.End)}.Shift(s.source.Start - s.rendered.Start)
}

// spanSet holds spans in order, none within another.
type spanSet []syntax.Span

func newSpanSet(spans []syntax.Span) spanSet {
	slices.SortFunc(spans, func(a, b syntax.Span) int { return cmp.Compare(a.Start, b.Start) })
	set := spans[:0]
	for _, span := range spans {
		if last := len(set) - 1; last >= 0 && (span.Start < set[last].End || span.Start == set[last].Start) {
			set[last].End = max(set[last].End, span.End)
		} else {
			set = append(set, span)
		}
	}
	return set
}

// overlapping returns the members that share a byte with span, or are empty and strictly inside it.
func (s spanSet) overlapping(span syntax.Span) spanSet {
	rest := s[sort.Search(len(s), func(i int) bool { return s[i].End > span.Start }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start >= span.End })]
}

func (s spanSet) overlaps(span syntax.Span) bool { return len(s.overlapping(span)) > 0 }

// touches is overlaps, counting the ends of span too.
func (s spanSet) touches(span syntax.Span) bool { return s.overlaps(widen(span)) }

func widen(span syntax.Span) syntax.Span {
	return syntax.Span{Start: span.Start - 1, End: span.End + 1}
}

func textAt(text string, span syntax.Span) string { return text[span.Start:span.End] }
