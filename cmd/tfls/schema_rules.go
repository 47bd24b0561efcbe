package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"tfls/cmd/tfls/internal/report"
	"tfls/schema"
)

// learnRules follows the sync of schemas. A provider that cannot be asked is no failure, since its schema serves without rules.
// It writes to standard error, so that the output still has one line for each schema.
func learnRules(cmd *cobra.Command, roots []string, options schema.SyncOptions) error {
	library, err := schema.Open(schema.Options{CacheDir: schema.DefaultCacheDir()})
	if err != nil {
		return err
	}
	if isTerminal(cmd.ErrOrStderr()) {
		options.Progress = func(next schema.SyncProgress) {
			const format = "Learning the rules of %s %s. Its schema is ready, so you may stop this."
			fmt.Fprintln(cmd.ErrOrStderr(), report.Line(fmt.Sprintf(format, next.Address, next.Version)))
		}
	}
	ctx, release := interruptible(cmd.Context())
	defer release()
	for _, root := range roots {
		for _, outcome := range library.LearnRules(ctx, root, options) {
			if outcome.Err != nil && ctx.Err() == nil {
				line := fmt.Sprintf("The rules of %s %s were not learnt: %v", outcome.Address, outcome.Version, outcome.Err)
				fmt.Fprintln(cmd.ErrOrStderr(), report.Line(line))
			}
		}
	}
	if ctx.Err() != nil {
		return errInterrupted
	}
	return nil
}
