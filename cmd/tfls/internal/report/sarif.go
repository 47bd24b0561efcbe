package report

import (
	"io"
	"net/url"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// WriteSARIF prints the report as SARIF 2.1.0. Notices and failures are notifications of the run, not results.
func (r *Report) WriteSARIF(w io.Writer, toolVersion string) error {
	run := sarif.NewRun().WithColumnKind("utf16CodeUnits").
		WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("tfls").WithVersion(toolVersion)))
	for _, d := range r.Diagnostics {
		if run.GetRuleIndex(d.Code.Name) < 0 {
			describeRule(run.AddRule(d.Code.Name), d.Code)
		}
		result := run.CreateResultForRule(d.Code.Name).WithLevel(level(d.Severity, "note")).
			WithMessage(sarifMessage(messageOf(d))).AddLocation(r.sarifLocation(d.Location))
		for i, related := range d.Related {
			result.AddRelatedLocation(r.sarifLocation(related.Location).WithID(i).WithMessage(sarifMessage(related.Message)))
		}
	}
	invocation := sarif.NewInvocation().WithExecutionSuccessful(len(r.Failures) == 0)
	for _, notice := range r.Notices {
		invocation.AddToolExecutionNotification(
			sarif.NewNotification().WithLevel("note").WithMessage(sarifMessage(messageOf(notice))).AddLocation(r.sarifLocation(notice.Location)))
	}
	for _, failure := range r.Failures {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel("error").WithMessage(sarifMessage(failure)))
	}
	if r.Stats != nil {
		run.Properties = sarif.NewPropertyBag().Add("stats", r.jsonStats())
	}
	return writeIndented(w, sarif.NewReport().AddRun(run.AddInvocation(invocation)))
}

func describeRule(rule *sarif.ReportingDescriptor, code *diag.Code) {
	explanation := sarif.NewMultiformatMessageString().WithText(sarifEscaper.Replace(code.Explanation))
	rule.WithShortDescription(sarif.NewMultiformatMessageString().WithText(sarifEscaper.Replace(code.Title))).
		WithFullDescription(explanation).WithHelp(explanation).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(level(code.Severity, "note")))
}

// sarifEscaper keeps text from forming a link or a placeholder such as {0}, which SARIF allows even in plain text.
var sarifEscaper = strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")

func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(sarifEscaper.Replace(Harmless(text)))
}

func (r *Report) sarifLocation(at syntax.Location) *sarif.Location {
	f := r.file(at.Path)
	startLine, beforeStart := f.locate(at.Span.Start)
	endLine, beforeEnd := f.locate(at.Span.End)
	column := func(before string) int { return len(utf16.Encode([]rune(before))) + 1 }
	uri := url.URL{Path: r.Name(at.Path)}
	return sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri.String())).
		WithRegion(sarif.NewRegion().WithStartLine(startLine).WithStartColumn(column(beforeStart)).
			WithEndLine(endLine).WithEndColumn(column(beforeEnd))),
	)
}
