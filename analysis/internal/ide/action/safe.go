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
	collides := func(change syntax.Edit) bool {
		return slices.ContainsFunc(taken[change.Path], func(span syntax.Span) bool {
			return span.Start == change.Span.Start || span.Start < change.Span.End && change.Span.Start < span.End
		})
	}
	for _, d := range diagnostics {
		for _, fix := range fixesOf(ctx, snapshot, d, true) {
			if !slices.ContainsFunc(fix.Edits, collides) {
				for _, change := range fix.Edits {
					taken[change.Path] = append(taken[change.Path], change.Span)
				}
				fixes = append(fixes, fix)
				break
			}
		}
	}
	return fixes
}

// AllSafeFixes offers a file's safe fixes as one action, which an editor can run on save.
func AllSafeFixes(ctx context.Context, request *Request) []Action {
	if !request.AsksFor(FixAll) {
		return nil
	}
	action := Action{Title: "Apply all safe fixes", Kind: FixAll}
	for _, fix := range SafeFixes(ctx, request.Snapshot, request.Diagnostics) {
		action.Edits = append(action.Edits, fix.Edits...)
	}
	if len(action.Edits) == 0 {
		return nil
	}
	return []Action{action}
}
