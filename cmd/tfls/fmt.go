package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/cmd/tfls/internal/batch"
	"tfls/cmd/tfls/internal/report"
)

func init() { commands = append(commands, newFmtCommand) }

type fmtCommand struct {
	workspaceFlags
	check, diff, ignoreUnknown bool
}

func newFmtCommand() *cobra.Command {
	var c fmtCommand
	cmd := &cobra.Command{
		Use:   "fmt [PATH...]",
		Short: "Format every HCL file under each folder, as terraform fmt does",
		Long: `Format every HCL file under each folder, by default the working one, and list the files that change.
A file selects only itself. A file with a syntax error is reported and left alone.

Exit status: 0 done, 1 a syntax error or, with --check, a file that is not formatted, 2 could not run.`,
		Example: `  tfls fmt
  tfls fmt --check --diff`,
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.check, "check", false, "write nothing, and end with status 1 if a file is not formatted")
	cmd.Flags().BoolVar(&c.diff, "diff", false, "print the changes as a patch, and write nothing")
	cmd.Flags().BoolVar(&c.ignoreUnknown, "ignore-unknown", false, "pass over a named file that tfls does not format")
	return cmd
}

func (c *fmtCommand) run(cmd *cobra.Command, args []string) error {
	collectLessOften(checkHeadroom)
	workspace, err := c.workspace()
	if err != nil {
		return err
	}
	snapshot, files, err := c.filesToFormat(cmd, workspace.Snapshot(nil), args)
	if err != nil {
		return err
	}
	result := batch.Format(snapshot, files)
	if !c.check && !c.diff {
		err = applyChanges(cmd, result.Changes)
		if err != nil {
			return err
		}
	}
	err = c.print(cmd.OutOrStdout(), result)
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	faults := &report.Report{Diagnostics: result.Faults, Name: displayPath, Text: textOf(snapshot)}
	err = faults.WriteText(cmd.ErrOrStderr(), report.TextOptions{Color: usesColor(cmd.ErrOrStderr(), "auto")})
	err = errors.Join(append(result.Failures, err)...)
	if err == nil && (len(result.Faults) > 0 || c.check && len(result.Changes) > 0) {
		return errFindings
	}
	return err
}

func (c *fmtCommand) print(w io.Writer, result batch.Formatted) error {
	if c.diff {
		return printDiff(w, result.Changes)
	}
	for _, change := range result.Changes {
		_, err := fmt.Fprintln(w, report.Path(displayPath(change.Path)))
		if err != nil {
			return err
		}
	}
	return nil
}

// filesToFormat lists, in order, the files among the paths and those under the folders.
// The snapshot that it returns knows which of them Terragrunt units include or read.
func (c *fmtCommand) filesToFormat(cmd *cobra.Command, snapshot *analysis.Snapshot, args []string) (*analysis.Snapshot, []string, error) {
	paths, err := resolvePaths(args)
	if err != nil {
		return nil, nil, err
	}
	files := slices.DeleteFunc(slices.Clone(paths), isDir)
	folders := slices.DeleteFunc(paths, func(path string) bool { return !isDir(path) })
	project, err := snapshot.FindProject(cmd.Context(), folders)
	if err != nil {
		return nil, nil, err
	}
	if unreadable := project.Unreadable(); len(unreadable) > 0 {
		return nil, nil, fmt.Errorf("nothing is formatted: %w", unreadable[0])
	}
	snapshot, err = snapshot.WithProject(project).WithUnitsThatRead(cmd.Context(), files, folders)
	if err != nil {
		return nil, nil, err
	}
	isUnknown := func(file string) bool { return !snapshot.Formats(file) }
	if i := slices.IndexFunc(files, isUnknown); i >= 0 && !c.ignoreUnknown {
		return nil, nil, fmt.Errorf("%s is not a kind of file that tfls formats", displayPath(files[i]))
	}
	files = slices.DeleteFunc(files, isUnknown)
	for _, file := range project.SharedFiles() {
		if slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder+string(filepath.Separator)) }) {
			files = append(files, file)
		}
	}
	dirs := slices.Clone(project.Dirs())
	for _, file := range files {
		dirs = append(dirs, filepath.Dir(file))
	}
	// A broken setting may be the one that excludes a file.
	err = checkConfigs(cmd, snapshot, dirs...)
	if err != nil {
		return nil, nil, err
	}
	for _, dir := range project.Dirs() {
		files = append(files, snapshot.Sources(dir)...)
	}
	return snapshot, formatTargets(snapshot, files), nil
}

// formatTargets follows links, so that a file with several names comes once, and leaves out what is not to be formatted.
func formatTargets(snapshot *analysis.Snapshot, files []string) []string {
	var targets []string
	for _, file := range files {
		target, err := filepath.EvalSymlinks(file)
		isLinkToNothing := err != nil // such as one to a file that each user writes for themselves
		if isLinkToNothing || !snapshot.Formats(file) || snapshot.IsExcluded(file) || snapshot.IsExcluded(target) {
			continue
		}
		if !snapshot.Formats(target) {
			target = file // only the link's name says what the file holds
		}
		targets = append(targets, target)
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}
