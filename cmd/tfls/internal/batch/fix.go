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

// Fixer finds fixes in one state of the files. An *analysis.Snapshot is one.
type Fixer interface {
	Checker
	SafeFixes(ctx context.Context, diagnostics []diag.Diagnostic) []diag.Fix
	Text(path string) (string, bool)
}

var _ Fixer = (*analysis.Snapshot)(nil)

// drafts holds files in memory while they are edited, so that a fix only ever meets the text that it was made for.
type drafts struct {
	original, current map[string]string
	parsed            map[string]bool // the folders that have been free of syntax errors
	count             int
}

// Fix works out the safe fixes of the folders, and writes nothing. The function lays texts over the disk.
func Fix(ctx context.Context, dirs []string, over func(texts map[string]string) Fixer) (Fixes, error) {
	d := drafts{original: map[string]string{}, current: map[string]string{}, parsed: map[string]bool{}}
	for round := 0; len(dirs) > 0; round++ {
		if round == maxRounds {
			return Fixes{}, fmt.Errorf("the fixes in %s do not come to an end, so nothing was changed", dirs[0])
		}
		var err error
		dirs, err = d.round(ctx, over(maps.Clone(d.current)), dirs)
		if err != nil {
			return Fixes{}, err
		}
	}
	fixes := Fixes{Count: d.count}
	for _, path := range slices.Sorted(maps.Keys(d.current)) {
		if d.current[path] != d.original[path] {
			fixes.Changes = append(fixes.Changes, rewrite.Change{Path: path, Before: d.original[path], After: d.current[path]})
		}
	}
	return fixes, ctx.Err()
}

// proposal is what one folder asks for in a round.
type proposal struct {
	fixes  []diag.Fix
	parses bool
	err    error
}

func propose(ctx context.Context, fixer Fixer, dir string) (p proposal) {
	p.err = contain(func() error {
		report, err := fixer.Check(ctx, dir)
		if err == nil {
			p.fixes = fixer.SafeFixes(ctx, report.Diagnostics)
			p.parses = !slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.Syntax })
		}
		return err
	})
	return p
}

// round applies one set of fixes, and returns the folders that may have more.
func (d *drafts) round(ctx context.Context, fixer Fixer, dirs []string) (again []string, err error) {
	proposals := make([]proposal, len(dirs))
	each(len(dirs), func(i int) { proposals[i] = propose(ctx, fixer, dirs[i]) })
	edits := map[string][]syntax.Edit{}
	editors := map[string]string{}
	for i, p := range proposals {
		dir := dirs[i]
		if p.err != nil {
			return nil, fmt.Errorf("cannot fix %s: %w", dir, p.err)
		}
		if d.parsed[dir] && !p.parses {
			return nil, fmt.Errorf("a fix would leave a syntax error in %s, so nothing was changed (this is a bug in tfls)", dir)
		}
		d.parsed[dir] = p.parses
		if len(p.fixes) > 0 {
			again = append(again, dir)
		}
		for _, fix := range p.fixes {
			if ready, err := d.claim(fixer, fix, dir, editors); err != nil {
				return nil, err
			} else if ready {
				d.count++
				for _, edit := range fix.Edits {
					edits[edit.Path] = append(edits[edit.Path], edit)
				}
			}
		}
	}
	for path := range edits {
		d.current[path], err = syntax.ApplyEdits(d.current[path], edits[path])
		if err != nil {
			return nil, err
		}
	}
	return again, nil
}

// claim reports whether a folder may edit a fix's files in this round. Folders may share a file, so
// each file has one editor. One that is not held yet has none: it may have changed since the check read it.
func (d *drafts) claim(fixer Fixer, fix diag.Fix, dir string, editors map[string]string) (ready bool, err error) {
	const nobody = ""
	ready = true
	for _, edit := range fix.Edits {
		if _, held := d.current[edit.Path]; !held {
			text, ok := fixer.Text(edit.Path)
			if !ok {
				return false, fmt.Errorf("cannot fix %s: it cannot be read", edit.Path)
			}
			d.original[edit.Path], d.current[edit.Path], editors[edit.Path] = text, text, nobody
		}
		if _, taken := editors[edit.Path]; !taken {
			editors[edit.Path] = dir
		}
		ready = ready && editors[edit.Path] == dir
	}
	return ready, nil
}
