package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/cmd/tfls/internal/report"
	"tfls/schema"
)

func newSchemaListCommand() *cobra.Command {
	var flags workspaceFlags
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "Show which schema each provider gets, and why",
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := flags.openProject(cmd, args)
			if err != nil {
				return err
			}
			snapshot := p.snapshot()
			if err := checkConfigs(cmd, snapshot, p.Dirs()...); err != nil {
				return err
			}
			return errors.Join(append(p.Unreadable(), listSchemas(cmd.OutOrStdout(), snapshot, p.Dirs()))...)
		},
	}
	flags.addTo(cmd)
	return cmd
}

func listSchemas(w io.Writer, snapshot *analysis.Snapshot, dirs []string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(report.Line(cell), "\t", " ")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("MODULE", "PROVIDER", "SCHEMA", "FIT", "WHY")
	for _, dir := range dirs {
		for _, provider := range snapshot.Providers(dir) {
			choice := provider.Choice
			origin, fit := choice.Origin.String(), "-"
			if choice.Provider != nil {
				origin, fit = strings.TrimSpace(origin+" "+choice.Provider.Version), choice.Fit.String()
			}
			row(displayPath(dir), provider.Address.String(), origin, fit, choice.Reason)
		}
		for _, used := range snapshot.Packages(dir) {
			fit := "-"
			if used.Choice.Exact {
				fit = schema.Exact.String()
			} else if used.Choice.Package != nil {
				fit = "other version"
			}
			row(displayPath(dir), "pulumi/"+used.Need.Name, strings.TrimSpace(used.Origin().String()+" "+used.Choice.Version), fit, used.Reason())
		}
	}
	return table.Flush()
}
