package schema

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// LockFileName is the name of the file in which a root module records the versions of its providers.
const LockFileName = ".terraform.lock.hcl"

// lockEntry is one provider block of a lock file.
type lockEntry struct {
	address Address // always with a host
	version string
	hashes  []string
}

// ParseLock returns the version of each provider in the text of a .terraform.lock.hcl.
// Every address has a host; LockedVersion looks up one that may not.
func ParseLock(text string) (map[Address]string, error) {
	entries, err := parseLock([]byte(text), LockFileName)
	if err != nil {
		return nil, err
	}
	versions := make(map[Address]string, len(entries))
	for _, entry := range entries {
		versions[entry.address] = entry.version
	}
	return versions, nil
}

// LockedVersion finds a provider, under either public registry, in the result of
// ParseLock. It returns "" if the provider is not locked.
func LockedVersion(lock map[Address]string, address Address) string {
	for _, spelling := range address.spellings() {
		if version, ok := lock[spelling]; ok {
			return version
		}
	}
	return ""
}

func parseLock(text []byte, path string) ([]lockEntry, error) {
	if err := checkLockShape(text, path); err != nil {
		return nil, err
	}
	file, diagnostics := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	var entries []lockEntry
	seen := map[Address]bool{}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if block.Type != "provider" {
			continue
		}
		entry, err := parseLockEntry(block)
		if err == nil && seen[entry.address] {
			err = fmt.Errorf("%s is locked twice", entry.address)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, block.TypeRange.Start.Line, err)
		}
		seen[entry.address] = true
		entries = append(entries, entry)
	}
	return entries, nil
}

// checkLockShape refuses text with enough brackets or operators to overflow the
// parser's stack, which no recover survives. A real entry has about six.
func checkLockShape(text []byte, path string) error {
	const limit = 20_000
	count := 0
	for _, c := range text {
		switch c {
		case '(', '[', '{', '!', '-', '?':
			count++
		}
	}
	if count > limit {
		return fmt.Errorf("%s is too complex to be a lock file", path)
	}
	return nil
}

func parseLockEntry(block *hclsyntax.Block) (lockEntry, error) {
	if len(block.Labels) != 1 {
		return lockEntry{}, fmt.Errorf("a provider block needs one label, not %d", len(block.Labels))
	}
	address, err := ParseAddress(block.Labels[0])
	if err != nil {
		return lockEntry{}, err
	}
	if address.Host == "" {
		address.Host = terraformRegistry
	}
	entry := lockEntry{address: address}
	if version, ok := block.Body.Attributes["version"]; ok {
		entry.version = stringLiteral(version.Expr)
	}
	if !isVersion(entry.version) {
		return lockEntry{}, fmt.Errorf("%s needs a version such as \"1.2.3\"", address)
	}
	if hashes, ok := block.Body.Attributes["hashes"]; ok {
		items, _ := hcl.ExprList(hashes.Expr) // anything but a list holds no hash
		for _, item := range items {
			entry.hashes = append(entry.hashes, stringLiteral(item))
		}
	}
	return entry, nil
}

// stringLiteral returns "" for any other expression, and evaluates nothing.
func stringLiteral(expr hcl.Expression) string {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		if value := template.Parts[0].(*hclsyntax.LiteralValueExpr).Val; value.Type() == cty.String {
			return value.AsString()
		}
	}
	return ""
}

// DataDir returns the folder in which init installs a root module's providers and modules.
// A relative TF_DATA_DIR starts at the root, where Terraform would run, so with no root the result may be relative.
func DataDir(root string) string {
	dir := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(root, dir)
}
