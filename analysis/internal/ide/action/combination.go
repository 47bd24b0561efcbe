package action

import (
	"fmt"

	"tfls/analysis/diag"
	"tfls/analysis/internal/ide/edit"
	"tfls/analysis/syntax"
)

// removeExcluded offers to delete either of two arguments that exclude each other.
func removeExcluded(s site, d diag.Diagnostic) (fixes []diag.Fix) {
	// A finding about a missing argument points to no second one.
	if len(d.Related) == 0 {
		return nil
	}
	for _, at := range []syntax.Location{d.Location, d.Related[0].Location} {
		nodes := syntax.PathTo(s.Root(), at.Span.Start+1)
		if at.Path != s.Path || len(nodes) == 0 {
			continue
		}
		if attribute, ok := nodes[len(nodes)-1].(*syntax.Attribute); ok {
			fixes = append(fixes, offer(fmt.Sprintf("Remove %q", attribute.Name.Name), edit.Remove(s.File, attribute.Span))...)
		}
	}
	return fixes
}
