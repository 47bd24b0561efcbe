package get

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfls/schema"
)

const lockFileName = ".terraform.lock.hcl"

// getProviders takes the requests for one provider in turn, so that a later one finds the release that an earlier one brought.
func (r *run) getProviders(ctx context.Context, providers []Provider) {
	byName := map[string][]Provider{}
	for _, p := range providers {
		byName[p.Request.Address.Name] = append(byName[p.Request.Address.Name], p)
	}
	inParallel(slices.Sorted(maps.Keys(byName)), func(name string) {
		for _, p := range byName[name] {
			if r.take("request for " + p.name(p.wanted())) {
				r.getProvider(ctx, p)
			}
		}
	})
}

func (p Provider) name(version string) string {
	return strings.TrimSpace(p.Request.Address.String() + " " + version)
}

// wanted returns the locked version, or else the constraints as one.
func (p Provider) wanted() string {
	if p.Request.Locked != "" {
		return p.Request.Locked
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(p.Request.Constraints))), ", ")
}

func (r *run) getProvider(ctx context.Context, p Provider) {
	version, isCurrent := r.knownVersion(p)
	outcome := Outcome{AlreadyCached: r.hasSchema(p, version)}
	if !outcome.AlreadyCached || !isCurrent {
		downloaded, err := r.downloadProvider(ctx, p)
		if err == nil {
			version, outcome.AlreadyCached = downloaded, false
		}
		outcome.Err, outcome.Optional = err, outcome.AlreadyCached
	}
	outcome.Name = "provider " + p.name(version)
	if version == "" {
		outcome.Name = "provider " + p.name(p.wanted())
	}
	if r.take(outcome.Name) || outcome.Err != nil {
		r.finish(ctx, outcome)
	}
	if r.Docs && version != "" {
		r.getDocs(ctx, p.Request.Address, version)
	}
}

// knownVersion returns the release that a request pins, or that the installer last chose for it, or "".
func (r *run) knownVersion(p Provider) (version string, isCurrent bool) {
	for constraint := range strings.SplitSeq(p.wanted(), ",") {
		if exact := exactVersion(constraint); exact != "" {
			return exact, true
		}
	}
	info, err := os.Stat(r.choicePath(p))
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	text, _ := os.ReadFile(r.choicePath(p)) // without it, the installer chooses again
	return exactVersion(strings.TrimSpace(string(text))), r.isCurrent(info.ModTime())
}

func (r *run) choicePath(p Provider) string {
	sum := sha256.Sum256([]byte(p.name(p.wanted())))
	return filepath.Join(r.CacheDir, "choices", "v1", fmt.Sprintf("%x", sum[:16]))
}

// hasSchema reports whether the schema of exactly this release is built in or cached.
func (r *run) hasSchema(p Provider, version string) bool {
	choice := r.library.Choose(schema.Request{Address: p.Request.Address, Locked: version})
	return version != "" && choice.Provider != nil && choice.Provider.Version == version && choice.Fit == schema.Exact
}

func (r *run) downloadProvider(ctx context.Context, p Provider) (version string, err error) {
	err = r.download(ctx, "provider "+p.name(p.wanted()), func(limited context.Context, dir string) error {
		if p.LockFile != "" && r.library.CanSync(filepath.Dir(p.LockFile)) {
			// What the root has not installed is downloaded below.
			_, _ = r.sync(ctx, filepath.Dir(p.LockFile), schema.SyncOptions{Program: r.Program})
		}
		if r.hasSchema(p, p.Request.Locked) {
			version = p.Request.Locked
			return nil
		}
		program, err := r.installer(p.OpenTofu)
		if err != nil {
			return err
		}
		if err := r.initialize(limited, program, dir, p); err != nil {
			return err
		}
		version, err = r.sync(ctx, dir, schema.SyncOptions{Program: program, DataDir: filepath.Join(dir, dataDir)})
		if err != nil || p.Request.Locked != "" {
			return err
		}
		return r.store(r.choicePath(p), []byte(version+"\n"))
	})
	return version, err
}

// sync caches the schemas and rules of a root's installed providers, and returns the version of the first.
func (r *run) sync(ctx context.Context, root string, options schema.SyncOptions) (version string, err error) {
	r.syncing.Lock()
	defer r.syncing.Unlock()
	options.Timeout = r.Timeout
	synced, err := r.library.Sync(ctx, root, options)
	if len(synced) == 0 {
		return "", errors.Join(err, errors.New("the installer locked no provider"))
	}
	for _, learned := range r.library.LearnRules(ctx, root, options) {
		if learned.Err != nil {
			name := fmt.Sprintf("rules of %s/%s %s", learned.Address.Namespace, learned.Address.Name, learned.Version)
			r.finish(ctx, Outcome{Name: name, Err: learned.Err, Optional: true})
		}
	}
	return synced[0].Version, synced[0].Err
}

// initialize installs one provider in a temporary root.
func (r *run) initialize(ctx context.Context, program, dir string, p Provider) error {
	install := command{program: program, dir: dir}
	address := p.Request.Address
	if p.Request.Locked != "" {
		var err error
		address, err = copyLockFile(p, dir)
		if err != nil {
			return err
		}
	} else {
		// Only a download tells which release some constraints allow. Other constraints that allow the same one find it here.
		plugins := filepath.Join(r.scratch, "plugins")
		if err := os.MkdirAll(plugins, 0o700); err != nil {
			return err
		}
		install.env = []string{"TF_PLUGIN_CACHE_DIR=" + plugins, "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE=1"}
	}
	requirement := map[string]cty.Value{"source": cty.StringVal(address.String())}
	if p.wanted() != "" {
		requirement["version"] = cty.StringVal(p.wanted())
	}
	file := hclwrite.NewFile()
	required := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body()
	required.SetAttributeValue("wanted", cty.ObjectVal(requirement))
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), file.Bytes(), 0o600); err != nil {
		return err
	}
	return install.run(ctx, "init", "-backend=false", "-input=false", "-no-color")
}

// copyLockFile makes the installer verify the project's checksums. It returns the address under which the provider is locked.
func copyLockFile(p Provider, dir string) (schema.Address, error) {
	text, err := os.ReadFile(p.LockFile)
	if err != nil {
		return schema.Address{}, err
	}
	versions, err := schema.ParseLock(string(text))
	if err != nil {
		return schema.Address{}, err
	}
	for address, version := range versions {
		if schema.LockedVersion(map[schema.Address]string{address: version}, p.Request.Address) == p.Request.Locked {
			return address, os.WriteFile(filepath.Join(dir, lockFileName), text, 0o600)
		}
	}
	return schema.Address{}, fmt.Errorf("%s has changed, and no longer locks this release", p.LockFile)
}

// store puts a file in the cache by rename.
func (r *run) store(path string, data []byte) error {
	staging, err := r.modules.Stage()
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, "file")
	if err := errors.Join(os.WriteFile(staged, data, 0o644), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return os.Rename(staged, path)
}
