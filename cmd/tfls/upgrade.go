package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/cmd/tfls/internal/report"
	"tfls/cmd/tfls/internal/rewrite"
)

func init() { commands = append(commands, newUpgradeCommand) }

type upgradeCommand struct {
	workspaceFlags
	diff bool
}

func newUpgradeCommand() *cobra.Command {
	var c upgradeCommand
	cmd := &cobra.Command{
		Use:   "upgrade [PATH...]",
		Short: "Rewrite Terraform 0.11 modules for today's Terraform",
		Long: `Upgrade rewrites what is left of Terraform 0.11 in every module under each folder; a file selects its module.
It keeps comments, and a second run changes nothing. What needs a decision is listed on standard error.

Exit status: 0 no errors are left, 1 some are, 2 could not run.`,
		Example: `  tfls upgrade --diff
  tfls upgrade --dialect 0.11 modules/network`,
		RunE: c.run,
	}
	c.addTo(cmd)
	cmd.Flags().BoolVar(&c.diff, "diff", false, "print the changes as a patch, and write nothing")
	return cmd
}

func (c *upgradeCommand) run(cmd *cobra.Command, args []string) error {
	paths, err := resolvePaths(args)
	if err != nil {
		return err
	}
	workspace, err := c.workspace()
	if err != nil {
		return err
	}
	snapshot := workspace.Snapshot(nil)
	project, err := snapshot.FindProject(cmd.Context(), paths)
	if err != nil {
		return err
	}
	if unreadable := project.Unreadable(); len(unreadable) > 0 {
		return fmt.Errorf("nothing is upgraded: %w", unreadable[0])
	}
	noteForbidden(cmd, project)
	snapshot, err = c.undoInterrupted(cmd, workspace, project.Dirs())
	if err != nil {
		return err
	}
	project, err = snapshot.FindProject(cmd.Context(), paths)
	if err != nil {
		return err
	}
	upgrade, err := snapshot.WithProject(project).Upgrade(cmd.Context(), project.Dirs())
	if err != nil {
		return err
	}
	var changes []rewrite.Change
	for _, path := range slices.Sorted(maps.Keys(upgrade.Texts)) {
		before, _ := snapshot.Text(path)
		changes = append(changes, rewrite.Change{Path: path, Before: before, After: upgrade.Texts[path]})
	}
	if c.diff {
		_, err = io.WriteString(cmd.OutOrStdout(), rewrite.Diff(changes, displayPath))
	} else {
		if err := applyAsOne(cmd, changes); err != nil {
			return err
		}
		for _, change := range changes {
			fmt.Fprintln(cmd.OutOrStdout(), report.Line("upgraded "+displayPath(change.Path)))
		}
	}
	if err != nil {
		return err
	}
	return c.listRemaining(cmd.ErrOrStderr(), snapshot, upgrade)
}

// undoInterrupted returns the files as they were before an upgrade that was killed. Whether a module
// is old is read from its files, so one that is half upgraded would be misread.
func (c *upgradeCommand) undoInterrupted(cmd *cobra.Command, workspace *analysis.Workspace, dirs []string) (*analysis.Snapshot, error) {
	undo, err := rewrite.Interrupted(dirs)
	switch {
	case err != nil:
		return nil, err
	case len(undo) > 0 && c.diff:
		return nil, errors.New("an upgrade here was interrupted: run tfls upgrade without --diff to do it again")
	case len(undo) > 0:
		fmt.Fprintln(cmd.ErrOrStderr(), "an upgrade here was interrupted, so its changes are taken back first")
		err = applyChanges(cmd, undo)
	}
	return workspace.Snapshot(nil), err
}

func applyAsOne(cmd *cobra.Command, changes []rewrite.Change) error {
	_, release := interruptible(cmd.Context())
	defer release()
	return rewrite.ApplyAsOne(changes)
}

func (c *upgradeCommand) listRemaining(stderr io.Writer, snapshot *analysis.Snapshot, upgrade *analysis.Upgrade) error {
	r := &report.Report{Diagnostics: upgrade.Remaining, Name: displayPath, Text: func(path string) string {
		text, changed := upgrade.Texts[path]
		if !changed {
			text, _ = snapshot.Text(path)
		}
		return text
	}}
	if err := r.WriteText(stderr, report.TextOptions{}); err != nil {
		return err
	}
	done := "changed"
	if c.diff {
		done = "would change"
	}
	fmt.Fprintf(
		stderr,
		"%s %s; %s left to review\n",
		report.Plural(len(upgrade.Texts), "file"),
		done,
		report.Plural(len(upgrade.Remaining), "item"),
	)
	if r.Count(diag.Error) > 0 {
		return errFindings
	}
	return nil
}
