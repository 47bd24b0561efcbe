package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/types"
	"tfls/cmd/tfls/internal/report"
)

func init() { commands = append(commands, newTypeCommand) }

// longestType bounds a printed type, which can be far larger than its source.
const longestType = 20_000

var whyUnknown = map[types.Reason]string{
	types.Untyped:      "the value is declared as any, or with no type",
	types.Dynamic:      "it depends on values that only a run has",
	types.NoSchema:     "the provider has no schema; see `tfls schema list`",
	types.NotInstalled: "the module is not installed; run `terraform get`",
	types.Failed:       "something that it reads has an error; see `tfls check`",
	types.TooLarge:     "it is too large to follow",
}

func newTypeCommand() *cobra.Command {
	var flags workspaceFlags
	cmd := &cobra.Command{
		Use:   "type EXPR [PATH]",
		Short: "Print the inferred type of an expression in a module",
		Example: `  tfls type 'aws_vpc.this[*].id'
  tfls type '"${var.port}"' modules/service`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return errors.New("give one expression, in quotes, and at most one path: tfls type EXPR [PATH]")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := resolvePaths(args[1:])
			if err != nil {
				return err
			}
			workspace, err := flags.workspace()
			if err != nil {
				return err
			}
			dir := paths[0]
			if !isDir(dir) {
				dir = filepath.Dir(dir)
			}
			err = printType(cmd, workspace.Snapshot(nil), dir, args[0])
			if broken := workspace.SchemaErr(); broken != nil {
				return broken
			}
			return err
		},
	}
	flags.addTo(cmd)
	return cmd
}

func printType(cmd *cobra.Command, snapshot *analysis.Snapshot, dir, expression string) error {
	if err := checkConfigs(cmd, snapshot, dir); err != nil {
		return err
	}
	inferred, diagnostics, err := snapshot.TypeOf(cmd.Context(), dir, expression)
	if err != nil {
		return err
	}
	r := &report.Report{
		Diagnostics: slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity > diag.Warning }),
		Name:        displayPath,
		Text: func(path string) string {
			if !filepath.IsAbs(path) {
				return expression
			}
			return textOf(snapshot)(path)
		},
	}
	if err := r.WriteText(cmd.ErrOrStderr(), report.TextOptions{Color: usesColor(cmd.ErrOrStderr(), "auto")}); err != nil {
		return err
	}
	if r.Count(diag.Error) > 0 {
		return errFindings
	}
	if inferred.Kind() == types.Unknown {
		fmt.Fprintf(cmd.ErrOrStderr(), "The type is unknown: %s.\n", cmp.Or(whyUnknown[inferred.Reason()], inferred.Reason().String()))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), report.Harmless(inferred.Pretty(longestType)))
	return err
}
