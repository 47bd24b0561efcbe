package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"tfls/analysis/diag"
)

func init() { commands = append(commands, newExplainCommand) }

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [CODE]",
		Short: "Explain a diagnostic code, or list them all",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, code := range diag.Codes() {
				if len(args) == 0 {
					names = append(names, cobra.CompletionWithDesc(code.Name, code.Title))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listCodes(cmd.OutOrStdout())
			}
			name := strings.Trim(args[0], "[]") // as the text report prints it
			code := diag.Lookup(name)
			if code == nil {
				return fmt.Errorf("there is no code %q. %s", name, diag.CodeAdvice(name))
			}
			_, err := io.WriteString(cmd.OutOrStdout(), explanation(code))
			return err
		},
	}
}

func listCodes(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, code := range diag.Codes() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", code.Name, code.Severity, code.Title)
	}
	return table.Flush()
}

func explanation(code *diag.Code) string {
	const width = 80
	text := fmt.Sprintf("%s (%s): %s\n\n%s\n", code.Name, code.Severity, code.Title, wordwrap.WrapString(code.Explanation, width))
	if code.Example != "" {
		text += "\nExample:\n\n    " + strings.ReplaceAll(strings.TrimRight(code.Example, "\n"), "\n", "\n    ") + "\n"
	}
	return text
}
