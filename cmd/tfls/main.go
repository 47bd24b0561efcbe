// Command tfls is a language server and batch checker for infrastructure configurations.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tfls/cmd/tfls/internal/batch"
	"tfls/cmd/tfls/internal/report"
	"tfls/cmd/tfls/internal/rewrite"
)

// The exit statuses.
const (
	exitClean     = 0
	exitFindings  = 1
	exitCannotRun = 2
)

// errFindings ends a command that has printed what it found. Any other error means that it could not run.
var errFindings = errors.New("faults were found")

// commands holds a constructor for each command. Each command's file adds its own.
var commands []func() *cobra.Command

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run runs one command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintln(stderr, "tfls:", report.Harmless(batch.InternalError(fault).Error()))
			status = exitCannotRun
		}
	}()
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean the process's own
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.InitDefaultCompletionCmd(args...) // only now, since it keeps the writer
	refuseUnknownSubcommands(root)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintln(stderr, "tfls:", report.Harmless(err.Error()))
		return exitCannotRun
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tfls",
		Short: "Check the types in Terraform and OpenTofu configurations, with no init",
		Long: `tfls infers the type of every expression from provider schemas, with no terraform init.

Exit status: 0 no errors, 1 errors, 2 could not run.`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, cmd.CommandPath())
	})
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	return root
}

// refuseUnknownSubcommands mends groups such as `schema`, where cobra answers a misspelt word with help and success.
func refuseUnknownSubcommands(root *cobra.Command) {
	for _, group := range root.Commands() {
		if !group.Runnable() {
			group.Args = cobra.NoArgs
			group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

// interruptible returns a context that a signal ends, for work that must clean up after itself.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

// applyChanges holds off signals until every file is written.
func applyChanges(cmd *cobra.Command, changes []rewrite.Change) error {
	_, release := interruptible(cmd.Context())
	defer release()
	return rewrite.Apply(changes)
}
