package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tfls/schema/internal/extract"
	"tfls/schema/internal/pack"
	"tfls/schema/internal/record"
)

// release is one version of a provider, whose program is fetched only if the cache lacks something.
type release struct {
	extract.Provider
	cachePath string // without an ending
	temporary string // holds what was fetched, or is ""
}

// learn returns all the entries of one release.
func (g generator) learn(ctx context.Context, address, version string) ([]pack.Entry, error) {
	r := &release{
		Provider:  extract.Provider{Address: address, Version: version, Mirror: g.mirror},
		cachePath: filepath.Join(g.cache, path.Base(address), version),
	}
	defer func() { os.RemoveAll(r.temporary) }()
	text, err := r.schemaText(ctx)
	if err != nil {
		return nil, err
	}
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal(text, &schemas); err != nil {
		return nil, fmt.Errorf("%s.json: %w", r.cachePath, err)
	}
	schema := schemas.Schemas[address]
	if schema == nil {
		return nil, fmt.Errorf("%s.json has no schema for %s", r.cachePath, address)
	}
	deprecations, err := record.ReadDeprecations(text, address)
	if err != nil {
		return nil, err
	}
	entries, err := record.Entries(schema, record.FactsOnly)
	return append(entries, deprecations.Replacements(schema).Entries(record.Replacements)...), err
}

// schemaText returns the output of `terraform providers schema -json`.
func (r *release) schemaText(ctx context.Context) ([]byte, error) {
	file := r.cachePath + ".json"
	text, err := os.ReadFile(file)
	if !errors.Is(err, fs.ErrNotExist) {
		return text, err
	}
	terraform, err := exec.LookPath("terraform")
	if err != nil {
		return nil, err
	}
	if err := errors.Join(r.fetch(ctx), os.MkdirAll(filepath.Dir(file), 0o755)); err != nil {
		return nil, err
	}
	output, err := extract.Schema(ctx, terraform, r.Provider)
	if err != nil {
		return nil, err
	}
	return output.Text, os.WriteFile(file, output.Text, 0o644)
}

func (r *release) platformDir() string {
	return filepath.Join(r.Dir(), runtime.GOOS+"_"+runtime.GOARCH)
}

// fetch puts the release in a temporary mirror, unless its mirror has it.
func (r *release) fetch(ctx context.Context) (err error) {
	if _, err := os.Stat(r.platformDir()); r.Mirror != "" && err == nil {
		return nil
	}
	r.temporary, err = os.MkdirTemp("", "tfls-genpacks-")
	if err != nil {
		return err
	}
	name, prefix := "terraform-provider-"+path.Base(r.Address), filepath.Join(r.temporary, "prefix")
	command := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", name+"=="+r.Version)
	// A release may take a gigabyte, which should not stay in the user's package cache.
	command.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+filepath.Join(r.temporary, "packages"))
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("micromamba: %w\n%s", err, output)
	}
	r.Mirror = filepath.Join(r.temporary, "mirror")
	if err := os.MkdirAll(r.platformDir(), 0o755); err != nil {
		return err
	}
	// Older packages have the program in bin, and newer ones under plugins.
	return filepath.WalkDir(prefix, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasPrefix(entry.Name(), name+"_") {
			return err
		}
		return os.Rename(file, filepath.Join(r.platformDir(), entry.Name()))
	})
}
