package schema

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"tfls/schema/internal/pack"
	"tfls/schema/rule"
)

// DefaultCacheDir is $TFLS_CACHE_DIR, or else tfls in the user's cache folder. It is
// "" if the user has none.
func DefaultCacheDir() string {
	if dir := os.Getenv("TFLS_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "tfls")
}

// cache is a folder of packs that any number of processes share. An entry appears by
// rename and is checksummed, so nobody needs a lock on it.
type cache struct {
	dir string
	// holdsRules means that its packs have the rules that sync has learnt. They stand beside the schemas.
	holdsRules bool

	mu      sync.Mutex
	loaded  map[string]*Provider   // by path; a released version's schema never changes
	damaged map[string]fs.FileInfo // by path; read again only once the file changes
}

// path has the format in it, so that releases with different formats can share a cache.
func (c *cache) path(address Address, version string) string {
	host := strings.ReplaceAll(address.Host, ":", "_")
	file := version + ".pack"
	if c.holdsRules {
		file = fmt.Sprint(version, ".rules-v", rule.Version)
	}
	return filepath.Join(c.dir, "schemas", fmt.Sprint("v", pack.Format), host, address.Namespace, address.Name, file)
}

// find returns the cached schema of one version, or nil.
func (c *cache) find(address Address, version string) *Provider {
	if c.dir == "" || !isVersion(version) || address.validate() != nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loaded == nil {
		c.loaded, c.damaged = map[string]*Provider{}, map[string]fs.FileInfo{}
	}
	for _, spelling := range address.spellings() {
		if provider := c.load(spelling, version); provider != nil {
			return provider
		}
	}
	return nil
}

// newestAllowed returns the newest cached version in a range, or "".
func (c *cache) newestAllowed(address Address, allowed Range) (newest string) {
	if c.dir == "" || address.validate() != nil {
		return ""
	}
	for _, spelling := range address.spellings() {
		entries, _ := os.ReadDir(filepath.Dir(c.path(spelling, ""))) // most providers have no folder
		for _, entry := range entries {
			version, isPack := strings.CutSuffix(entry.Name(), ".pack")
			n, parts := parseNumber(version)
			if isPack && parts == len(n) && allowed.Allows(version) && n.compare(numberOf(newest)) > 0 {
				newest = version
			}
		}
	}
	return newest
}

func (c *cache) load(address Address, version string) *Provider {
	path := c.path(address, version)
	if provider := c.loaded[path]; provider != nil {
		return provider
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || unchanged(c.damaged[path], info) {
		return nil
	}
	provider, err := c.read(address, version)
	if err != nil {
		c.damaged[path] = info
		return nil
	}
	c.loaded[path] = provider
	return provider
}

func unchanged(old, now fs.FileInfo) bool {
	return old != nil && os.SameFile(old, now) && old.Size() == now.Size() && old.ModTime().Equal(now.ModTime())
}

// read checks an entry on disk, whatever is in memory.
func (c *cache) read(address Address, version string) (*Provider, error) {
	data, err := os.ReadFile(c.path(address, version))
	if err != nil {
		return nil, err
	}
	contents, err := pack.OpenChecked(data)
	if err != nil {
		return nil, err
	}
	if contents.Address != address.String() || contents.Version != version {
		return nil, errors.New("the pack is for another provider or version")
	}
	return packedProvider(contents)
}

// store writes the pack that build makes. It opens its file first, so that an
// unwritable cache fails before the slow part.
func (c *cache) store(address Address, version string, build func() ([]byte, error)) error {
	path := c.path(address, version)
	file, err := createBeside(path)
	if err != nil {
		return c.unwritable(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	data, err := build()
	if err != nil {
		return err
	}
	if err := commit(file, data, path); err != nil {
		// Windows refuses to replace a file that is being read; then another run has won.
		if _, readErr := c.read(address, version); readErr != nil {
			return c.unwritable(err)
		}
	}
	return nil
}

func (c *cache) unwritable(err error) error {
	return fmt.Errorf("cannot write to the schema cache %s (TFLS_CACHE_DIR selects another): %w", c.dir, err)
}

const partialSuffix = ".partial"

func createBeside(path string) (*os.File, error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	removeAbandoned(dir)
	return os.CreateTemp(dir, "*"+partialSuffix)
}

// removeAbandoned deletes what killed runs left. A young file may be a live run's.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir) // tidying is optional
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasSuffix(entry.Name(), partialSuffix) && time.Since(info.ModTime()) > 24*time.Hour {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func commit(file *os.File, data []byte, path string) error {
	if _, err := file.Write(data); err != nil {
		return err
	}
	// A cache filled while building an image is often read by another user. Some
	// file systems have no modes to set.
	_ = file.Chmod(0o644)
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
