package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/cmd/tfls/internal/batch"
	"tfls/cmd/tfls/internal/report"
	"tfls/schema/get"
)

func init() { commands = append(commands, newCheckCommand) }

type checkCommand struct {
	workspaceFlags
	format, failOn, color string
	hints, stats, noFold  bool
	get, sync, fix, diff  bool
}

var failingSeverities = map[string]diag.Severity{"error": diag.Error, "warning": diag.Warning, "hint": diag.Hint}

func newCheckCommand() *cobra.Command {
	c := &checkCommand{format: "text", failOn: "error", color: "auto"}
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check every module under each folder",
		Long: `Check every module under each folder, by default the working one. A file selects its module.

Exit status: 0 no errors, 1 errors, 2 could not run.`,
		Example: `  tfls check
  tfls check main.tf
  tfls check --provider helm=3 --fix
  tfls check --write-baseline .tfls-baseline
  tfls check --get --fail-on warning --format github`,
		RunE: c.run,
	}
	c.addTo(cmd)
	addChoice(cmd, &c.format, "format", "the form of the report", "text", "json", "sarif", "github")
	addChoice(cmd, &c.failOn, "fail-on", "the least severity that gives exit status 1", "error", "warning", "hint", "never")
	addChoice(cmd, &c.color, "color", "when to colour the text report", "auto", "always", "never")
	addChoice(cmd, &c.conventions, "conventions", "also report breaches of these rules of tflint's Terraform ruleset", "all", "recommended")
	flags := cmd.Flags()
	flags.Lookup("conventions").NoOptDefVal = "all"
	flags.StringToStringVar(&c.providers, "provider", nil, "check against a release given as `NAME=VERSION`, such as aws=6, whatever is locked")
	flags.BoolVar(&c.strict, "strict", false, "warn where a string is given for a number or bool and may not convert")
	flags.BoolVar(&c.hints, "hints", false, "also report what is unused or old-fashioned")
	flags.BoolVar(&c.stats, "stats", false, "report the share of references whose type is known")
	flags.BoolVar(&c.noFold, "no-fold", false, "print every diagnostic and notice in full, however many")
	flags.BoolVar(&c.get, "get", false, "first download the remote modules and provider schemas, which runs the providers")
	flags.BoolVar(&c.sync, "sync", false, "first cache the schemas of the installed providers, which runs them")
	flags.BoolVar(&c.fix, "fix", false, "apply the safe fixes, then report what is left")
	flags.BoolVar(&c.diff, "diff", false, "print the safe fixes as a diff, and change nothing")
	c.baseline.addTo(cmd)
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	if c.diff && c.format != "text" {
		return fmt.Errorf("--diff prints a diff, so it cannot go with --format %s", c.format)
	}
	p, err := c.openProject(cmd, args)
	if err != nil {
		return err
	}
	failures := slices.Clone(p.Unreadable())
	if c.get {
		if err := download(cmd, cmd.ErrOrStderr(), p, get.Options{}); errors.Is(err, errInterrupted) {
			return err
		} else if err != nil {
			failures = append(failures, err)
		}
	}
	if c.sync {
		if err := syncBeforeCheck(cmd, p); errors.Is(err, errInterrupted) {
			return err
		} else if err != nil {
			failures = append(failures, err)
		}
	}
	snapshot := p.snapshot()
	result := c.check(cmd, p, snapshot)
	out := cmd.OutOrStdout()
	// Fixes wait for a complete run, since a broken setting may be the one that forbids them.
	if (c.fix || c.diff) && len(failures)+len(result.Failures) == 0 {
		if err := c.applyFixes(cmd, p); err != nil {
			return err
		}
		if !c.diff {
			snapshot = p.snapshot()
			result = c.check(cmd, p, snapshot)
		}
	}
	if c.diff {
		out = cmd.ErrOrStderr()
	}
	failures = append(failures, result.Failures...)
	// An incomplete run would drop the entries of what it did not check.
	if len(failures) == 0 {
		err = c.baseline.update(cmd, args, p, snapshot, &result)
		if err != nil {
			return err
		}
	}
	if err := c.print(out, c.report(snapshot, result, failures), result.Stats.Files); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	least, canFail := failingSeverities[c.failOn]
	fails := func(d diag.Diagnostic) bool { return d.Severity <= least }
	if len(failures) == 0 && canFail && slices.ContainsFunc(result.Diagnostics, fails) {
		return errFindings
	}
	return errors.Join(failures...)
}

