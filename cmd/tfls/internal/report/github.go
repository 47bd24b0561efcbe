package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"tfls/analysis/diag"
)

// mostAnnotations is how many annotations of each level GitHub shows for one step. It drops the rest in silence.
const mostAnnotations = 10

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// WriteGitHub prints workflow commands, which GitHub Actions shows as annotations, errors first.
// With fold it prints no more than GitHub shows, and lists the diagnostics that lack one in the log.
func (r *Report) WriteGitHub(w io.Writer, fold bool) error {
	p := printer{Report: r, Writer: bufio.NewWriter(w)}
	coverage := p.coverage()
	var unannotated []diag.Diagnostic
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Hint} {
		diagnostics := slices.DeleteFunc(slices.Clone(r.Diagnostics), func(d diag.Diagnostic) bool { return d.Severity != severity })
		room := mostAnnotations
		if severity == diag.Hint && len(coverage) > 0 {
			room-- // hints share their level with the account of coverage
		}
		if fold && len(diagnostics) > room {
			unannotated = append(unannotated, p.annotateSome(diagnostics, room)...)
			continue
		}
		for _, d := range diagnostics {
			p.annotate(d)
		}
	}
	if !fold {
		for _, notice := range r.Notices {
			p.annotate(notice)
		}
	} else if len(coverage) > 0 {
		p.printf("::notice title=tfls coverage::%s\n", messageEscaper.Replace(coverageTitle+"\n"+strings.Join(coverage, "\n")))
	}
	if len(unannotated) > 0 {
		p.printf("::group::%s with no annotation\n", Plural(len(unannotated), "diagnostic"))
		for _, d := range unannotated {
			// The runner also reads an older form of command, "##[name]", anywhere in a line.
			p.printf("%s\n", strings.ReplaceAll(p.heading(d), "##[", "## ["))
		}
		p.printf("::endgroup::\n")
	}
	if r.Stats != nil {
		p.stats()
	}
	return p.Flush()
}

// annotateSome fills the room with diagnostics of one severity and a count of the others, which it returns.
func (p printer) annotateSome(diagnostics []diag.Diagnostic, room int) (others []diag.Diagnostic) {
	shown, omitted := choose(foldRepeats(diagnostics), room-1)
	for _, e := range shown {
		p.annotate(e.headline())
		others = append(others, e.members[1:]...)
	}
	for _, e := range omitted {
		others = append(others, e.members...)
	}
	severity := diagnostics[0].Severity
	p.printf("::%s title=tfls::The log of this step lists %s.\n", level(severity, "notice"), Plural(len(others), "more "+severity.String()))
	return diag.Normalize(others)
}

func (p printer) annotate(d diag.Diagnostic) {
	f := p.file(d.Path)
	start, end := f.position(d.Span.Start), f.position(d.Span.End)
	lines := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
	if start.Line == end.Line { // GitHub takes columns only within one line
		lines += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
	}
	text := messageOf(d)
	for _, related := range d.Related {
		text += "\n" + p.place(related.Location) + ": " + related.Message
	}
	file, message := propertyEscaper.Replace(Harmless(p.Name(d.Path))), messageEscaper.Replace(Harmless(text))
	p.printf("::%s file=%s,%s,title=tfls %s::%s\n", level(d.Severity, "notice"), file, lines, d.Code.Name, message)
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
