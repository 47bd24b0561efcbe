package analysis

import (
	"context"

	"tfls/analysis/diag"
	"tfls/analysis/internal/action"
)

// SafeFixes returns the fixes that need no judgement, at most one for each of this snapshot's diagnostics.
// Their edits do not overlap. A fix that would is left for a later round, on the changed text.
// Some fixes are worked out only on request, so a diagnostic's own Fixes are not all there are.
func (s *Snapshot) SafeFixes(ctx context.Context, diagnostics []diag.Diagnostic) []diag.Fix {
	return action.SafeFixes(ctx, s.engine, diagnostics)
}
