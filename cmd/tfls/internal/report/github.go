package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"tfls/analysis/diag"
)

// WriteGitHub prints a workflow command for each diagnostic, which GitHub Actions shows as an annotation.
func (r *Report) WriteGitHub(w io.Writer) error {
	p := printer{Report: r, Writer: bufio.NewWriter(w)}
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, d := range slices.Concat(r.Diagnostics, r.Notices) {
		f := r.file(d.Path)
		start, end := f.position(d.Span.Start), f.position(d.Span.End)
		lines := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
		if start.Line == end.Line { // GitHub takes columns only within one line
			lines += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
		}
		text := messageOf(d)
		for _, related := range d.Related {
			text += "\n" + p.place(related.Location) + ": " + related.Message
		}
		p.printf("::%s file=%s,%s,title=tfls %s::%s\n",
			level(d.Severity, "notice"), property.Replace(Harmless(r.Name(d.Path))), lines, d.Code.Name, message.Replace(Harmless(text)))
	}
	if r.Stats != nil {
		p.stats()
	}
	return p.Flush()
}

func messageOf(d diag.Diagnostic) string {
	return strings.TrimSuffix(d.Summary+"\n"+d.Detail, "\n")
}

// level names a severity for a format that has one level below warning.
func level(severity diag.Severity, lowest string) string {
	if severity > diag.Warning {
		return lowest
	}
	return severity.String()
}
