package manual

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/schema"
)

// Path returns where the archive of a release belongs in a cache folder.
// It is "" for a provider that is not in a public registry, whose repository is not known.
func Path(cacheDir string, address schema.Address, release string) string {
	dir := folderOf(cacheDir, address)
	if _, err := version.NewVersion(release); err != nil || dir == "" {
		return ""
	}
	return filepath.Join(dir, release+".zip")
}

func folderOf(cacheDir string, address schema.Address) string {
	isPublic := slices.Contains([]string{"", "registry.terraform.io", "registry.opentofu.org"}, address.Host)
	if _, err := schema.ParseAddress(address.String()); err != nil || !isPublic || cacheDir == "" {
		return ""
	}
	return filepath.Join(cacheDir, "docs", "v1", address.Namespace, address.Name)
}

// Find returns the page of a type, or with schema.Config that of the provider, or nil.
// It reads the given release if that is cached, and otherwise the nearest cached one.
func Find(cacheDir string, address schema.Address, release string, kind schema.Kind, typeName string) *Page {
	section := sections[kind]
	release = nearestRelease(folderOf(cacheDir, address), release)
	if section == nil || release == "" {
		return nil
	}
	archive, err := zip.OpenReader(Path(cacheDir, address, release))
	if err != nil {
		return nil
	}
	defer archive.Close()
	_, stem, _ := strings.Cut(typeName, "_")
	if kind == schema.Config {
		stem = "index"
	}
	text := readFile(archive, section[0]+"/"+stem+".md")
	if text == nil {
		text = readFile(archive, section[0]+"/"+typeName+".md")
	}
	var index map[string]string
	if text == nil && json.Unmarshal(readFile(archive, indexName), &index) == nil {
		text = readFile(archive, index[section[0]+"/"+typeName])
	}
	if text == nil {
		return nil
	}
	return parse(string(text))
}

// nearestRelease returns the oldest cached release that is not older than the wanted one, which
// still describes all that it has, or else the newest.
func nearestRelease(dir, wanted string) string {
	entries, _ := os.ReadDir(dir) // most providers have no folder
	var cached []*version.Version
	for _, entry := range entries {
		name, isArchive := strings.CutSuffix(entry.Name(), ".zip")
		if release, err := version.NewVersion(name); err == nil && isArchive && entry.Type().IsRegular() {
			cached = append(cached, release)
		}
	}
	if len(cached) == 0 {
		return ""
	}
	slices.SortFunc(cached, (*version.Version).Compare)
	at := len(cached)
	if release, err := version.NewVersion(wanted); err == nil {
		at, _ = slices.BinarySearchFunc(cached, release, (*version.Version).Compare)
	}
	return cached[min(at, len(cached)-1)].Original()
}
