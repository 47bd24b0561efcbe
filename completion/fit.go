package completion

import "tfls/analysis/types"

// Fit is how well a candidate's type suits its place, best first.
type Fit uint8

// The degrees of fit. Where nothing is expected, everything fits.
const (
	Fits   Fit = iota
	MayFit     // it is unknown, it converts, or a part of it may fit
	Misfit
)

func fitOf(value, want *types.Type) Fit {
	if want == nil || want.Kind() == types.Unknown {
		return Fits
	}
	if value == nil {
		return MayFit
	}
	best := Misfit
	for _, have := range value.Choices() {
		for _, choice := range want.Choices() {
			best = min(best, fitOfChoice(have, choice))
		}
	}
	return best
}

func fitOfChoice(value, want *types.Type) Fit {
	have, need := value.Kind(), want.Kind()
	if have == types.Unknown || have == types.Null {
		return MayFit
	}
	if have.IsPrimitive() {
		if _, fault := types.Convert(value, want); fault != nil {
			return Misfit
		} else if have != need {
			return MayFit
		}
		return Fits
	}
	// A resource is hardly ever passed whole, where a map would do.
	isWhole := have == types.Object && need == types.Map && value.Label() != nil
	if need.IsPrimitive() || have.IsSequence() != need.IsSequence() || isWhole {
		return MayFit
	}
	if _, fault := types.Convert(value, want); fault != nil {
		return MayFit
	}
	return Fits
}
