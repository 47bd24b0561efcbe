package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tfls/analysis/diag"
	"tfls/cmd/tfls/internal/report"
	"tfls/schema"
	"tfls/schema/get"
)

func init() { commands = append(commands, newGetCommand) }

func newGetCommand() *cobra.Command {
	var flags workspaceFlags
	options := get.Options{Docs: true}
	cmd := &cobra.Command{
		Use:   "get [PATH...]",
		Short: "Download the remote modules, provider schemas and documentation that the roots need",
		Long: `Download into your cache what the root modules under each folder need: remote modules, and the
schemas and documentation of providers. terraform or tofu, and git, do the downloading, so your
mirrors, tokens and checksums apply. It needs no init, backend or cloud credentials, and writes
nothing in the project.

This runs the providers that the project names, so use it only on projects that you trust.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Timeout <= 0 {
				return errors.New("--timeout must be more than zero")
			}
			p, err := flags.openProject(cmd, args)
			if err != nil {
				return err
			}
			return errors.Join(append(p.Unreadable(), download(cmd, cmd.OutOrStdout(), p, options))...)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&options.Program, "program", "", "the `NAME` or path of terraform or tofu (default: the root's own tool)")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", get.DefaultTimeout, "the time allowed for each download")
	cmd.Flags().BoolVar(&options.Update, "update", false, "download branches and ranges of versions again, even if they are under a day old")
	return cmd
}

// download prints a line for each thing that is now cached, and returns the failures.
func download(cmd *cobra.Command, w io.Writer, p *project, options get.Options) error {
	options.CacheDir = schema.DefaultCacheDir()
	if isTerminal(cmd.ErrOrStderr()) {
		options.Started = func(name string) { fmt.Fprintln(cmd.ErrOrStderr(), "Downloading", report.Line(name)) }
	}
	isNeeded := false
	options.Finished = func(outcome get.Outcome) {
		isNeeded = true
		fmt.Fprintf(w, "%s: %s\n", report.Line(outcome.Name), report.Line(stateOf(outcome)))
	}
	ctx, release := interruptible(cmd.Context())
	defer release()
	err := get.Run(ctx, func() (get.Needs, error) { return p.snapshot().Needs(ctx, p.Dirs()) }, options)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err == nil && !isNeeded {
		fmt.Fprintln(w, "Nothing to download.")
	}
	return err
}

func stateOf(outcome get.Outcome) string {
	switch {
	case outcome.Err == nil && outcome.AlreadyCached:
		return "already cached"
	case outcome.Err == nil:
		return "downloaded"
	case outcome.AlreadyCached:
		return "the cached copy stays in use: " + outcome.Err.Error()
	case outcome.Optional:
		return "not available: " + outcome.Err.Error()
	}
	return "failed" // the command ends with the reasons
}

// withoutAdviceToGet returns notices that do not advise the command that has just run.
func withoutAdviceToGet(notices []diag.Diagnostic) []diag.Diagnostic {
	notices = slices.Clone(notices)
	for i, notice := range notices {
		if notice.Gap != nil && notice.Gap.Command == diag.GetCommand {
			notices[i].Gap = &diag.Gap{Subject: notice.Gap.Subject}
		}
	}
	return notices
}
