package main

import "github.com/spf13/cobra"

func init() { commands = append(commands, newSchemaCommand) }

func newSchemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "List and sync provider schemas",
		// Without these two, cobra answers a misspelt subcommand with help and success.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newSchemaListCommand(), newSchemaSyncCommand())
	return cmd
}
