package batch

import (
	"fmt"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/cmd/tfls/internal/rewrite"
)

// Formatted is the outcome of formatting files.
type Formatted struct {
	Changes  []rewrite.Change  // in the order of the paths
	Faults   []diag.Diagnostic // for each file that cannot be formatted, why
	Failures []error
}

// Format formats files on all cores, and writes nothing.
func Format(snapshot *analysis.Snapshot, paths []string) (all Formatted) {
	outcomes := make([]Formatted, len(paths))
	each(len(paths), func(i int) {
		err := contain(func() error { return outcomes[i].format(snapshot, paths[i]) })
		if err != nil {
			outcomes[i].Failures = []error{fmt.Errorf("cannot format %s: %w", paths[i], err)}
		}
	})
	for _, outcome := range outcomes {
		all.Changes = append(all.Changes, outcome.Changes...)
		all.Faults = append(all.Faults, outcome.Faults...)
		all.Failures = append(all.Failures, outcome.Failures...)
	}
	return all
}

func (f *Formatted) format(snapshot *analysis.Snapshot, path string) error {
	before, _ := snapshot.Text(path) // a file that cannot be read has a fault
	edits := snapshot.Format(path)
	if len(edits) == 0 {
		if fault, found := snapshot.FormatFault(path); found {
			f.Faults = append(f.Faults, fault)
		}
		return nil
	}
	after, err := syntax.ApplyEdits(before, edits)
	if err == nil {
		f.Changes = append(f.Changes, rewrite.Change{Path: path, Before: before, After: after})
	}
	return err
}
