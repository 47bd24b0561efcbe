package upgrade

import (
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/syntax"
)

// Pick returns the edits of the diagnostics' safe fixes, by file. A fix that touches an earlier one waits for the next round.
func Pick(diagnostics []diag.Diagnostic) map[string][]syntax.Edit {
	picked, taken := map[string][]syntax.Edit{}, map[syntax.Location]bool{}
	for _, d := range diagnostics {
		if len(d.Fixes) == 0 || !d.Fixes[0].Safe {
			continue
		}
		var places []syntax.Location
		for _, edit := range d.Fixes[0].Edits {
			for at := edit.Span.Start; at <= edit.Span.End; at++ {
				places = append(places, syntax.Location{Path: edit.Path, Span: span(at, at)})
			}
		}
		if slices.ContainsFunc(places, func(place syntax.Location) bool { return taken[place] }) {
			continue
		}
		for _, place := range places {
			taken[place] = true
		}
		for _, edit := range d.Fixes[0].Edits {
			picked[edit.Path] = append(picked[edit.Path], edit)
		}
	}
	return picked
}

// applyAll makes the parser's fixes in one pass, since a second would read a rewritten value as an old one.
// They overlap only where a repeated argument is removed, so that goes first.
func applyAll(text string, dated []diag.Diagnostic) string {
	dated = slices.DeleteFunc(slices.Clone(dated), func(d diag.Diagnostic) bool { return len(d.Fixes) == 0 })
	rank := func(d diag.Diagnostic) int {
		if d.Fixes[0].Title == hcl1.RemoveRepeat {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(dated, func(a, b diag.Diagnostic) int { return rank(a) - rank(b) })
	var edits []syntax.Edit
	replaced := make([]bool, len(text)+1)
	collides := func(edit syntax.Edit) bool {
		at := edit.Span
		return slices.Contains(replaced[at.Start:at.End], true) ||
			at.Start == at.End && at.Start > 0 && replaced[at.Start-1] && replaced[at.Start]
	}
	for _, d := range dated {
		if !slices.ContainsFunc(d.Fixes[0].Edits, collides) {
			for _, edit := range d.Fixes[0].Edits {
				for at := edit.Span.Start; at < edit.Span.End; at++ {
					replaced[at] = true
				}
			}
			edits = append(edits, d.Fixes[0].Edits...)
		}
	}
	return edit.Apply(text, 0, edits)
}
