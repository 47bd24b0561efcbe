package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/cmd/tfls/internal/report"
)

// checkConfigs prints the faults of the folders' configuration files, for a command that has no report to hold them.
func checkConfigs(cmd *cobra.Command, snapshot *analysis.Snapshot, dirs ...string) error {
	var faults []diag.Diagnostic
	for _, dir := range dirs {
		faults = append(faults, snapshot.ConfigDiagnostics(dir)...)
	}
	r := &report.Report{Diagnostics: diag.Normalize(faults), Name: displayPath, Text: textOf(snapshot)}
	err := r.WriteText(cmd.ErrOrStderr(), report.TextOptions{Color: usesColor(cmd.ErrOrStderr(), "auto")})
	return cmp.Or(configErr(r.Diagnostics), err)
}

func configErr(diagnostics []diag.Diagnostic) error {
	for _, d := range diagnostics {
		if d.Code == diag.Config && d.Severity == diag.Error {
			return fmt.Errorf("%s has errors, so this run is not the one that it asks for", displayPath(d.Path))
		}
	}
	return nil
}
