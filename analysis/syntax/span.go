// Package syntax is the one tree that every Terraform dialect lowers to.
// Trees are immutable once built, and all positions are byte offsets into File.Text.
package syntax

// Span is the half-open byte range [Start, End).
type Span struct{ Start, End int }

// Range returns the span itself, which makes every struct that embeds one a Node.
func (s Span) Range() Span { return s }

// Touches reports whether a cursor at offset is inside the span or at either end.
func (s Span) Touches(offset int) bool { return s.Start <= offset && offset <= s.End }

// Covers reports whether other lies wholly within the span.
func (s Span) Covers(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Shift moves the span by delta bytes.
func (s Span) Shift(delta int) Span { return Span{s.Start + delta, s.End + delta} }

// Location is a span in the file at an absolute path.
type Location struct {
	Path string
	Span Span
}

// Edit replaces the text at a location.
type Edit struct {
	Location
	Text string
}
