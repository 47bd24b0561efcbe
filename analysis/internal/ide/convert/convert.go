// Package convert rewrites a file from Terraform's native syntax to its JSON syntax, and back.
// The text alone does not say what is a block or how a string is read, so both ways follow package spec.
// What would change meaning is refused, and what had to be guessed is noted.
package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
	"tfls/schema"
)

// Input is a file to convert.
type Input struct {
	Path, Text string
	Outline    *lang.Body     // what its top level may hold
	Module     *module.Module // supplies provider schemas and the flavor
	Header     []string       // comment lines to put first
}

// Remark is something said about a place in the input. As an error, it is why there is no result.
type Remark struct {
	syntax.Location
	Message string
}

func (r *Remark) Error() string { return r.Message }

// converter is what the two directions share.
type converter struct {
	Input
	notes   []Remark
	noted   map[string]bool
	refusal *Remark
}

func (c *converter) remark(span syntax.Span, format string, args ...any) Remark {
	return Remark{syntax.Location{Path: c.Path, Span: span}, fmt.Sprintf(format, args...)}
}

// note records a doubt, at the first place that raises it.
func (c *converter) note(span syntax.Span, format string, args ...any) {
	note := c.remark(span, format, args...)
	if c.noted == nil {
		c.noted = map[string]bool{}
	}
	if !c.noted[note.Message] {
		c.noted[note.Message], c.notes = true, append(c.notes, note)
	}
}

func (c *converter) refuse(span syntax.Span, format string, args ...any) {
	if c.refusal == nil {
		refusal := c.remark(span, format, args...)
		c.refusal = &refusal
	}
}

func (c *converter) refuseBroken(diagnostics []diag.Diagnostic) bool {
	if len(diagnostics) > 0 {
		c.refuse(diagnostics[0].Span, "%s", diagnostics[0].Summary)
	}
	return c.refusal != nil
}

// finish reads the result back, so that text that does not parse is never handed out.
func (c *converter) finish(result *parse.Result) (string, []Remark, error) {
	if len(result.Diagnostics) > 0 {
		c.refuse(syntax.Span{}, "the result would not parse: %s", result.Diagnostics[0].Summary)
	}
	if c.refusal != nil {
		return "", nil, c.refusal
	}
	slices.SortStableFunc(c.notes, func(a, b Remark) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return result.File.Text, c.notes, nil
}

// doubtSchema notes a body whose blocks may be arguments in the provider version that is really used.
func (c *converter) doubtSchema(in scope, at syntax.Span) {
	if source := in.body.Source; source.Standing() == schema.Far {
		c.note(at, "the module asks for another major version of this provider, in which blocks and arguments may differ. %s", source.Note)
	}
}

// ordered returns a body's attributes and blocks as they were written.
func ordered(body *syntax.Body) []syntax.Node {
	nodes := make([]syntax.Node, 0, len(body.Attributes)+len(body.Blocks))
	for _, attribute := range body.Attributes {
		nodes = append(nodes, attribute)
	}
	for _, block := range body.Blocks {
		nodes = append(nodes, block)
	}
	slices.SortStableFunc(nodes, func(a, b syntax.Node) int { return cmp.Compare(a.Range().Start, b.Range().Start) })
	return nodes
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
