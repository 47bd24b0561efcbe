package analysis

import (
	"context"

	"tfls/analysis/internal/dialect/nickel"
	"tfls/analysis/syntax"
)

// Excerpt is Terraform code from within a file of another language, as a file that queries can be asked about.
type Excerpt struct {
	Snapshot *Snapshot
	Path     string
	// Offset is the cursor's place in Path.
	Offset int

	shift int
	span  syntax.Span
}

// ExcerptAt returns the Terraform interpolation around an offset of a Nickel file. It is nil anywhere else.
func (s *Snapshot) ExcerptAt(path string, offset int) *Excerpt {
	found := nickel.ExcerptAt(s.engine, path, offset)
	if found == nil {
		return nil
	}
	return &Excerpt{&Snapshot{engine: found.Snapshot}, found.Path, offset + found.Shift, found.Shift, found.Span}
}

// Original returns where a span of the excerpt stands in the file that it came from, if it does.
func (e *Excerpt) Original(span syntax.Span) (syntax.Span, bool) {
	span = span.Shift(-e.shift)
	return span, e.span.Covers(span)
}

func (e *Excerpt) hover(ctx context.Context) (*Hover, error) {
	found, err := e.Snapshot.Hover(ctx, e.Path, e.Offset)
	if found == nil {
		return nil, err
	}
	var inside bool
	found.Span, inside = e.Original(found.Span)
	if !inside {
		return nil, err
	}
	return found, err
}
