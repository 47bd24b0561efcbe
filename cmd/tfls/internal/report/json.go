package report

import (
	"encoding/json"
	"io"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// jsonReport is what `terraform validate -json` prints, and more.
type jsonReport struct {
	FormatVersion string           `json:"format_version"`
	Valid         bool             `json:"valid"`
	ErrorCount    int              `json:"error_count"`
	WarningCount  int              `json:"warning_count"`
	Diagnostics   []jsonDiagnostic `json:"diagnostics"`
	Notices       []jsonDiagnostic `json:"notices"`
	BaselineCount int              `json:"baseline_count,omitempty"`
	Failures      []string         `json:"failures,omitempty"`
	Stats         *jsonStats       `json:"stats,omitempty"`
}

type jsonDiagnostic struct {
	Severity string        `json:"severity"`
	Code     string        `json:"code"`
	Summary  string        `json:"summary"`
	Detail   string        `json:"detail"`
	Range    jsonRange     `json:"range"`
	Snippet  jsonSnippet   `json:"snippet"`
	Related  []jsonRelated `json:"related,omitempty"`
}

type jsonRange struct {
	Filename string   `json:"filename"`
	Start    position `json:"start"`
	End      position `json:"end"`
}

type jsonSnippet struct {
	Context        *string  `json:"context"`
	Code           string   `json:"code"`
	StartLine      int      `json:"start_line"`
	HighlightStart int      `json:"highlight_start_offset"`
	HighlightEnd   int      `json:"highlight_end_offset"`
	Values         []string `json:"values"`
}

type jsonRelated struct {
	Message string    `json:"message"`
	Range   jsonRange `json:"range"`
}

type jsonStats struct {
	Files      int            `json:"files"`
	References int            `json:"references"`
	Typed      int            `json:"typed"`
	Unknown    map[string]int `json:"unknown"`
}

// WriteJSON prints the report in the shape of `terraform validate -json`.
func (r *Report) WriteJSON(w io.Writer) error {
	out := jsonReport{
		FormatVersion: "1.0",
		ErrorCount:    r.Count(diag.Error),
		WarningCount:  r.Count(diag.Warning),
		Diagnostics:   r.jsonDiagnostics(r.Diagnostics),
		Notices:       r.jsonDiagnostics(r.Notices),
		BaselineCount: r.Baselined,
		Failures:      r.Failures,
		Stats:         r.jsonStats(),
	}
	out.Valid = out.ErrorCount == 0 && len(r.Failures) == 0
	return writeIndented(w, out)
}

func (r *Report) jsonStats() *jsonStats {
	if r.Stats == nil {
		return nil
	}
	return &jsonStats{r.Stats.Files, r.Stats.References, r.Stats.Typed, r.Stats.Unknown}
}

func writeIndented(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func (r *Report) jsonDiagnostics(diagnostics []diag.Diagnostic) []jsonDiagnostic {
	all := make([]jsonDiagnostic, len(diagnostics))
	for i, d := range diagnostics {
		all[i] = jsonDiagnostic{
			Severity: d.Severity.String(), Code: d.Code.Name, Summary: d.Summary, Detail: d.Detail,
			Range: r.jsonRange(d.Location), Snippet: r.file(d.Path).snippet(d.Span),
		}
		if d.Secret {
			all[i].Snippet = jsonSnippet{StartLine: all[i].Snippet.StartLine, Values: []string{}}
		}
		for _, related := range d.Related {
			all[i].Related = append(all[i].Related, jsonRelated{related.Message, r.jsonRange(related.Location)})
		}
	}
	return all
}

func (r *Report) jsonRange(at syntax.Location) jsonRange {
	f := r.file(at.Path)
	return jsonRange{r.Name(at.Path), f.position(at.Span.Start), f.position(at.Span.End)}
}

// snippet holds the lines of a span, cut so that a file on one line is not repeated for each diagnostic.
func (f *file) snippet(span syntax.Span) jsonSnippet {
	const margin, longest = 200, 4000
	line, before := f.locate(span.Start)
	start := f.starts[line-1] + len(before)
	end := min(max(span.End, start), len(f.text))
	after, _, _ := strings.Cut(head(f.text[end:], margin), "\n")
	before, marked := tail(before, margin), head(f.text[start:end], longest)
	if len(marked) < end-start {
		after = ""
	}
	return jsonSnippet{
		Code: before + marked + strings.TrimSuffix(after, "\r"), StartLine: line,
		HighlightStart: len(before), HighlightEnd: len(before) + len(marked), Values: []string{},
	}
}