func (c *checkCommand) check(cmd *cobra.Command, p *project, snapshot *analysis.Snapshot) batch.Result {
	options := batch.Options{Least: diag.Warning, Done: new(atomic.Int64)}
	if !c.fix && !c.diff {
		options.Checked = snapshot.Release
	}
	if c.hints || c.failOn == "hint" {
		options.Least = diag.Hint
	}
	defer showProgress(cmd.ErrOrStderr(), func() string {
		return fmt.Sprintf("Checked %d of %s", options.Done.Load(), report.Plural(len(p.Dirs()), "folder"))
	})()
	result := batch.Merge(batch.Check(cmd.Context(), snapshot, p.Dirs(), options), displayPath)
	if err := p.workspace.SchemaErr(); err != nil {
		result.Failures = append(result.Failures, err)
	}
	if err := configErr(result.Diagnostics); err != nil {
		result.Failures = append(result.Failures, err)
	}
	return result
}

func (c *checkCommand) applyFixes(cmd *cobra.Command, p *project) error {
	fixes, err := batch.Fix(cmd.Context(), p.Dirs(), func(texts map[string]string) batch.Fixer {
		return p.workspace.Snapshot(texts).WithProject(p.Project)
	})
	if err != nil {
		return err
	}
	verb := "Fixed"
	if c.diff {
		verb, err = "Would fix", printDiff(cmd.OutOrStdout(), fixes.Changes)
	} else {
		err = applyChanges(cmd, fixes.Changes)
	}
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "%s %s in %s.\n", verb, report.Plural(fixes.Count, "problem"), report.Plural(len(fixes.Changes), "file"))
	}
	return err
}

func (c *checkCommand) report(snapshot *analysis.Snapshot, result batch.Result, failures []error) *report.Report {
	r := &report.Report{Diagnostics: result.Diagnostics, Notices: result.Notices, Name: displayPath, Text: textOf(snapshot)}
	r.Baselined = len(result.Baselined)
	for _, failure := range failures {
		r.Failures = append(r.Failures, failure.Error())
	}
	if c.get {
		r.Notices = withoutAdviceToGet(r.Notices)
	}
	if c.stats {
		r.Stats = &result.Stats
	}
	return r
}

// textOf gives "" for a file that cannot be read, of which a report then shows no excerpt.
func textOf(snapshot *analysis.Snapshot) func(path string) string {
	return func(path string) string {
		text, _ := snapshot.Text(path)
		return text
	}
}

func (c *checkCommand) print(w io.Writer, r *report.Report, files int) (err error) {
	switch c.format {
	case "json":
		return r.WriteJSON(w)
	case "sarif":
		r.Name = repositoryPath()
		return r.WriteSARIF(w, currentVersion())
	case "github":
		r.Name = repositoryPath()
		err = r.WriteGitHub(w, !c.noFold)
	default:
		err = r.WriteText(w, report.TextOptions{Color: usesColor(w, c.color), Fold: !c.noFold})
	}
	if err == nil {
		_, err = fmt.Fprintf(w, "Checked %s: %s.\n", report.Plural(files, "file"), r.Tally())
	}
	return err
}

// repositoryPath names paths from the top of the checkout in a GitHub job, whose step may run in a subfolder.
func repositoryPath() func(path string) string {
	top, err := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE"))
	if err != nil || !filepath.IsAbs(top) {
		return displayPath
	}
	return func(path string) string {
		if relative, err := filepath.Rel(top, path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
		return displayPath(path)
	}
}
