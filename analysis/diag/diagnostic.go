// Package diag declares every diagnostic once, with its stable code.
package diag

import (
	"cmp"
	"fmt"
	"slices"

	"tfls/analysis/syntax"
)

// Severity is a promise about what the real tool does with the code.
type Severity uint8

// Severities, most serious first. The values are those of the LSP.
const (
	Error   Severity = iota + 1 // evaluating it always fails
	Warning                     // it runs, but cannot be meant or is deprecated
	Notice                      // tfls knows less than it could, and says how to do better
	Hint                        // unused or old-fashioned
)

func (s Severity) String() string {
	return [...]string{"off", "error", "warning", "notice", "hint"}[s]
}

// Diagnostic is one finding. Its texts are plain, never Markdown.
type Diagnostic struct {
	syntax.Location
	Code     *Code
	Severity Severity
	Summary  string // one line that stands alone and names the offending thing
	Detail   string // optional sentences: why, and what to do
	Related  []Related
	Fixes    []Fix
	// Wanted is the name that belongs here, if one is known: the likely one for a misspelt name, or that of a missing block.
	Wanted string
	// Secret means that its file may hold secrets, so a report must not quote it.
	Secret bool
	// Gap is set on a notice that something was not checked, so that a report can sum such notices up.
	Gap *Gap
}

// Gap is a module or provider that tfls knows too little of.
type Gap struct {
	Subject string // its source or name, with no credentials
	Command string // what a user can run to have it checked, or ""
}

// GetCommand downloads the modules and schemas that are missing, then checks.
const GetCommand = "tfls check --get"

// Related points to another place that explains a diagnostic.
type Related struct {
	syntax.Location
	Message string
}

// Fix is a set of edits that removes a diagnostic.
type Fix struct {
	Title string
	Edits []syntax.Edit
	// Safe means that the fix needs no human judgement, so `check --fix` applies it.
	Safe bool
}

// At makes a diagnostic with the code's default severity.
func (c *Code) At(path string, span syntax.Span, format string, args ...any) Diagnostic {
	return Diagnostic{
		Location: syntax.Location{Path: path, Span: span},
		Code:     c,
		Severity: c.Severity,
		Summary:  fmt.Sprintf(format, args...),
	}
}

// Normalize sorts diagnostics by place and drops exact repeats, in place.
func Normalize(diagnostics []Diagnostic) []Diagnostic {
	slices.SortStableFunc(diagnostics, compare)
	return slices.CompactFunc(diagnostics, func(a, b Diagnostic) bool { return compare(a, b) == 0 })
}

func compare(a, b Diagnostic) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Span.Start, b.Span.Start),
		cmp.Compare(a.Span.End, b.Span.End),
		cmp.Compare(a.Code.Name, b.Code.Name),
		cmp.Compare(a.Summary, b.Summary),
	)
}
