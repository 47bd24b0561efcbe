package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/cmd/tfls/internal/batch"
	"tfls/cmd/tfls/internal/report"
	"tfls/cmd/tfls/internal/rewrite"
)

// baselineFlags are the flags of check that choose, record and prune a baseline.
type baselineFlags struct {
	read, write string
	prune, none bool
}

func (f *baselineFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.read, "baseline", "", "report only the findings that the baseline in `FILE` lacks")
	flags.StringVar(&f.write, "write-baseline", "", "record today's findings in `FILE`; "+analysis.BaselineFileName+" needs no flag later")
	flags.BoolVar(&f.prune, "prune-baseline", false, "remove the findings that are gone from the baseline")
	flags.BoolVar(&f.none, "no-baseline", false, "also report the findings that the baseline holds")
	cmd.MarkFlagsMutuallyExclusive("no-baseline", "baseline")
	cmd.MarkFlagsMutuallyExclusive("no-baseline", "write-baseline", "prune-baseline")
	cmd.MarkFlagsMutuallyExclusive("diff", "write-baseline", "prune-baseline")
}

// configure says which baseline the check applies. Recording one needs every finding, so it applies none.
func (f *baselineFlags) configure(options *analysis.Options) (err error) {
	options.NoBaseline = f.none || f.write != ""
	if f.read != "" && !options.NoBaseline {
		options.Baseline, err = resolvePath(f.read)
		if err != nil {
			return fmt.Errorf("cannot read the baseline %s: %w", f.read, withoutPath(err))
		}
	}
	return nil
}

// update records or prunes a baseline, if that is asked for, after a complete run over the paths in args.
func (f *baselineFlags) update(cmd *cobra.Command, args []string, p *project, snapshot *analysis.Snapshot, result *batch.Result) error {
	if f.write == "" && !f.prune {
		return nil
	}
	paths, err := resolvePaths(args)
	if err != nil {
		return err
	}
	// A folder that was deleted is not among the project's, but lies under one of the paths.
	isChecked := func(dir string) bool {
		_, found := slices.BinarySearch(p.Dirs(), dir)
		return found || slices.ContainsFunc(paths, func(top string) bool {
			relative, err := filepath.Rel(top, dir)
			return err == nil && filepath.IsLocal(relative)
		})
	}
	if f.prune {
		return pruneBaselines(cmd, p, snapshot, result, isChecked)
	}
	return f.record(cmd, snapshot, result, isChecked)
}

func (f *baselineFlags) record(cmd *cobra.Command, s *analysis.Snapshot, result *batch.Result, isChecked func(string) bool) error {
	dir, name := filepath.Split(f.write)
	dir, err := resolvePath(dir + ".")
	if err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", f.write, withoutPath(err))
	}
	path := filepath.Join(dir, name)
	change := changeOf(s, path)
	change.After, err = s.RecordBaseline(path, result.Diagnostics, isChecked)
	if err != nil {
		return fmt.Errorf("cannot write the baseline %s: %w", f.write, withoutPath(err))
	}
	err = applyChanges(cmd, []rewrite.Change{change})
	if err != nil {
		return err
	}
	var left []diag.Diagnostic
	for _, d := range result.Diagnostics {
		if d.Code == diag.Config {
			left = append(left, d)
		} else {
			result.Baselined = append(result.Baselined, d)
		}
	}
	result.Diagnostics = left
	fmt.Fprintf(cmd.ErrOrStderr(), "Recorded %s in %s.\n", report.Plural(len(result.Baselined), "finding"), report.Line(displayPath(path)))
	if name != analysis.BaselineFileName {
		fmt.Fprintf(cmd.ErrOrStderr(), "To apply it, name it with --baseline, or with the setting baseline in %s.\n", analysis.ConfigFileName)
	}
	return nil
}

// pruneBaselines prunes each baseline that applies to a checked folder.
func pruneBaselines(cmd *cobra.Command, p *project, s *analysis.Snapshot, result *batch.Result, isChecked func(string) bool) error {
	var changes []rewrite.Change
	for _, dir := range p.Dirs() {
		path := s.BaselinePath(dir)
		if path == "" || slices.ContainsFunc(changes, func(c rewrite.Change) bool { return c.Path == path }) {
			continue
		}
		change := changeOf(s, path)
		var err error
		change.After, err = s.PruneBaseline(path, result.Baselined, isChecked)
		if err != nil {
			return fmt.Errorf("cannot prune the baseline %s: %w", displayPath(path), withoutPath(err))
		}
		changes = append(changes, change)
	}
	if len(changes) == 0 {
		return errors.New("there is no baseline to prune: name one with --baseline")
	}
	err := applyChanges(cmd, changes)
	if err != nil {
		return err
	}
	for _, change := range changes {
		removed := max(strings.Count(change.Before, "\n\"")-strings.Count(change.After, "\n\""), 0) // an entry starts with a quoted path
		fmt.Fprintf(cmd.ErrOrStderr(), "Pruned %s from %s.\n", report.Plural(removed, "finding"), report.Line(displayPath(change.Path)))
	}
	return nil
}

// changeOf starts a change to a file that need not exist yet.
func changeOf(snapshot *analysis.Snapshot, path string) rewrite.Change {
	if _, err := os.Lstat(path); err != nil {
		return rewrite.Change{Path: path, Kind: rewrite.Create}
	}
	before, _ := snapshot.Text(path) // if it cannot be read, writing it fails with the cause
	return rewrite.Change{Path: path, Before: before}
}
