package schema

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Options says where a Library finds schemas beyond the built-in ones.
type Options struct {
	// Paths are files, or folders of .json files, that hold the output of `terraform
	// providers schema -json` or Pulumi package schemas. Of two schemas for one
	// provider, the later wins.
	Paths []string
	// CacheDir holds synced packs. With "" there is no cache.
	CacheDir string
	// PulumiHome is Pulumi's own folder, whose cache of schemas is read. With "" it is not.
	PulumiHome string
	// Releases overrules locks, constraints and given schemas. It maps a provider's name or
	// source address to a major, minor or whole version, such as "6", "6.10" or "6.10.0".
	Releases map[string]string
}

// Library is all the schemas that one run can use. It is safe for concurrent use.
type Library struct {
	given    map[Address]givenSchema // by canonical address
	assumed  map[Address]string      // by canonical address
	cache    cache
	rules    cache
	packages packages
	fitted   fitted
}

type givenSchema struct {
	provider *Provider
	path     string
}

// Open reads the given schema files. It uses the cache only for large Pulumi schemas.
func Open(options Options) (*Library, error) {
	l := &Library{given: map[Address]givenSchema{}, cache: cache{dir: options.CacheDir}}
	l.rules.dir, l.rules.holdsRules = options.CacheDir, true
	l.packages.cacheDir, l.packages.home = options.CacheDir, options.PulumiHome
	if err := l.assume(options.Releases); err != nil {
		return nil, err
	}
	for _, path := range options.Paths {
		add := l.addFile
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			add = l.addFolder
		}
		if err := add(path); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Err reports types in given files that proved broken when first used, and so were
// treated as absent. Open checks every type of a small file, but not of a large one.
func (l *Library) Err() error {
	var failures []error
	for _, given := range l.given {
		if err := given.provider.failure(); err != nil {
			failures = append(failures, fmt.Errorf("schema file %s: %w", given.path, err))
		}
	}
	slices.SortFunc(failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return errors.Join(failures...)
}

// addFolder passes over JSON files of other kinds, but not over broken ones.
func (l *Library) addFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot read schema folder: %w", err)
	}
	found := false
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || strings.HasPrefix(name, ".") || !strings.EqualFold(filepath.Ext(name), ".json") {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.Mode().IsRegular() {
			continue // reading a pipe would block
		}
		err := l.addFile(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, errNotSchema) {
			return err
		}
		found = found || err == nil
	}
	if !found {
		return fmt.Errorf("schema folder %s holds no .json file with a schema", dir)
	}
	return nil
}

func (l *Library) addFile(path string) error {
	stamp := stampOf(path)
	if packed := l.packages.packed(path, stamp); packed != nil {
		l.packages.give(packed, path)
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read schema file: %w", err)
	}
	file, err := parseSchemaFile(data)
	if err != nil {
		return fmt.Errorf("schema file %s: %w", path, err)
	}
	if file.isPulumi() {
		parsed, err := l.packages.parse(path, stamp, file.data)
		if err != nil {
			return fmt.Errorf("schema file %s: %w", path, err)
		}
		l.packages.give(parsed, path)
	}
	for _, provider := range file.providers {
		l.given[provider.Address.canonical()] = givenSchema{provider, path}
	}
	return nil
}
