package diag

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/syntax"
)

// SuggestByWords is Suggest for a name that is no slip, but has one word more or less at
// either end than a candidate, as dns has with dns_name. It is silent if many are that close.
func (d *Diagnostic) SuggestByWords(written syntax.Ident, candidates []string) {
	const most = 3
	var near, quoted []string
	for _, candidate := range candidates {
		if hasOneMoreWord(candidate, written.Name) || hasOneMoreWord(written.Name, candidate) {
			near = append(near, candidate)
		}
	}
	if len(near) == 0 || len(near) > most {
		return
	}
	for _, candidate := range slices.Compact(slices.Sorted(slices.Values(near))) {
		quoted = append(quoted, strconv.Quote(candidate))
		d.offerName(written, candidate)
	}
	d.Summary += "; did you mean " + strings.Join(quoted, " or ") + "?"
}

func hasOneMoreWord(long, short string) bool {
	first, last := strings.IndexByte(long, '_'), strings.LastIndexByte(long, '_')
	return first > 0 && (long[first+1:] == short || long[:last] == short)
}
