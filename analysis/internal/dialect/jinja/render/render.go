// Package render runs a Jinja template, and records where each piece of the output came from.
// It runs no Python and reads no file or environment: what would need them is unknown.
package render

import (
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// Origin says how a piece of the output came to be.
type Origin uint8

// The origins of a piece.
const (
	Copied  Origin = iota // text of the template, byte for byte
	Printed               // a known value
	Hole                  // an unknown value; it has no text
	Edge                  // the start or end of text that may or may not be printed; it has no text
)

// Piece is a part of the output.
type Piece struct {
	Origin Origin
	Text   string
	// Source is the copied text, or the tag that gave the piece.
	Source syntax.Span
	// Expr and Value are those of a Printed piece.
	Expr  template.Expr
	Value python.Value
	// Doubt is zero if the piece is certain to be printed. Otherwise it
	// numbers the unknown condition or loop on which the piece depends.
	Doubt int
}

// Output is a rendered template.
type Output struct {
	Pieces []Piece
	// Faults leave out those of the parser, and those under an unknown condition.
	Faults []Fault
}

// Fault is an exception that Jinja is certain to raise, or a limit that was reached.
type Fault struct {
	template.Fault
	// Undefined means that the template uses something that has no value.
	Undefined bool
}

// Missing stands for a variable that has no value, and says why.
type Missing struct{ Summary, Detail string }

// Options are the surroundings of a template.
type Options struct {
	// Variable gives var.NAME: data that Render does not change, python.Unknown or Missing.
	Variable func(name string) python.Value
	// NoLoader makes it a fault to include or import another template.
	NoLoader bool
	// Additions, if not nil, are all the names that the project adds to Jinja's own filters, tests and values.
	Additions map[string]bool
	// Focus, if not zero, is an offset that is rendered even if it lies in an
	// untaken arm, an empty loop or a macro that nothing calls.
	Focus int
}

// Render runs the template. A failed expression is unknown, and the rest still runs.
func Render(source *template.Template, options Options) Output {
	full := newRenderer(source, options)
	full.run(source.Body)
	if full.excess == nil {
		return Output{full.pieces, full.faults}
	}
	outline := newRenderer(source, options)
	outline.outline = true
	outline.run(source.Body)
	if outline.excess != nil {
		outline.pieces = []Piece{{Origin: Hole}}
	}
	return Output{outline.pieces, append(outline.faults, *full.excess)}
}

// Text joins the pieces. It is false if any of the output is unknown.
func Text(pieces []Piece) (string, bool) {
	var text strings.Builder
	known := true
	for _, piece := range pieces {
		text.WriteString(piece.Text)
		known = known && (piece.Origin == Copied || piece.Origin == Printed)
	}
	return text.String(), known
}

type renderer struct {
	Options
	source    *template.Template
	scope     *scope
	variables map[string]python.Value
	pieces    []Piece
	faults    []Fault
	faulted   map[syntax.Span]bool
	macros    []*template.Macro // those in progress

	doubt, doubts int
	// mayHaveJumped means that a break or continue was met under an unknown condition.
	mayHaveJumped bool

	steps, bytes, depth int
	current             syntax.Span // the innermost loop or tag in progress, to blame for an excess
	excess              *Fault
	outline             bool // loops and macros are unknown
}

func newRenderer(source *template.Template, options Options) *renderer {
	return &renderer{
		Options: options, source: source, scope: &scope{}, variables: map[string]python.Value{},
		faulted: map[syntax.Span]bool{}, steps: limit.JinjaSteps, bytes: limit.JinjaOutput,
	}
}

// spend takes steps from the budget, and reports whether rendering may go on.
func (r *renderer) spend(steps int) bool {
	r.steps -= steps
	switch {
	case r.excess != nil:
	case r.steps < 0:
		r.exceed("takes more than %d steps", limit.JinjaSteps)
	case r.bytes < 0:
		r.exceed("prints more than %d MiB", limit.JinjaOutput>>20)
	case r.depth > limit.JinjaNesting:
		r.exceed("nests more than %d deep", limit.JinjaNesting)
	}
	return r.excess == nil
}

func (r *renderer) exceed(format string, bound int) {
	r.excess = &Fault{Fault: template.Fault{
		Span:    r.current,
		Summary: "rendering this template " + fmt.Sprintf(format, bound),
		Detail:  "What its loops and macros print is taken as unknown.",
		Limit:   true,
	}}
}

func (r *renderer) report(fault Fault) {
	if r.doubt == 0 && !r.faulted[fault.Span] && len(r.faults) < limit.SyntaxErrors {
		r.faulted[fault.Span] = true
		r.faults = append(r.faults, fault)
	}
}

func (r *renderer) failf(at syntax.Node, format string, args ...any) python.Value {
	r.report(Fault{Fault: template.Fault{Span: at.Range(), Summary: fmt.Sprintf(format, args...)}})
	return unknown
}

// pieceCost keeps the number of pieces, which are large, well below the number of steps.
const pieceCost = 8

func (r *renderer) emit(piece Piece) {
	r.bytes -= len(piece.Text)
	if piece.Doubt == 0 {
		piece.Doubt = r.doubt
	}
	if r.spend(pieceCost) {
		r.pieces = append(r.pieces, piece)
	}
}

func (r *renderer) print(tag *template.Print) {
	value := r.evaluate(tag.Value)
	if text, ok := value.(*captured); ok {
		for _, piece := range text.pieces {
			r.emit(piece)
		}
		return
	}
	value = r.use(value)
	if !r.known(value) {
		r.emit(Piece{Origin: Hole, Source: tag.Span})
		return
	}
	r.emit(Piece{Origin: Printed, Text: python.Str(value), Source: tag.Span, Expr: tag.Value, Value: python.Clone(value)})
}

// capture returns what run prints.
func (r *renderer) capture(run func()) *captured {
	outer := r.pieces
	r.pieces = nil
	run()
	text := &captured{r.pieces}
	r.pieces = outer
	return text
}

func (r *renderer) known(values ...python.Value) bool {
	return !slices.ContainsFunc(values, func(value python.Value) bool { return !python.Known(value, &r.steps) })
}

func (r *renderer) focused(span syntax.Span) bool { return r.Focus != 0 && span.Touches(r.Focus) }

type scope struct {
	parent *scope
	names  map[string]python.Value
}

func (s *scope) set(name string, value python.Value) {
	if s.names == nil {
		s.names = map[string]python.Value{}
	}
	s.names[name] = value
}

func (s *scope) get(name string) (python.Value, bool) {
	for ; s != nil; s = s.parent {
		if value, ok := s.names[name]; ok {
			return value, true
		}
	}
	return nil, false
}

// within runs in a new scope below parent, and returns that scope.
func (r *renderer) within(parent *scope, run func()) *scope {
	outer, inner := r.scope, &scope{parent: parent}
	r.scope = inner
	r.depth++
	if r.spend(1) {
		run()
	}
	r.depth--
	r.scope = outer
	return inner
}

// maybe runs what may or may not happen. What it changes becomes unknown and its faults are dropped.
func (r *renderer) maybe(run func()) {
	outer := r.doubt
	r.doubts++
	r.doubt = r.doubts
	run()
	r.doubt = outer
}
