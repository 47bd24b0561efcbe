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
	// Fold shows only the first few of a folder's diagnostics with one code, if there are many.
	Fold bool
}

const foldAbove, shownOfFolded = 10, 3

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

// repeat identifies the diagnostics that fold together.
type repeat struct {
	dir      string
	code     *diag.Code
	severity diag.Severity
}

func repeatOf(d diag.Diagnostic) repeat { return repeat{filepath.Dir(d.Path), d.Code, d.Severity} }

// WriteText prints each diagnostic with its source, then the notices and statistics.
func (r *Report) WriteText(w io.Writer, options TextOptions) error {
	p := printer{r, bufio.NewWriter(w), options.Color}
	total, seen := map[repeat]int{}, map[repeat]int{}
	for _, d := range r.Diagnostics {
		total[repeatOf(d)]++
	}
	for _, d := range r.Diagnostics {
		kind := repeatOf(d)
		seen[kind]++
		if !options.Fold || total[kind] <= foldAbove || seen[kind] <= shownOfFolded {
			p.diagnostic(d)
		} else if seen[kind] == shownOfFolded+1 {
			p.folded(kind, total[kind]-shownOfFolded)
		}
	}
	p.notices(options.Fold)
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

// name returns a path that is safe at the start of a line, where a CI runner takes "::" for a command.
func (p printer) name(path string) string {
	name := Line(p.Name(path))
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		return "./" + name
	}
	return name
}

func (p printer) place(at syntax.Location) string {
	start := p.file(at.Path).position(at.Span.Start)
	return fmt.Sprintf("%s:%d:%d", p.name(at.Path), start.Line, start.Column)
}

// heading has the form that compilers use, so editors and terminals link it.
func (p printer) heading(d diag.Diagnostic) {
	p.printf(
		"%s: %s %s [%s]\n",
		p.place(d.Location),
		p.paint(severityColors[d.Severity], d.Severity.String()+":"),
		p.paint(bold, Line(d.Summary)),
		d.Code.Name,
	)
}

func (p printer) diagnostic(d diag.Diagnostic) {
	p.heading(d)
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

func (p printer) folded(kind repeat, hidden int) {
	dir := p.name(kind.dir)
	p.printf("%s: %s [%s]\n", dir, p.paint(bold, Plural(hidden, "more "+kind.severity.String())+" like these"), kind.code.Name)
	advice := "Pass --no-fold to see them all."
	if kind.severity == diag.Error && dir != "." && !strings.HasPrefix(dir, "..") && !filepath.IsAbs(dir) {
		advice += fmt.Sprintf(
			" If the folder holds fragments and no module, add exclude = [%s] to %s.",
			strconv.Quote("/"+dir+"/"),
			analysis.ConfigFileName,
		)
	}
	p.detail(advice)
	p.printf("\n")
}

func (p printer) notices(fold bool) {
	seen, hidden := map[*diag.Code]int{}, 0
	for _, notice := range p.Notices {
		seen[notice.Code]++
		if fold && seen[notice.Code] > foldAbove {
			hidden++
			continue
		}
		p.heading(notice)
		p.detail(notice.Detail)
		p.printf("\n")
	}
	if hidden > 0 {
		p.printf("%s like these. Pass --no-fold to see them all.\n\n", Plural(hidden, "more notice"))
	}
}

func (p printer) stats() {
	s := p.Stats
	p.printf("%d of %s have a known type", s.Typed, Plural(s.References, "reference"))
	if s.References > 0 {
		p.printf(" (%.1f%%)", 100*float64(s.Typed)/float64(s.References))
	}
	p.printf(".\n")
	for _, reason := range slices.SortedFunc(maps.Keys(s.Unknown), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Unknown[b], s.Unknown[a]), cmp.Compare(a, b))
	}) {
		p.printf("%7d unknown: %s\n", s.Unknown[reason], reason)
	}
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
	return strings.Join(parts, ", ")
}

// Plural counts a regular noun.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
