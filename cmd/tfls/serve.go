package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tfls/server"
)

func init() { commands = append(commands, newServeCommand) }

func newServeCommand() *cobra.Command {
	var flags workspaceFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := flags.options()
			if err != nil {
				return err
			}
			collectLessOften(serveHeadroom)
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			// A write to a client that has vanished must fail, not end the process before its children.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			err = server.Serve(ctx, cmd.InOrStdin(), cmd.OutOrStdout(), server.Options{Version: cmd.Root().Version, Analysis: options})
			if errors.Is(err, server.ErrNoShutdown) {
				return errFindings // the protocol asks for status 1
			}
			return err
		},
	}
	flags.addTo(cmd)
	cmd.Flags().Bool("stdio", true, "accepted for editors that always pass it")
	cmd.Flags().Int("clientProcessId", 0, "accepted for editors that always pass it")
	_ = cmd.Flags().MarkHidden("clientProcessId") // fails only for an undeclared flag
	return cmd
}
