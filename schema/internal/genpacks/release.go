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
	"tfls/schema/internal/probe"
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
	if err != nil {
		return nil, err
	}
	learnt, err := g.rulesOf(ctx, r)
	if err != nil {
		return nil, err
	}
	if learnt != nil {
		entries = append(entries, pack.Entry{Section: record.Probed, Record: []byte{1}})
		for _, entry := range learnt.Entries() {
			entry.Section += record.Rules
			entries = append(entries, entry)
		}
		addDeprecations(deprecations, learnt)
	}
	return append(entries, deprecations.Replacements(schema).Entries(record.Replacements)...), nil
}

// addDeprecations adds the messages that older releases give only when they validate.
func addDeprecations(deprecations record.Deprecations, learnt *probe.Result) {
	for _, t := range learnt.Types {
		notes := deprecations[t.Section][t.Name]
		for path, message := range t.Deprecations {
			if notes != nil && notes[path] == "" {
				notes[path] = message
			}
		}
	}
}

// rulesOf returns nil if the rules are not in the cache and may not be learnt.
func (g generator) rulesOf(ctx context.Context, r *release) (*probe.Result, error) {
	file := r.cachePath + ".rules"
	learnt, err := probe.Read(file)
	if !errors.Is(err, fs.ErrNotExist) {
		return learnt, err
	}
	if g.noProbe {
		return nil, nil
	}
	if err := r.fetch(ctx); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(r.platformDir())
	if err != nil {
		return nil, err
	}
	programs, err := filepath.Glob(filepath.Join(dir, "terraform-provider-*"))
	if err != nil || len(programs) == 0 {
		return nil, errors.Join(err, fmt.Errorf("%s holds no provider", dir))
	}
	major, _, _ := strings.Cut(r.Version, ".")
	g.prober.Line = r.Address + " " + major
	return g.prober.Cached(ctx, file, programs[0])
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
