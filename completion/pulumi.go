package completion

import (
	"cmp"
	"slices"
	"strings"

	"tfls/analysis"
)

// inPulumi filters and orders the candidates in a Pulumi program. Equals keep the order in which they were found.
func inPulumi(found *analysis.PulumiCompletion, text string, offset int) *List {
	replace := found.Replace
	if !replace.Touches(offset) || replace.End > len(text) || strings.Contains(text[replace.Start:replace.End], "\n") {
		return &List{}
	}
	type ranked struct {
		Candidate
		match match
	}
	var entries []ranked
	typed := text[replace.Start:offset]
	for _, c := range found.Candidates {
		if match := matchOf(c.Label, typed); match != unmatched {
			entries = append(entries, ranked{pulumiCandidate(c, found), match})
		}
	}
	standing := func(c Candidate) int {
		switch {
		case c.Label == typed:
			return 0
		case c.Deprecated:
			return 5
		case c.Kind == analysis.OfferProvider:
			return 4
		case c.Required:
			return 1
		case c.Kind == analysis.OfferFunction:
			return 3
		}
		return 2
	}
	slices.SortStableFunc(entries, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.match, b.match), cmp.Compare(a.Fit, b.Fit), cmp.Compare(standing(a.Candidate), standing(b.Candidate)))
	})
	// Typing a token's package, or a dot, brings candidates that this list lacks.
	list := &List{
		Incomplete: len(entries) > maxCandidates ||
			slices.ContainsFunc(entries, func(e ranked) bool { return e.Kind == analysis.OfferProvider }),
	}
	for _, entry := range entries[:min(len(entries), maxCandidates)] {
		list.Candidates = append(list.Candidates, entry.Candidate)
	}
	return list
}

func pulumiCandidate(c analysis.PulumiCandidate, in *analysis.PulumiCompletion) Candidate {
	candidate := Candidate{
		Label: c.Label, Kind: analysis.PulumiOfferKind(c), Detail: c.Type, Doc: c.Doc, Fit: Fit(c.Fit),
		Replace: in.Replace, Filter: c.Label, Insert: c.Insert, Required: c.Required, Deprecated: c.Deprecated,
	}
	if c.Required {
		candidate.Detail = strings.TrimPrefix(c.Type+", required", ", ")
	}
	return candidate
}
