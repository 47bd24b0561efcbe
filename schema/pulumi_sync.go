package schema

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-version"

	"tfls/schema/pulumi"
)

// PackageNeed is a Pulumi package that a program uses.
type PackageNeed struct {
	Name    string
	Version string // of the plugin; "" for whichever Pulumi picks
	// Source and Parameters are those of the project's `packages` section, if it has any.
	Source     string
	Parameters []string
	// PackageVersion is that of the package which the parameters make, if the project declares it.
	PackageVersion string
	// Server is where the plugin is downloaded from, if not from Pulumi's default.
	Server string
}

// SchemaVersion is the version that the schema must have, or "". A plugin that
// takes parameters makes a package with a version of its own.
func (n PackageNeed) SchemaVersion() string {
	if len(n.Parameters) > 0 {
		return n.PackageVersion
	}
	return n.Version
}

// SyncPulumi caches a package's schema through `pulumi package get-schema`, run in
// the project's folder, unless the version that is needed is cached already. Pulumi
// may download the plugin, and runs it, so call this only on the user's word.
// A timeout of zero means five minutes.
func (l *Library) SyncPulumi(
	ctx context.Context,
	dir string,
	need PackageNeed,
	timeout time.Duration,
) (schemaVersion string, alreadyCached bool, err error) {
	if l.cache.dir == "" {
		return "", false, errors.New("there is no folder for the schema cache: set TFLS_CACHE_DIR")
	}
	if need.Name == "" || strings.Trim(strings.ToLower(need.Name), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return "", false, fmt.Errorf("%q is not the name of a package", need.Name)
	}
	if wanted := need.SchemaVersion(); wanted != "" {
		if choice := l.PulumiPackage(need.Name, wanted); choice.Exact && choice.Origin != "given" {
			return wanted, true, nil
		}
	}
	fetched, err := getSchema(ctx, dir, need, cmp.Or(timeout, defaultSyncTimeout))
	if err != nil {
		return "", false, err
	}
	name := need.Name
	schemaVersion = cmp.Or(need.SchemaVersion(), fetched.Version)
	if _, err := version.NewSemver(schemaVersion); err == nil {
		name += "-" + schemaVersion
	}
	if err := storePackage(filepath.Join(l.packages.dir("synced"), name+".pack"), "", fetched); err != nil {
		return "", false, l.cache.unwritable(err)
	}
	return schemaVersion, false, nil
}

func getSchemaArguments(source string, need PackageNeed) []string {
	arguments := []string{"package", "get-schema"}
	if need.Server != "" {
		arguments = append(arguments, "--server="+need.Server)
	}
	// After "--", nothing from the project's files can pass for a flag.
	return append(append(arguments, "--", source), need.Parameters...)
}

func getSchema(ctx context.Context, dir string, need PackageNeed, timeout time.Duration) (*pulumi.Package, error) {
	program, err := findProgram("pulumi", Address{})
	if err != nil {
		return nil, err
	}
	source := cmp.Or(need.Source, need.Name)
	if need.Version != "" {
		source += "@" + need.Version
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("pulumi did not finish in %s and was stopped", timeout))
	defer cancel()
	command := exec.CommandContext(ctx, program, getSchemaArguments(source, need)...)
	var stderr bytes.Buffer
	command.Dir, command.Stderr, command.WaitDelay = dir, &stderr, time.Second
	command.Env = append(os.Environ(), "PULUMI_SKIP_UPDATE_CHECK=true")
	output, err := command.Output()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		said := bytes.TrimSpace(stderr.Bytes())
		return nil, fmt.Errorf("pulumi package get-schema %s: %w: %s", source, err, said[max(0, len(said)-1000):])
	}
	fetched, err := pulumi.Parse(output)
	if err != nil {
		return nil, fmt.Errorf("pulumi package get-schema %s printed no schema: %w", source, err)
	}
	if fetched.Name != need.Name {
		return nil, fmt.Errorf("pulumi package get-schema %s printed the schema of %q", source, fetched.Name)
	}
	return fetched, nil
}
