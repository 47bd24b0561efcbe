package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// TextOptions adjusts WriteText.
type TextOptions struct {
	Color bool
	// Fold makes a long report fit a screen, and gives the notices only as an account of coverage.
	Fold bool
}

// The parameters of the terminal's graphic rendition sequence.
const (
	bold = "1"
	blue = "1;34"
)

var severityColors = map[diag.Severity]string{diag.Error: "1;31", diag.Warning: "1;33", diag.Notice: "1;36", diag.Hint: "1;32"}

type printer struct {
	*Report
	*bufio.Writer // keeps the first error for Flush
	color         bool
}

// WriteText prints the diagnostics with their source, then what was not checked, and the statistics.
func (r *Report) WriteText(w io.Writer, options TextOptions) error {
	p := printer{r, bufio.NewWriter(w), options.Color}
	if options.Fold && len(r.Diagnostics) > foldAbove {
		p.digest()
	} else {
		for _, d := range r.Diagnostics {
			p.diagnostic(d)
		}
	}
	if !options.Fold {
		for _, notice := range r.Notices {
			p.printf("%s\n", p.heading(notice))
			p.detail(notice.Detail)
			p.printf("\n")
		}
	}
	if lines := p.coverage(); len(lines) > 0 {
		p.printf("%s\n  %s\n\n", p.paint(severityColors[diag.Notice], coverageTitle), strings.Join(lines, "\n  "))
	}
	if r.Stats != nil {
		p.stats()
	}
	return p.Flush()
}

func (p printer) printf(format string, args ...any) { fmt.Fprintf(p.Writer, format, args...) }

func (p printer) paint(color, text string) string {
	if !p.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (p printer) name(path string) string { return Path(p.Name(path)) }

func (p printer) place(at syntax.Location) string {
	start := p.file(at.Path).position(at.Span.Start)
	return fmt.Sprintf("%s:%d:%d", p.name(at.Path), start.Line, start.Column)
}

// heading has the form that compilers use, so editors and terminals link it.
func (p printer) heading(d diag.Diagnostic) string {
	return fmt.Sprintf(
		"%s: %s %s [%s]",
		p.place(d.Location),
		p.paint(severityColors[d.Severity], d.Severity.String()+":"),
		p.paint(bold, Line(d.Summary)),
		d.Code.Name,
	)
}

func (p printer) diagnostic(d diag.Diagnostic) {
	p.printf("%s\n", p.heading(d))
	if !d.Secret {
		p.source(d.Location, severityColors[d.Severity], "^")
	}
	p.detail(d.Detail)
	for _, related := range d.Related {
		p.printf("  %s: %s\n", p.place(related.Location), Line(related.Message))
		if !d.Secret || related.Path != d.Path {
			p.source(related.Location, blue, "-")
		}
	}
	p.printf("\n")
}

// source prints nothing for a diagnostic about a whole file, which may not be text.
func (p printer) source(at syntax.Location, color, mark string) {
	f := p.file(at.Path)
	if at.Span == (syntax.Span{}) || f.text == "" {
		return
	}
	e := f.excerpt(at.Span)
	gutter := fmt.Sprintf("%5d", e.line)
	p.printf("%s %s\n", p.paint(blue, gutter+" |"), e.text)
	p.printf(
		"%s %s%s\n",
		p.paint(blue, strings.Repeat(" ", len(gutter))+" |"),
		strings.Repeat(" ", e.indent),
		p.paint(color, strings.Repeat(mark, e.width)),
	)
}

// detail marks each line, so that none can start with text that a CI runner takes for a command.
func (p printer) detail(text string) {
	for line := range strings.Lines(Harmless(text)) {
		p.printf("%s %s\n", p.paint(blue, "      ="), strings.TrimSuffix(line, "\n"))
	}
}

// digest prints many diagnostics in the room of one screen: repeats once, and with no source unless few are left.
func (p printer) digest() {
	shown, omitted := choose(foldFolders(foldRepeats(p.Diagnostics)), mostEntries)
	hasRoom := len(shown) <= mostInFull
	for _, e := range shown {
		switch {
		case e.isRestOfFolder:
			p.restOfFolder(e, hasRoom)
		case hasRoom:
			p.diagnostic(e.headline())
		default:
			p.printf("%s\n", p.heading(e.headline()))
		}
	}
	if !hasRoom {
		p.printf("\n")
	}
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Hint} {
		ofSeverity := slices.DeleteFunc(slices.Clone(omitted), func(e entry) bool { return e.first().Severity != severity })
		if len(ofSeverity) > 0 {
			p.printf("Other %ss: %s.\n", severity, strings.Join(countByCode(ofSeverity), ", "))
		}
	}
	p.printf("To see each of the %d in full, pass --no-fold.\n", len(p.Diagnostics))
	if p.Baselined == 0 {
		p.printf("To accept them for now and see only new ones, run: tfls check --write-baseline %s\n", analysis.BaselineFileName)
	}
	p.printf("\n")
}

func (p printer) restOfFolder(e entry, hasRoom bool) {
	d := e.first()
	dir := p.name(filepath.Dir(d.Path))
	p.printf("%s: %s [%s]\n", dir, p.paint(bold, Plural(len(e.members), "more "+d.Severity.String())+" like these"), d.Code.Name)
	if !hasRoom {
		return
	}
	if d.Severity == diag.Error && dir != "." && !strings.HasPrefix(dir, "..") && !filepath.IsAbs(dir) {
		pattern := strconv.Quote("/" + dir + "/")
		p.detail(fmt.Sprintf("If the folder holds fragments and no module, add exclude = [%s] to %s.", pattern, analysis.ConfigFileName))
	}
	p.printf("\n")
}

func (p printer) stats() {
	s := p.Stats
	p.printf("%d of %s have a known type", s.Typed, Plural(s.References, "reference"))
	if s.References > 0 {
		p.printf(" (%.1f%%)", 100*float64(s.Typed)/float64(s.References))
	}
	p.printf(".\n")
	for _, reason := range mostFrequentFirst(s.Unknown) {
		p.printf("%7d unknown: %s\n", s.Unknown[reason], reason)
	}
}

func mostFrequentFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

// Tally counts the diagnostics in words, as in "2 errors, 1 warning".
func (r *Report) Tally() string {
	parts := []string{"no errors"}
	if n := r.Count(diag.Error); n > 0 {
		parts[0] = Plural(n, "error")
	}
	for _, severity := range []diag.Severity{diag.Warning, diag.Hint} {
		if n := r.Count(severity); n > 0 {
			parts = append(parts, Plural(n, severity.String()))
		}
	}
	if r.Baselined > 0 {
		parts = append(parts, "besides "+Plural(r.Baselined, "finding")+" in the baseline")
	}
	return strings.Join(parts, ", ")
}

// Plural counts a regular noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
