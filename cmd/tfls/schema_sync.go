package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"tfls/cmd/tfls/internal/report"
	"tfls/schema"
)

var (
	errInterrupted = errors.New("interrupted")
	errNoLockFile  = fmt.Errorf("no Pulumi package needs a schema, and no module here has a %s: %w", schema.LockFileName, schema.ErrNotInstalled)
)

func newSchemaSyncCommand() *cobra.Command {
	var options schema.SyncOptions
	var skipRules bool
	cmd := &cobra.Command{
		Use:   "sync [PATH...]",
		Short: "Cache the exact schemas of the installed providers",
		Long: `Cache the exact schemas of the providers that each root module has locked and installed.
Then learn which values each provider refuses, unless that is built in for its release.

This runs those providers, so use it only on projects that you trust. It needs no backend,
credentials or network, and writes nothing in the project.

For a Pulumi YAML program it runs "pulumi package get-schema", which may download a plugin and runs it.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Timeout <= 0 {
				return errors.New("--timeout must be more than zero")
			}
			p, err := new(workspaceFlags).openProject(cmd, args)
			if err != nil {
				return err
			}
			err = syncSchemas(cmd, cmd.OutOrStdout(), p, options)
			if !skipRules && !errors.Is(err, errInterrupted) {
				err = errors.Join(err, learnRules(cmd, lockedRoots(p), options))
			}
			return errors.Join(append(p.Unreadable(), err)...)
		},
	}
	cmd.Flags().StringVar(&options.Program, "program", "", "the `NAME` or path of terraform or tofu (default: as the lock file suggests)")
	cmd.Flags().DurationVar(&options.Timeout, "timeout", 5*time.Minute, "the time allowed for each provider")
	cmd.Flags().BoolVar(&skipRules, "no-rules", false, "stop once the schemas are cached")
	return cmd
}

// syncBeforeCheck lets a project with nothing locked go on, with the built-in schemas.
func syncBeforeCheck(cmd *cobra.Command, p *project) error {
	err := syncSchemas(cmd, cmd.ErrOrStderr(), p, schema.SyncOptions{})
	if errors.Is(err, errNoLockFile) {
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing to sync:", err)
		return nil
	}
	return err
}

// syncSchemas prints a line for each schema that is now cached, and returns the failures.
func syncSchemas(cmd *cobra.Command, w io.Writer, p *project, options schema.SyncOptions) error {
	library, err := schema.Open(schema.Options{CacheDir: schema.DefaultCacheDir(), PulumiHome: schema.DefaultPulumiHome()})
	if err != nil {
		return err
	}
	roots, packages := lockedRoots(p), packagesToSync(p)
	if len(roots)+len(packages) == 0 {
		return errNoLockFile
	}
	if isTerminal(cmd.ErrOrStderr()) {
		options.Progress = func(next schema.SyncProgress) {
			fmt.Fprintln(cmd.ErrOrStderr(), report.Line(fmt.Sprintf("Running %s %s", next.Address, next.Version)))
		}
	}
	ctx, release := interruptible(cmd.Context())
	defer release()
	err = errors.Join(syncProviders(ctx, w, library, roots, options), syncPackages(ctx, w, library, packages, options))
	if ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

func lockedRoots(p *project) (roots []string) {
	for _, dir := range p.Dirs() {
		roots = append(roots, p.Roots(dir)...)
	}
	slices.Sort(roots)
	return slices.DeleteFunc(slices.Compact(roots), func(root string) bool {
		_, err := os.Lstat(filepath.Join(root, schema.LockFileName))
		return err != nil
	})
}

// syncProviders needs each version to be installed in only one of the roots that lock it.
func syncProviders(ctx context.Context, w io.Writer, library *schema.Library, roots []string, options schema.SyncOptions) error {
	cached, failures := map[string]bool{}, map[string]error{}
	for _, root := range roots {
		outcomes, err := library.Sync(ctx, root, options)
		if err != nil && len(outcomes) == 0 {
			failures[root] = fmt.Errorf("cannot sync %s: %w", displayPath(root), err)
		}
		for _, outcome := range outcomes {
			name, state := fmt.Sprintf("%s %s", outcome.Address, outcome.Version), "synced"
			if outcome.AlreadyCached {
				state = "already cached"
			}
			switch {
			case cached[name]:
			case outcome.Err == nil:
				cached[name] = true
				delete(failures, name)
				fmt.Fprintf(w, "%s: %s\n", report.Line(name), state)
			case failures[name] == nil || !errors.Is(outcome.Err, schema.ErrNotInstalled):
				failures[name] = fmt.Errorf("cannot sync %s for %s: %w", name, displayPath(root), outcome.Err)
			}
		}
	}
	var ordered []error
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		ordered = append(ordered, failures[name])
	}
	return errors.Join(ordered...)
}
