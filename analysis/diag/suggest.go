package diag

import (
	"fmt"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

const longestSuggested = limit.SuggestionLength

// Nearest returns the candidate that name is most likely a slip for, or "".
// Ties go to the alphabetically first, so the answer does not depend on their order.
func Nearest(name string, candidates []string) string {
	limit := 1
	switch length := utf8.RuneCountInString(name); {
	case length > longestSuggested:
		return ""
	case length < 2:
		limit = 0
	case length > 12:
		limit = 3
	case length > 5:
		limit = 2
	}
	var buffer [64]rune
	best, typed := "", appendLower(nil, name)
	letters := lettersOf(typed)
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - len(typed); gap > limit || -gap > limit || candidate == name {
			continue
		}
		lower := appendLower(buffer[:0], candidate)
		// Each letter that only one of them has takes an edit.
		if other := lettersOf(lower); max(bits.OnesCount64(letters&^other), bits.OnesCount64(other&^letters)) > limit {
			continue
		}
		d := distance(typed, lower, limit)
		if d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

func appendLower(runes []rune, text string) []rune {
	for _, r := range text {
		runes = append(runes, unicode.ToLower(r))
	}
	return runes
}

func lettersOf(runes []rune) (set uint64) {
	for _, r := range runes {
		set |= 1 << (r % 64)
	}
	return set
}

// distance is the edit distance, or limit+1 if that is less. Swapping two neighbours, the
// commonest typing slip, counts as one edit; Levenshtein libraries count it as two.
func distance(a, b []rune, limit int) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if gap := max(len(a)-len(b), len(b)-len(a)); len(a) == 0 || len(b) == 0 || gap > limit || limit == 0 {
		return min(max(len(a), len(b)), limit+1)
	}
	rest := min(distance(a[1:], b[1:], limit-1), distance(a[1:], b, limit-1), distance(a, b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, distance(a[2:], b[2:], limit-1))
	}
	return rest + 1
}

// Suggest adds "did you mean" and its fix if a candidate is near the written name, and returns that candidate.
func (d *Diagnostic) Suggest(written syntax.Ident, candidates []string) string {
	near := Nearest(written.Name, candidates)
	if near == "" {
		return ""
	}
	d.Wanted = near
	d.Summary += fmt.Sprintf("; did you mean %q?", near)
	d.offerName(written, near)
	return near
}

func (d *Diagnostic) offerName(written syntax.Ident, name string) {
	// A span of another length holds quotes or escapes, which replacing it would lose.
	if written.End-written.Start == len(written.Name) {
		edit := syntax.Edit{Location: syntax.Location{Path: d.Path, Span: written.Span}, Text: name}
		d.Fixes = append(d.Fixes, Fix{Title: fmt.Sprintf("Change to %q", name), Edits: []syntax.Edit{edit}})
	}
}
