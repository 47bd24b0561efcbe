package hcl1

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/hcl/token"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// note is a construct just added to Dated. It is valid until the next one.
type note struct {
	*diag.Diagnostic
	title string
}

// dated notes what later versions cannot parse. The text names the construct.
func (p *parser) dated(span syntax.Span, title, format string, args ...any) note {
	p.Dated = append(p.Dated, diag.LegacySyntax.At(p.path, span, format+" is Terraform 0.11 syntax", args...))
	return note{&p.Dated[len(p.Dated)-1], title}
}

// changed notes what later versions parse, but as another value.
func (p *parser) changed(span syntax.Span, summary, today string) {
	if !p.Mixed {
		p.Dated = append(p.Dated, diag.LegacyMeaning.At(p.path, span, "%s in Terraform 0.11", summary))
		note{&p.Dated[len(p.Dated)-1], "Write " + today}.replace(span, today)
	}
}

func (n note) replace(span syntax.Span, text string) note {
	if n.Fixes == nil {
		n.Fixes = []diag.Fix{{Title: n.title, Safe: true}}
	}
	n.Fixes[0].Edits = append(n.Fixes[0].Edits, syntax.Edit{Location: syntax.Location{Path: n.Path, Span: span}, Text: text})
	return n
}

func (n note) insert(at int, text string) note {
	return n.replace(syntax.Span{Start: at, End: at}, text)
}

// takeComments returns the comments in a gap, in a form that can stand within a line.
func (p *parser) takeComments(from, to int) string {
	var inline strings.Builder
	for _, comment := range Comments(p.text[from:to]) {
		if !strings.HasPrefix(comment, "/*") {
			comment = "/*" + strings.ReplaceAll(strings.TrimLeft(comment, "#/"), "*/", "* /") + " */"
		}
		inline.WriteString(comment + " ")
	}
	return inline.String()
}

// joinLines notes a line break between an item's keys and the next token.
func (p *parser) joinLines(it *item, header int, joint string) {
	gap := syntax.Span{Start: header, End: p.next.Start}
	if !breaksLine(p.source(gap)) {
		return
	}
	what := "a value on the line after its name"
	if p.next.kind == token.LBRACE {
		what = "an opening brace on the line after its header"
	}
	p.dated(syntax.Span{Start: it.Start, End: header}, "Join the lines", "%s", what).replace(gap, joint+p.takeComments(gap.Start, gap.End))
}

func (p *parser) noteArgumentName(name key) {
	switch {
	case !IsName(name.Name):
		p.dated(name.written, "", "the argument name %q", name.Name).Detail =
			"A name now starts with a letter or underscore, and holds only letters, digits, underscores and dashes. Rename it."
	case name.quoted():
		p.dated(name.written, "Remove the quotes", "the quoted name %q", name.Name).replace(name.written, name.Name)
	}
}

// gapAfter returns the space after the i-th item; -1 stands for the opening brace.
func (g *group) gapAfter(i int) syntax.Span {
	gap := syntax.Span{Start: g.Start + 1, End: g.End - 1}
	if g.top {
		gap = g.Span
	}
	if i >= 0 {
		gap.Start = g.items[i].End
	}
	if i+1 < len(g.items) {
		gap.End = g.items[i+1].Start
	}
	return gap
}

