package project

import (
	"slices"
	"strings"

	"tfls/schema"
)

// boundsProvider reports, without parsing, whether a text may set an upper bound on a provider's version.
// It may see one where there is none, which costs no more than a folder parsed early.
func boundsProvider(text string) bool {
	_, required, _ := strings.Cut(text, "required_providers")
	if hasUpperBound(required) {
		return true
	}
	for rest, found := text, true; found; {
		_, rest, found = strings.Cut(rest, `provider "`)
		block, _, _ := strings.Cut(rest, "\n}")
		rest = rest[len(block):]
		if strings.Contains(block, "version") && hasUpperBound(block) {
			return true
		}
	}
	return false
}

func hasUpperBound(text string) bool {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "required_version") &&
			slices.ContainsFunc(strings.Split(line, `"`), func(piece string) bool { return schema.RangeOf(piece).HasUpperBound() }) {
			return true
		}
	}
	return false
}

// BoundsProvider reports whether a folder's module may set an upper bound on a provider's version.
func (i *Index) BoundsProvider(dir string) bool { return i.bounded[dir] }
