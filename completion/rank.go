package completion

import (
	"cmp"
	"slices"
	"strings"

	"tfls/analysis"
)

// entry is an offer with what orders it, from the weightiest down.
type entry struct {
	offer *analysis.Offer
	match match
	fit   Fit
	score float64
}

// rank returns the offers that match what has been typed, best first.
func (s *site) rank() []entry {
	var entries []entry
	for i := range s.Offers {
		offer := &s.Offers[i]
		if match := matchOf(offer.Name, s.typed); match != unmatched {
			fit := fitOf(offer.Type, s.Expected)
			// Until a letter asks for them, the many functions and paths that give a string would bury the module's resources.
			if s.typed == "" && s.Place == analysis.AtValue && s.Expected != nil && (offer.Kind == analysis.OfferFunction || offer.Meta) {
				fit = max(fit, MayFit)
			}
			if offer.Preference > 0 && (fit != Misfit || offer.Bracketed) {
				fit = Fits
			}
			entries = append(entries, entry{offer: offer, match: match, fit: fit, score: s.standing(offer)})
		}
	}
	if s.Place == analysis.AtValue || s.Place == analysis.AtMember {
		s.addEvidence(entries)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if order := cmp.Or(cmp.Compare(a.match, b.match), cmp.Compare(a.fit, b.fit), cmp.Compare(b.score, a.score)); order != 0 {
			return order
		}
		return strings.Compare(a.offer.Name, b.offer.Name)
	})
	return entries
}

// standing scores an offer by what it is.
func (s *site) standing(offer *analysis.Offer) (score float64) {
	for _, rule := range [...]struct {
		holds  bool
		weight float64
	}{
		{offer.Name == s.typed, 40},
		{offer.Preference > 0, 20 + 10*offer.Preference},
		{offer.Required, 20},
		{offer.Deprecated, -20},
		{offer.Remote, -15},
		{offer.Kind == analysis.OfferFunction, -10},
		{offer.Kind == analysis.OfferKey, 10},
		{offer.Kind == analysis.OfferElementAttribute, -5},
		{offer.Meta, -5},
		{offer.Guess, -2},
		{offer.Near, 4},
		{s.typed != "" && strings.HasPrefix(offer.Name, s.typed), 4},
		{offer.Kind == analysis.OfferConstant && offer.Type != nil && s.Expected != nil && fitOf(offer.Type, s.Expected) == Fits, 4},
	} {
		if rule.holds {
			score += rule.weight
		}
	}
	// Of the many types that share a start, the short ones are the main ones.
	if s.Place == analysis.AtLabel {
		score -= float64(strings.Count(offer.Name, "_")) / 2
	}
	return score
}
