package schema

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"tfls/schema/internal/extract"
	"tfls/schema/internal/record"
)

// ErrNotInstalled is in the error from Sync when a folder has no lock file, or lacks a
// provider that it locks.
var ErrNotInstalled = errors.New("run `terraform init` or `tofu init` first")

const defaultSyncTimeout = 5 * time.Minute

// SyncOptions adjusts Sync. The zero value is ready to use.
type SyncOptions struct {
	// Program is the name or path of terraform or tofu. By default Sync takes from PATH
	// the one whose registry a provider is locked under, or else the other.
	Program string
	// Timeout limits the time spent on each provider. Zero means five minutes.
	Timeout time.Duration
	// DataDir is where the root's providers are installed. By default it is DataDir(root).
	DataDir string
	// Progress is called before each provider that has to be run.
	Progress func(SyncProgress)
}

// SyncProgress names the provider that Sync is about to run.
type SyncProgress struct {
	Address     Address
	Version     string
	Done, Total int // of the providers that have to be run
}

// Synced is the outcome for one locked provider.
type Synced struct {
	Address       Address
	Version       string
	AlreadyCached bool
	Err           error // nil if the schema is now in the cache
}

// Sync caches the exact schema of each provider that the root module in a folder has
// locked and installed. It runs those providers, so call it only on the user's word.
// It needs no backend, credentials or network, and writes nothing in the folder.
//
// One provider's failure does not stop the others: the outcomes, sorted by address,
// come with an error that joins their own.
func (l *Library) Sync(ctx context.Context, root string, options SyncOptions) ([]Synced, error) {
	if l.cache.dir == "" {
		return nil, errors.New("there is no folder for the schema cache: set TFLS_CACHE_DIR")
	}
	entries, err := readLock(root)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Synced, len(entries))
	var missing []int
	for i, entry := range entries {
		_, err := l.cache.read(entry.address, entry.version)
		outcomes[i] = Synced{Address: entry.address, Version: entry.version, AlreadyCached: err == nil}
		if err != nil {
			missing = append(missing, i)
		}
	}
	var failures []error
	for done, i := range missing {
		entry := entries[i]
		if options.Progress != nil && ctx.Err() == nil {
			options.Progress(SyncProgress{entry.address, entry.version, done, len(missing)})
		}
		if err := l.syncProvider(ctx, root, entry, options); err != nil {
			outcomes[i].Err = err
			failures = append(failures, fmt.Errorf("%s %s: %w", entry.address, entry.version, err))
		}
	}
	return outcomes, errors.Join(failures...)
}

// CanSync reports whether the root module has a locked and installed provider that is not cached. It runs nothing.
func (l *Library) CanSync(root string) bool {
	entries, _ := readLock(root)
	return l.cache.dir != "" && slices.ContainsFunc(entries, func(entry lockEntry) bool {
		installed := extract.Provider{
			Address: entry.address.String(),
			Version: entry.version,
			Mirror:  filepath.Join(DataDir(root), "providers"),
		}
		return holdsPackage(installed.Dir()) && l.cache.find(entry.address, entry.version) == nil
	})
}

func readLock(root string) ([]lockEntry, error) {
	if _, err := os.Stat(root); err != nil {
		return nil, fmt.Errorf("cannot read the root module: %w", err)
	}
	path := filepath.Join(root, LockFileName)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // reading a pipe would block
		return nil, fmt.Errorf("cannot read the lock file: %s is not a regular file", path)
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: %w", path, ErrNotInstalled)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the lock file: %w", err)
	}
	entries, err := parseLock(text, path)
	slices.SortFunc(entries, func(a, b lockEntry) int { return cmp.Compare(a.address.String(), b.address.String()) })
	return entries, err
}

func (l *Library) syncProvider(ctx context.Context, root string, entry lockEntry, options SyncOptions) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	installed := extract.Provider{
		Address: entry.address.String(),
		Version: entry.version,
		Hashes:  entry.hashes,
		Mirror:  filepath.Join(cmp.Or(options.DataDir, DataDir(root)), "providers"),
	}
	if !holdsPackage(installed.Dir()) {
		return fmt.Errorf("it is not installed in %s: %w", installed.Mirror, ErrNotInstalled)
	}
	program, err := findProgram(options.Program, entry.address)
	if err != nil {
		return err
	}
	timeout := cmp.Or(options.Timeout, defaultSyncTimeout)
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		timeout,
		fmt.Errorf("%s did not finish in %s and was stopped", filepath.Base(program), timeout),
	)
	defer cancel()
	return l.cache.store(entry.address, entry.version, func() ([]byte, error) {
		output, err := extract.Schema(ctx, program, installed)
		if err != nil {
			return nil, err
		}
		deprecations, err := record.ReadDeprecations(output.Text, installed.Address)
		if err != nil {
			return nil, err
		}
		return record.Pack(installed.Address, installed.Version, output.Schema, record.WithProse, deprecations.Entries(record.Messages)...)
	})
}

// holdsPackage is false also for links into a plugin cache that has been emptied.
func holdsPackage(versionDir string) bool {
	platforms, _ := os.ReadDir(versionDir) // an unreadable folder holds nothing of use
	return slices.ContainsFunc(platforms, func(platform fs.DirEntry) bool {
		info, err := os.Stat(filepath.Join(versionDir, platform.Name()))
		return err == nil && info.IsDir()
	})
}

// findProgram returns an absolute path, since the program runs in another folder.
func findProgram(named string, address Address) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("cannot run the program: %w", err)
		}
		return filepath.Abs(path)
	}
	names := []string{"terraform", "tofu"}
	if address.Host == openTofuRegistry {
		slices.Reverse(names)
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH")
}