// noteLayout notes a body that does not have one item on each line, or one argument on the header's line.
func (p *parser) noteLayout(g *group) {
	if g.partial {
		return
	}
	var crowded []int
	for i := -1; i < len(g.items) && len(g.items) > 0; i++ {
		if atEdge := i < 0 || i == len(g.items)-1; !breaksLine(p.source(g.gapAfter(i))) && (!g.top || !atEdge) {
			crowded = append(crowded, i)
		}
	}
	if len(g.items) == 1 && len(crowded) == 2 && g.items[0].value != nil {
		crowded = nil
	}
	var n note
	if len(crowded) > 0 {
		what, culprit := "an item on the same line as its block's brace", g.items[max(0, crowded[0])]
		if at := slices.IndexFunc(crowded, func(i int) bool { return i >= 0 && i+1 < len(g.items) }); at >= 0 {
			what, culprit = "more than one argument or block on a line", g.items[crowded[at]+1]
		}
		n = p.dated(culprit.keys[0].written, "Put each on a line of its own", "%s", what)
	}
	for i, it := range g.items {
		comma := syntax.Span{Start: it.comma, End: it.comma + 1}
		if _, found := slices.BinarySearch(crowded, i); it.comma > 0 && found {
			n.replace(comma, "")
		}
	}
	for _, i := range crowded {
		gap, indent := g.gapAfter(i), Indent(p.text, g.Start)
		gap.Start += len(strings.TrimRight(p.source(gap), " \t"))
		if !g.top && i+1 < len(g.items) {
			indent += "  "
		}
		n.replace(gap, p.newline+indent)
	}
	for i, it := range g.items {
		comma := syntax.Span{Start: it.comma, End: it.comma + 1}
		if _, found := slices.BinarySearch(crowded, i); it.comma > 0 && !found {
			p.dated(comma, "Remove the comma", "a comma after an argument or block").replace(comma, "")
		}
	}
}

// noteSeparator notes a map's entry that is not followed by exactly a comma or a line end.
func (p *parser) noteSeparator(g *group, i int) {
	switch it := g.items[i]; {
	case g.partial:
	case it.comma > 0 && breaksLine(p.text[it.End:it.comma]):
		comma := syntax.Span{Start: it.comma, End: it.comma + 1}
		p.dated(comma, "Remove the comma", "a comma that starts a line of a map").replace(comma, "")
	case it.comma == 0 && i+1 < len(g.items) && !breaksLine(p.source(g.gapAfter(i))):
		p.dated(g.items[i+1].keys[0].written, "Add the comma", "a map's entries with no comma between them").insert(it.End, ",")
	}
}

// RemoveRepeat is the title of the one fix that can cover others.
const RemoveRepeat = "Remove the repeat"

// firstWins holds the arguments that 0.11 read by itself. Of any other that is repeated, it kept the last.
var firstWins = map[string]bool{
	"count":       true,
	"provider":    true,
	"source":      true,
	"version":     true,
	"alias":       true,
	"description": true,
	"when":        true,
	"on_failure":  true,
}

func (p *parser) noteRepeats(g *group) {
	last := map[string]*item{}
	for _, it := range g.items {
		name := it.keys[0].Name
		earlier := last[name]
		if it.value == nil {
			continue
		}
		last[name] = it
		if earlier == nil || p.Mixed && p.source(earlier.value.Range()) != p.source(it.value.Range()) {
			continue // in a modern module, this is an ordinary slip
		}
		n := p.dated(it.keys[0].written, RemoveRepeat, "the repeated argument %q", name)
		switch same := p.source(earlier.value.Range()) == p.source(it.value.Range()); {
		case !isScalar(earlier.value) || !isScalar(it.value):
			n.Detail = "Lists and maps were merged. Merge them into one argument."
		case !same && firstWins[name]:
			n.Detail = "Keep the one that is meant."
		case earlier.comma > 0:
			n.replace(earlier.Span, "").replace(syntax.Span{Start: earlier.comma, End: earlier.comma + 1}, "")
		default:
			n.replace(WithLine(p.text, earlier.Span), "")
		}
	}
}

func isScalar(value syntax.Expr) bool {
	switch value.(type) {
	case *syntax.Literal, *syntax.Template:
		return true
	}
	return false
}

// WithLine widens a span to its whole lines, if nothing else stands on them.
func WithLine(text string, span syntax.Span) syntax.Span {
	before, after := strings.TrimRight(text[:span.Start], " \t"), strings.TrimLeft(text[span.End:], " \t\r")
	if strings.HasSuffix(before, "\n") && strings.HasPrefix(after, "\n") {
		return syntax.Span{Start: len(before), End: len(text) - len(after) + 1}
	}
	return span
}
