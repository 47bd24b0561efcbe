package action

import (
	"context"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/syntax"
)

// SafeFixes picks at most one safe fix for each diagnostic, such that no two of them collide.
func SafeFixes(ctx context.Context, snapshot *engine.Snapshot, diagnostics []diag.Diagnostic) (fixes []diag.Fix) {
	taken := map[string][]syntax.Span{}
	collides := func(edit syntax.Edit) bool {
		return slices.ContainsFunc(taken[edit.Path], func(span syntax.Span) bool {
			return span.Start == edit.Span.Start || span.Start < edit.Span.End && edit.Span.Start < span.End
		})
	}
	for _, d := range diagnostics {
		for _, fix := range d.Fixes {
			if fix.Safe && !slices.ContainsFunc(fix.Edits, collides) {
				for _, edit := range fix.Edits {
					taken[edit.Path] = append(taken[edit.Path], edit.Span)
				}
				fixes = append(fixes, fix)
				break
			}
		}
	}
	return fixes
}
