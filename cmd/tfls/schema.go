package main

import "github.com/spf13/cobra"

func init() { commands = append(commands, newSchemaCommand) }

func newSchemaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "List and sync provider schemas",
	}
	cmd.AddCommand(newSchemaListCommand(), newSchemaSyncCommand())
	return cmd
}
