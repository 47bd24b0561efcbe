// Package batch checks many folders at once, and merges their reports into one.
package batch

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tfls/analysis"
	"tfls/analysis/diag"
)

// Checker checks one folder. An *analysis.Snapshot is one.
type Checker interface {
	Check(ctx context.Context, dir string) (*analysis.Report, error)
}

// Options adjusts Check.
type Options struct {
	// Least is the least serious severity to keep. Notices are always kept, and so are the hints of a folder with conventions.
	Least diag.Severity
	// Done, if set, counts the folders that are finished.
	Done *atomic.Int64
	// Checked, if set, is given each folder's report.
	Checked func(dir string, report *analysis.Report)
}

// Folder is the outcome for one folder. It keeps no tree, so a run's memory does not grow with its input.
type Folder struct {
	Dir         string
	Diagnostics []diag.Diagnostic
	Baselined   []diag.Diagnostic
	Stats       analysis.Stats
	Err         error
}

// Check checks folders on all cores. A failure in one, even a panic, does not stop the others.
func Check(ctx context.Context, checker Checker, dirs []string, options Options) []Folder {
	folders := make([]Folder, len(dirs))
	each(len(dirs), func(i int) {
		folders[i].Dir = dirs[i]
		folders[i].Err = contain(func() error { return folders[i].check(ctx, checker, options) })
		if options.Done != nil {
			options.Done.Add(1)
		}
	})
	return folders
}

func (f *Folder) check(ctx context.Context, checker Checker, options Options) error {
	report, err := checker.Check(ctx, f.Dir)
	if err != nil {
		return err
	}
	f.Stats, f.Baselined = report.Stats, report.Baselined
	if options.Checked != nil {
		options.Checked(f.Dir, report)
	}
	for _, d := range report.Diagnostics {
		if d.Severity <= options.Least || d.Severity == diag.Notice || report.Conventions {
			f.Diagnostics = append(f.Diagnostics, d)
		}
	}
	return nil
}

// each hands out runs of indexes, in order. Neighbouring folders tend to share the modules
// that they call, which two cores would both check. The runs shorten so that all end together.
// The work must contain its own panics.
func each(n int, work func(i int)) {
	const longestRun = 64
	cores := runtime.GOMAXPROCS(0)
	var workers errgroup.Group
	workers.SetLimit(cores)
	for next := 0; next < n; {
		start, end := next, next+min(max((n-next)/(4*cores), 1), longestRun)
		workers.Go(func() error {
			for i := start; i < end; i++ {
				work(i)
			}
			return nil
		})
		next = end
	}
	_ = workers.Wait() // none fails
}

// Result is the outcome of a run. It does not depend on which core was faster.
type Result struct {
	Diagnostics []diag.Diagnostic // in order of place, each once
	Notices     []diag.Diagnostic // each once, at the first place where it applies
	Baselined   []diag.Diagnostic // those that a baseline holds, of any severity
	Stats       analysis.Stats
	Failures    []error
}

// Merge joins the folders' outcomes. The function gives the name under which a folder is shown.
func Merge(folders []Folder, name func(dir string) string) Result {
	result := Result{Stats: analysis.Stats{Unknown: map[string]int{}}}
	noticed := map[string]bool{}
	for _, f := range folders {
		if f.Err != nil {
			result.Failures = append(result.Failures, fmt.Errorf("cannot check %s: %w", name(f.Dir), f.Err))
		}
		for _, d := range f.Diagnostics {
			if d.Severity != diag.Notice {
				result.Diagnostics = append(result.Diagnostics, d)
			} else if !noticed[d.Summary] {
				noticed[d.Summary] = true
				result.Notices = append(result.Notices, d)
			}
		}
		result.Baselined = append(result.Baselined, f.Baselined...)
		result.Stats.Files += f.Stats.Files
		result.Stats.References += f.Stats.References
		result.Stats.Typed += f.Stats.Typed
		for reason, count := range f.Stats.Unknown {
			result.Stats.Unknown[reason] += count
		}
	}
	// Of a diagnostic that two folders grade differently, the graver stays.
	slices.SortStableFunc(result.Diagnostics, func(a, b diag.Diagnostic) int { return int(a.Severity) - int(b.Severity) })
	result.Diagnostics = diag.Normalize(result.Diagnostics)
	result.Baselined = diag.Normalize(result.Baselined)
	return result
}
