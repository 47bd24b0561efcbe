package main

import "github.com/spf13/cobra"

func init() { commands = append(commands, newReadsCommand) }

func newReadsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reads FILE",
		Short: "Tell by the exit status whether tfls reads a file",
		Long: `Tell whether tfls reads a file: by its name, or because a Terragrunt unit includes or reads it.
Editors ask this about a file such as env.hcl, whose name does not say which tool it is for.

Exit status: 0 it does, 1 it does not, 2 could not run.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := resolvePaths(args)
			if err != nil {
				return err
			}
			workspace, err := new(workspaceFlags).workspace()
			if err != nil {
				return err
			}
			isRead, err := workspace.Snapshot(nil).Reads(cmd.Context(), paths[0])
			if err == nil && !isRead {
				return errFindings
			}
			return err
		},
	}
}
