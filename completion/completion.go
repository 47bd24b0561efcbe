// Package completion lists and ranks what may be written at a cursor.
// It speaks in paths, byte offsets and plain structs.
package completion

import (
	"context"

	"tfls/analysis"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// List holds the candidates that match what has been typed, best first.
type List struct {
	Candidates []Candidate
	// Incomplete means that typing more may bring others, or tell more about these.
	Incomplete bool
	// OpensExpression means that the cursor is where any expression may start,
	// so that a character such as a quote or slash before it does not ask for the list.
	OpensExpression bool
}

// Candidate is one thing that may be written. All its texts but Snippet are plain, and none holds a value.
type Candidate struct {
	Label string
	Kind  analysis.OfferKind
	// Detail is its type or signature, on one short line.
	Detail string
	Doc    string
	Fit    Fit

	// Replace is on one line and touches the cursor.
	Replace syntax.Span
	// Filter is what the text from the start of Replace to the cursor is matched against.
	Filter string
	// Insert replaces the span. Its later lines are indented for their place.
	Insert string
	// Snippet is Insert with tab stops, in the TextMate syntax, or "" if it would have none.
	// Its later lines are indented relative to the first.
	Snippet string

	Required, Deprecated bool

	value  *types.Type    // nil if it has none that can be shown
	manual *func() string // nil if no provider defines it; a pointer keeps candidates comparable
}

// Manual returns the paragraph of the provider's manual, or "". It is the provider's own Markdown, and is read from the disk.
func (c *Candidate) Manual() string {
	if c.manual == nil {
		return ""
	}
	return (*c.manual)()
}

// Type formats the candidate's type over several lines, or returns "" if Detail says it all.
func (c *Candidate) Type() string {
	const attributesShown = 24
	if c.value == nil {
		return ""
	}
	if full := c.value.Pretty(attributesShown); full != c.value.Brief() {
		return full
	}
	return ""
}

// At lists what may be written at an offset of a file.
func At(ctx context.Context, snapshot *analysis.Snapshot, path string, offset int) (*List, error) {
	// A dialect with a syntax of its own answers here, with candidates of the same type.
	if found := snapshot.PulumiCompletionAt(path, offset); found != nil {
		text, _ := snapshot.Text(path)
		return inPulumi(found, text, offset), ctx.Err()
	}
	if excerpt := snapshot.ExcerptAt(path, offset); excerpt != nil {
		return inExcerpt(ctx, excerpt)
	}
	cursor, err := snapshot.CursorAt(ctx, path, offset)
	if err != nil {
		return nil, err
	}
	text, _ := snapshot.Text(path)
	s := newSite(cursor, text, offset)
	if s == nil {
		return &List{}, nil
	}
	ranked := s.rank()
	list := &List{OpensExpression: s.Place == analysis.AtValue}
	if most := s.limit(); len(ranked) > most {
		ranked, list.Incomplete = ranked[:most], true
	}
	list.Candidates = make([]Candidate, len(ranked))
	folders := 0
	for i, entry := range ranked {
		offer := *entry.offer
		if offer.Kind == analysis.OfferModule && offer.Needs != nil {
			folders++
			if folders > maxFoldersRead {
				offer.Needs, list.Incomplete = nil, true
			}
		}
		list.Candidates[i] = s.candidate(&offer, entry.fit)
	}
	if missing, ok := s.missingArguments(); ok {
		list.Candidates = append(list.Candidates, missing)
	}
	return list, ctx.Err()
}

// The most candidates in one list. Each type of resource that is listed has its schema decoded.
const (
	maxLabels      = 50
	maxExpressions = 300
	maxCandidates  = 1000
	// maxFoldersRead bounds the modules that are parsed for their required inputs.
	maxFoldersRead = 8
)

func (s *site) limit() int {
	switch {
	case s.Place == analysis.AtLabel:
		return maxLabels
	case s.Place == analysis.AtValue && s.dot() < 0:
		return maxExpressions
	}
	return maxCandidates
}

func (s *site) candidate(offer *analysis.Offer, fit Fit) Candidate {
	c := Candidate{
		Label: offer.Name, Kind: offer.Kind, Detail: offer.Detail, Doc: offer.Doc, Fit: fit,
		Required: offer.Required, Deprecated: offer.Deprecated,
	}
	switch {
	case c.Detail != "":
	case offer.Kind == analysis.OfferBlock:
		c.Detail = "block"
	case offer.Listed:
		c.Detail = "list"
	case offer.Type == nil:
	default:
		c.Detail, c.value = offer.Type.Brief(), offer.Type
	}
	if c.Required {
		c.Detail += ", required"
	}
	if offer.Guess {
		c.Detail += ", guessed"
	}
	if manual := s.Manual; manual != nil {
		c.manual = new(func() string { return manual(offer) })
	}
	if offer.Describe != nil {
		c.Doc, c.Deprecated = offer.Describe()
	}
	s.write(offer).fill(&c)
	return c
}
