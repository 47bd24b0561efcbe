package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tfls/schema/internal/pack"
	"tfls/schema/rule"
)

// Result is what was learnt from one release of a provider. A file of rules holds it as JSON.
type Result struct {
	Version int          `json:"version"`
	Types   []TypeResult `json:"types"`
}

// TypeResult is what was learnt about one type.
type TypeResult struct {
	Section byte            `json:"section"`
	Name    string          `json:"name"`
	Rules   json.RawMessage `json:"rules,omitempty"`
	// Deprecations has the provider's own words, by the path of an argument, or by "" for the type.
	// Within a set, the path may be that of the set.
	Deprecations map[string]string `json:"deprecations,omitempty"`
}

// Entries returns a record for each type that has rules.
func (r *Result) Entries() []pack.Entry {
	var entries []pack.Entry
	for _, of := range r.Types {
		if of.Rules != nil {
			entries = append(entries, pack.Entry{Section: of.Section, Name: of.Name, Record: of.Rules})
		}
	}
	return entries
}

// Read reads a file of rules.
func Read(path string) (*Result, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var result Result
	if err := json.Unmarshal(text, &result); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if result.Version != rule.Version {
		return nil, fmt.Errorf("%s has rules of version %d; this program reads version %d", path, result.Version, rule.Version)
	}
	return &result, nil
}

// Cached reads a file of rules. If there is no such file, it learns them from a provider and writes it.
func (p *Prober) Cached(ctx context.Context, path, provider string) (*Result, error) {
	result, err := Read(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	result, err = p.Learn(ctx, provider)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path+".new", text, 0o644)); err != nil {
		return nil, err
	}
	return result, os.Rename(path+".new", path)
}
