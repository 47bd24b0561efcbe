package diag

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"tfls/analysis/syntax"
)

// Nearest returns the candidate that name is most likely a slip for, or "".
// Ties go to the alphabetically first, so the answer does not depend on their order.
func Nearest(name string, candidates []string) string {
	limit := 1
	switch length := utf8.RuneCountInString(name); {
	case length < 2:
		limit = 0
	case length > 12:
		limit = 3
	case length > 5:
		limit = 2
	}
	best, typed := "", []rune(strings.ToLower(name))
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - len(typed); gap > limit || -gap > limit || candidate == name {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(candidate)))
		if d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

// distance is the edit distance in which swapping two neighbours, the commonest
// typing slip, counts as one edit. Levenshtein libraries count it as two.
func distance(a, b []rune) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := range a {
		current[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			current[j+1] = min(previous[j]+cost, previous[j+1]+1, current[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], older[j-1]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}

// Suggest adds "did you mean" and its fix if a candidate is near the written name, and returns that candidate.
func (d *Diagnostic) Suggest(written syntax.Ident, candidates []string) string {
	near := Nearest(written.Name, candidates)
	if near == "" {
		return ""
	}
	d.Summary += fmt.Sprintf("; did you mean %q?", near)
	// A span of another length holds quotes or escapes, which replacing it would lose.
	if written.End-written.Start == len(written.Name) {
		edit := syntax.Edit{Location: syntax.Location{Path: d.Path, Span: written.Span}, Text: near}
		d.Fixes = append(d.Fixes, Fix{Title: fmt.Sprintf("Change to %q", near), Edits: []syntax.Edit{edit}})
	}
	return near
}
