package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"tfls/analysis/diag"
	"tfls/cmd/tfls/internal/report"
)

func init() { commands = append(commands, newCheckCommand) }

func newCheckCommand() *cobra.Command {
	var flags workspaceFlags
	format := "text"
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check every module under each folder",
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := resolvePaths(args)
			if err != nil {
				return err
			}
			workspace, err := flags.workspace()
			if err != nil {
				return err
			}
			snapshot := workspace.Snapshot(nil)
			project, err := snapshot.FindProject(cmd.Context(), paths)
			if err != nil {
				return err
			}
			snapshot = snapshot.WithProject(project)
			r := &report.Report{Name: displayPath, Text: func(path string) string {
				text, _ := snapshot.Text(path)
				return text
			}}
			for _, dir := range project.Dirs() {
				checked, err := snapshot.Check(cmd.Context(), dir)
				if err != nil {
					return err
				}
				for _, d := range checked.Diagnostics {
					if d.Severity <= diag.Warning {
						r.Diagnostics = append(r.Diagnostics, d)
					}
				}
			}
			r.Diagnostics = diag.Normalize(r.Diagnostics)
			if format == "json" {
				err = r.WriteJSON(cmd.OutOrStdout())
			} else if err = r.WriteText(cmd.OutOrStdout(), report.TextOptions{}); err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), r.Tally())
			}
			if err == nil && r.Count(diag.Error) > 0 {
				return errFindings
			}
			return err
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "warn where a value fits only after conversion")
	addChoice(cmd, &format, "format", "the form of the report", "text", "json")
	return cmd
}
