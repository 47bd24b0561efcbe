package analysis

import (
	"context"

	"tfls/analysis/internal/ide/hover"
)

// Hover describes what is written at a span.
type Hover = hover.Hover

// Hover describes what is at an offset, or returns nil. It never holds a sensitive value.
func (s *Snapshot) Hover(ctx context.Context, path string, offset int) (*Hover, error) {
	if excerpt := s.ExcerptAt(path, offset); excerpt != nil {
		return excerpt.hover(ctx)
	}
	return s.queriesFor(path).hover(ctx, offset)
}
