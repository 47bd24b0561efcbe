package batch

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/cmd/tfls/internal/rewrite"
)

// maxRounds ends fixes that would undo each other for ever.
const maxRounds = 20

// Fixes is the outcome of applying safe fixes until none is left.
type Fixes struct {
	Changes []rewrite.Change // in order of path
	Count   int
}

// fixer keeps the texts that it edits in memory, so that a fix is only ever applied to the text that it was made for.
type fixer struct {
	workspace *analysis.Workspace
	project   *analysis.Project
	original  map[string]string
	current   map[string]string
	count     int
}

// Fix works out the safe fixes of a project's folders. It writes nothing.
func Fix(ctx context.Context, workspace *analysis.Workspace, project *analysis.Project) (Fixes, error) {
	f := fixer{workspace: workspace, project: project, original: map[string]string{}, current: map[string]string{}}
	dirs := project.Dirs()
	for round := 0; len(dirs) > 0 && round < maxRounds; round++ {
		var err error
		if dirs, err = f.round(ctx, dirs); err != nil {
			return Fixes{}, err
		}
	}
	fixes := Fixes{Count: f.count}
	for _, path := range slices.Sorted(maps.Keys(f.current)) {
		if f.current[path] != f.original[path] {
			fixes.Changes = append(fixes.Changes, rewrite.Change{Path: path, Before: f.original[path], After: f.current[path]})
		}
	}
	return fixes, ctx.Err()
}

// round applies one set of fixes, and returns the folders that may have more.
func (f *fixer) round(ctx context.Context, dirs []string) (again []string, err error) {
	snapshot := f.workspace.Snapshot(maps.Clone(f.current)).WithProject(f.project)
	found := make([][]diag.Fix, len(dirs))
	failures := make([]error, len(dirs))
	each(len(dirs), func(i int) {
		failures[i] = contain(func() error {
			// The check that follows the fixes reports a folder that cannot be read.
			if report, err := snapshot.Check(ctx, dirs[i]); err == nil {
				found[i] = snapshot.SafeFixes(ctx, report.Diagnostics)
			}
			return nil
		})
	})
	edits := map[string][]syntax.Edit{}
	// Folders may share a template. One folder edits it in a round, so no edits collide.
	editor := map[string]string{}
	for i, dir := range dirs {
		if failures[i] != nil {
			return nil, fmt.Errorf("cannot fix %s: %w", dir, failures[i])
		}
		if len(found[i]) > 0 {
			again = append(again, dir)
		}
		for _, fix := range found[i] {
			ready := true
			for _, edit := range fix.Edits {
				if _, held := f.current[edit.Path]; !held {
					if err := f.hold(snapshot, edit.Path); err != nil {
						return nil, err
					}
					editor[edit.Path] = "" // nobody: it may have changed since the check read it
				}
				if other, taken := editor[edit.Path]; taken && other != dir {
					ready = false
				}
			}
			if !ready {
				continue
			}
			f.count++
			for _, edit := range fix.Edits {
				editor[edit.Path], edits[edit.Path] = dir, append(edits[edit.Path], edit)
			}
		}
	}
	for path := range edits {
		if f.current[path], err = rewrite.Edited(f.current[path], edits[path]); err != nil {
			return nil, err
		}
	}
	return again, nil
}

func (f *fixer) hold(snapshot *analysis.Snapshot, path string) error {
	text, ok := snapshot.Text(path)
	if !ok {
		return fmt.Errorf("cannot fix %s: it can no longer be read", path)
	}
	f.original[path], f.current[path] = text, text
	return nil
}
