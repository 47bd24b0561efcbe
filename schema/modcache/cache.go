// Package modcache keeps downloaded modules in the user's cache, and says which addresses name the same
// download. It uses no network and starts no program. docs/get.md describes the stored format.
//
// Any number of processes share the cache without a lock. A package's folder is named after its
// content and appears by rename; only then is the entry that points to it written, by rename too.
package modcache

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// Cache is the modules under one cache folder.
type Cache struct {
	Dir string // such as schema.DefaultCacheDir(); with "" the cache is empty
}

// Entry says what one request for a package gave.
type Entry struct {
	Source     string    `json:"source"`            // for people, and without credentials
	Version    string    `json:"version,omitempty"` // that a registry chose
	Package    string    `json:"package"`           // the name of its folder
	Subdir     string    `json:"subdir"`            // that a registry named as the module's top
	Downloaded time.Time `json:"downloaded"`
}

func (c Cache) path(names ...string) string {
	return filepath.Join(c.Dir, "modules", "v1", filepath.Join(names...))
}

// Key is equal for two requests that must give the same package. It holds no secret.
func Key(source Source, constraint string) string {
	if !source.Registry {
		constraint = ""
	}
	constraint = strings.TrimPrefix(strings.Join(strings.Fields(constraint), ""), "=")
	sum := sha256.Sum256([]byte(source.Package + "\n" + constraint))
	return fmt.Sprintf("%x", sum[:16])
}

// Lookup returns what was downloaded for a source and a version constraint. A release that was downloaded
// for another constraint does not serve, since the installer might choose a newer one for this.
func (c Cache) Lookup(source Source, constraint string) (entry Entry, ok bool) {
	file := c.path("entries", Key(source, constraint)+".json")
	if info, err := os.Stat(file); c.Dir == "" || err != nil || !info.Mode().IsRegular() {
		return Entry{}, false
	}
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, &entry) != nil || !filepath.IsLocal(entry.Package) || !filepath.IsLocal(entry.Subdir) {
		return Entry{}, false
	}
	return entry, true
}

// packageDir returns the folder that holds the whole download.
func (c Cache) packageDir(entry Entry) string { return c.path("packages", entry.Package) }

// Find returns the folder of a downloaded module. The rest of its package lies around it.
func (c Cache) Find(source Source, constraint string) (dir string, ok bool) {
	entry, ok := c.Lookup(source, constraint)
	if !ok {
		return "", false
	}
	// An archive's one top folder is often written as "*".
	matches, _ := fs.Glob(os.DirFS(c.packageDir(entry)), path.Join(entry.Subdir, source.Subdir))
	if len(matches) != 1 {
		return "", false
	}
	return filepath.Join(c.packageDir(entry), filepath.FromSlash(matches[0])), true
}

// IsIntact reads the whole package, and reports whether it is as it was stored.
func (c Cache) IsIntact(entry Entry) bool {
	digest, err := digestOf(c.packageDir(entry))
	return err == nil && strings.HasSuffix(entry.Package, "-"+digest)
}

// Download is a package that an installer has put in a folder.
type Download struct {
	Dir     string
	Version string // that a registry chose
	Subdir  string // that a registry named as the module's top, or "."
}

// Store copies a download into the cache, as the answer to a source and a version constraint.
func (c Cache) Store(source Source, constraint string, download Download) (Entry, error) {
	staging, err := c.Stage()
	if err != nil {
		return Entry{}, err
	}
	defer os.RemoveAll(staging)
	copied := filepath.Join(staging, "package")
	if err := copyPackage(copied, download.Dir); err != nil {
		return Entry{}, err
	}
	digest, err := digestOf(copied)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{
		Source:     source.String(),
		Version:    download.Version,
		Package:    folderName(source) + "-" + digest,
		Subdir:     download.Subdir,
		Downloaded: time.Now().UTC(),
	}
	if err := c.publish(entry, copied); err != nil {
		return Entry{}, err
	}
	err = c.writeEntry(staging, Key(source, constraint), entry)
	if err == nil && entry.Version != "" {
		err = c.writeEntry(staging, Key(source, entry.Version), entry)
	}
	return entry, err
}

// publish moves a copied package into place, unless the same content is there already.
func (c Cache) publish(entry Entry, copied string) error {
	dir := c.packageDir(entry)
	if os.Rename(copied, dir) == nil || c.IsIntact(entry) {
		return nil
	}
	_ = os.Rename(dir, copied+".damaged") // another run may have moved it
	if err := os.Rename(copied, dir); err != nil && !c.IsIntact(entry) {
		return err
	}
	return nil
}

func (c Cache) writeEntry(staging, key string, entry Entry) error {
	data, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	staged := filepath.Join(staging, "entry")
	if err := os.WriteFile(staged, data, 0o644); err != nil {
		return err
	}
	return os.Rename(staged, c.path("entries", key+".json"))
}

// Stage returns a new folder on the cache's file system, which the caller removes.
func (c Cache) Stage() (string, error) {
	if c.Dir == "" {
		return "", errors.New("there is no folder for the cache: set TFLS_CACHE_DIR")
	}
	dir, err := c.stage()
	if err != nil {
		return "", fmt.Errorf("cannot write to the cache %s (TFLS_CACHE_DIR selects another): %w", c.Dir, err)
	}
	return dir, nil
}

func (c Cache) stage() (string, error) {
	for _, name := range []string{"entries", "packages", "staging"} {
		if err := os.MkdirAll(c.path(name), 0o755); err != nil {
			return "", err
		}
	}
	// CI jobs often keep the cache inside the checkout, where neither git nor the search for modules should see it.
	if info, err := os.Stat(c.path(".gitignore")); err != nil || info.Size() == 0 {
		if err := os.WriteFile(c.path(".gitignore"), []byte("*\n"), 0o644); err != nil {
			return "", err
		}
	}
	abandoned, _ := os.ReadDir(c.path("staging")) // tidying is optional
	for _, entry := range abandoned {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour { // a younger one may be a live run's
			os.RemoveAll(c.path("staging", entry.Name()))
		}
	}
	return os.MkdirTemp(c.path("staging"), "")
}

// folderName tells a person who follows a definition into the cache which module it is.
func folderName(source Source) string {
	const longest = 60
	name, _, _ := strings.Cut(source.Package, "?")
	if !source.Registry {
		name = path.Base(name)
	}
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return name[max(0, len(name)-longest):]
}
