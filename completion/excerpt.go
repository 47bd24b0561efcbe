package completion

import (
	"context"

	"tfls/analysis"
)

// inExcerpt lists the candidates for Terraform code within another language.
func inExcerpt(ctx context.Context, excerpt *analysis.Excerpt) (*List, error) {
	list, err := At(ctx, excerpt.Snapshot, excerpt.Path, excerpt.Offset)
	if err != nil {
		return nil, err
	}
	inside := list.Candidates[:0]
	for _, candidate := range list.Candidates {
		var ok bool
		candidate.Replace, ok = excerpt.Original(candidate.Replace)
		if ok {
			inside = append(inside, candidate)
		}
	}
	list.Candidates = inside
	return list, nil
}
