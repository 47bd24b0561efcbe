package analysis

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/nickel"
	"tfls/analysis/internal/ide/action"
	"tfls/analysis/internal/ide/convert"
	"tfls/analysis/internal/ide/refactor"
	"tfls/analysis/syntax"
)

// actionProviders are asked in order, for files of every Terraform dialect. A feature with actions of its own adds a row.
var actionProviders = []action.Provider{
	action.QuickFixes,
	convert.Actions,
	nickel.Actions,
	action.Suppressions,
	action.Unwrap,
	action.ExtractLocal,
	action.InlineLocal,
	refactor.Actions,
	action.AllSafeFixes,
}

// Action is a quick fix or a refactoring.
type Action = action.Action

// ActionKind groups actions in an editor's menus. Its values are those of the LSP.
type ActionKind = action.Kind

// Change is the edits and file operations of an action.
type Change = action.Change

// FileOperation creates, moves or deletes a file.
type FileOperation = action.FileOperation

// ActionKinds lists the kinds that actions have.
func ActionKinds() []ActionKind {
	return []ActionKind{action.QuickFix, action.Extract, action.Inline, action.Move, action.Rewrite, action.Source, action.FixAll}
}

// Actions lists what can be done at a cursor or selection: of all kinds, or only of the given ones and those below them.
func (s *Snapshot) Actions(ctx context.Context, path string, span syntax.Span, only ...ActionKind) ([]Action, error) {
	if s.engine.IsReadOnly(path) {
		return nil, nil
	}
	request := &action.Request{Snapshot: s.engine, Location: syntax.Location{Path: path, Span: span}, Only: only}
	for _, dir := range slices.Compact(append([]string{filepath.Dir(path)}, s.ReportingFolders(path)...)) {
		report, err := s.Check(ctx, dir)
		if err != nil {
			return nil, err
		}
		for _, d := range report.Diagnostics {
			if d.Path == path {
				request.Diagnostics = append(request.Diagnostics, d)
			} else if echo, ok := s.InTemplate(d); ok && echo.Path == path {
				request.Diagnostics = append(request.Diagnostics, echo)
			}
		}
	}
	request.Diagnostics = diag.Normalize(request.Diagnostics)
	return action.List(ctx, request, s.queriesFor(path).actionProviders()), ctx.Err()
}

// SafeFixes returns the fixes that need no judgement, at most one for each of this snapshot's diagnostics.
// Their edits do not overlap. A fix that would is left for a later round, on the changed text.
// Some fixes are worked out only on request, so a diagnostic's own Fixes are not all there are.
func (s *Snapshot) SafeFixes(ctx context.Context, diagnostics []diag.Diagnostic) []diag.Fix {
	editable := slices.DeleteFunc(slices.Clone(diagnostics), func(d diag.Diagnostic) bool { return s.engine.IsReadOnly(d.Path) })
	return action.SafeFixes(ctx, s.engine, editable)
}
