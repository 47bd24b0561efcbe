// Package extract gets the schema of an installed provider by running terraform or
// tofu on a configuration of its own in a temporary folder. That configuration has no
// backend and no provider block, and installs from the local package alone.
package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
)

// Provider is one installed provider.
type Provider struct {
	Address string // host/namespace/name
	Version string
	Hashes  []string // from a lock file; if any are given, the package must match one
	Mirror  string   // holds the package as ADDRESS/VERSION/PLATFORM; only read
}

// Dir is the folder that holds the provider's package for each platform.
func (p Provider) Dir() string {
	return filepath.Join(p.Mirror, filepath.FromSlash(p.Address), p.Version)
}

// Output is what `providers schema -json` printed for a provider.
type Output struct {
	Schema *tfjson.ProviderSchema
	Text   []byte // has what terraform-json drops, such as deprecation messages
}

// Schema runs program, which is an absolute path, and with it the provider. If the
// context ends first, the error is the context's cause.
func Schema(ctx context.Context, program string, provider Provider) (output *Output, err error) {
	name := filepath.Base(program)
	err = inWorkspace(ctx, program, provider, func(_ workspace, tf *tfexec.Terraform) error {
		var text bytes.Buffer
		tf.SetStdout(&text)
		schemas, err := tf.ProvidersSchema(ctx)
		if err != nil {
			return failed(name+" providers schema", err)
		}
		schema := schemas.Schemas[provider.Address]
		if schema == nil {
			return fmt.Errorf("%s printed no schema for this provider", name)
		}
		output = &Output{schema, text.Bytes()}
		return nil
	})
	return output, err
}

// inWorkspace installs the provider in a temporary folder, and does work there.
func inWorkspace(ctx context.Context, program string, provider Provider, work func(workspace, *tfexec.Terraform) error) error {
	dir, err := os.MkdirTemp("", "tfls-sync-")
	if err != nil {
		return fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	defer os.RemoveAll(dir)
	w, err := prepare(dir, provider)
	if err != nil {
		return fmt.Errorf("cannot prepare a temporary folder: %w", err)
	}
	// terraform-exec ends only the program itself, and a hung provider would outlive it.
	defer killProcessesIn(w.dir)
	tf, err := w.initialize(ctx, program)
	if err == nil {
		err = work(w, tf)
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (w workspace) initialize(ctx context.Context, program string) (*tfexec.Terraform, error) {
	name := filepath.Base(program)
	tf, err := tfexec.NewTerraform(w.dir, program)
	if err != nil {
		return nil, err
	}
	// Closing the pipes ends the wait even if a child of the program holds them open.
	if err := errors.Join(tf.SetEnv(w.environment()), tf.SetEnableLegacyPipeClosing(true)); err != nil {
		return nil, err
	}
	if runtime.GOOS != "windows" { // where the program is killed at once
		if err := tf.SetWaitDelay(500 * time.Millisecond); err != nil {
			return nil, err
		}
	}
	if _, _, err := tf.Version(ctx, false); err != nil {
		return nil, failed(name+" version", err)
	}
	if err := tf.Init(ctx, tfexec.Backend(false), tfexec.Get(false), tfexec.PluginDir(w.mirror)); err != nil {
		return nil, failed(name+" init", err)
	}
	return tf, nil
}

// failed keeps the start of the program's output: a crash can print megabytes.
func failed(command string, err error) error {
	const limit = 2000
	if errors.Is(err, context.Canceled) { // terraform-exec's own error may then panic when printed
		return context.Canceled
	}
	text := strings.TrimSpace(err.Error())
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return fmt.Errorf("`%s` failed: %s", command, text)
}
