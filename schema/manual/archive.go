// Package manual reads the documentation that providers keep in their repositories, and finds the paragraph
// for a type, argument or attribute. The cache holds the pages as they were written, in one zip archive for
// each release; docs/get.md describes it. What comes out is someone else's Markdown: clean it before it is shown.
package manual

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfls/schema"
)

const (
	indexName = "index.json"
	// maxPageBytes limits one page. A larger one is left out.
	maxPageBytes = 4 << 20
	// maxManualBytes limits all the pages of a release together.
	maxManualBytes = 256 << 20
)

// sections name the folder of each kind in an archive, and then in the two layouts that the registries accept.
var sections = map[schema.Kind][]string{
	schema.Config:     {"provider", "docs", "website/docs"},
	schema.Resource:   {"resources", "docs/resources", "website/docs/r"},
	schema.DataSource: {"data-sources", "docs/data-sources", "website/docs/d"},
	schema.Ephemeral:  {"ephemeral-resources", "docs/ephemeral-resources", "website/docs/ephemeral-resources"},
	schema.Action:     {"actions", "docs/actions", "website/docs/actions"},
}

// Folders lists the folders of a repository that hold pages. The provider's own page is directly above them.
func Folders() (folders []string) {
	for _, kind := range slices.Sorted(maps.Keys(sections)) {
		if kind != schema.Config {
			folders = append(folders, sections[kind][1:]...)
		}
	}
	return folders
}

// Archive packs the pages in a provider's repository.
func Archive(repository fs.FS) ([]byte, error) {
	pages := map[string][]byte{}
	total := 0
	for kind, section := range sections {
		for _, folder := range section[1:] {
			entries, _ := fs.ReadDir(repository, folder) // a provider has one layout, and not every kind
			for _, entry := range entries {
				stem, _, _ := strings.Cut(entry.Name(), ".")
				if !isPage(entry) || kind == schema.Config && stem != "index" {
					continue
				}
				text, err := fs.ReadFile(repository, path.Join(folder, entry.Name()))
				if err != nil {
					return nil, err
				}
				total += len(text)
				if total > maxManualBytes {
					return nil, fmt.Errorf("the pages are larger than the limit of %d MiB", maxManualBytes>>20)
				}
				pages[section[0]+"/"+stem+".md"] = text
			}
		}
	}
	if len(pages) == 0 {
		return nil, errors.New("the repository has no pages in docs or website/docs")
	}
	index, err := json.Marshal(indexOf(pages))
	if err != nil {
		return nil, err
	}
	pages[indexName] = index
	return zipped(pages)
}

func isPage(entry fs.DirEntry) bool {
	info, err := entry.Info()
	extension := path.Ext(entry.Name())
	return err == nil && info.Mode().IsRegular() && info.Size() <= maxPageBytes && (extension == ".md" || extension == ".markdown")
}

// indexOf maps SECTION/TYPE to a page that names the type in a heading, or as another name for its own.
// Some pages cover several types, and some are not named after theirs.
func indexOf(pages map[string][]byte) map[string]string {
	namedType := regexp.MustCompile("(?m)^(?:#{1,2} +(?:[A-Za-z ]+: +)?`?([a-z0-9]+\\\\?_[a-z0-9_\\\\]+)|.*`([a-z0-9_]+)` is known as `)")
	index := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		for _, match := range namedType.FindAllSubmatch(pages[name], -1) {
			typeName := strings.ReplaceAll(string(match[1])+string(match[2]), `\`, "")
			if key := path.Dir(name) + "/" + typeName; index[key] == "" {
				index[key] = name
			}
		}
	}
	return index
}

func zipped(files map[string][]byte) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}

// IsIntact reports whether there is an archive at the path, and every page in it has its checksum.
func IsIntact(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	return !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return readFile(archive, file.Name) == nil })
}

// readFile returns nil for a file that is missing or damaged.
func readFile(archive fs.FS, name string) []byte {
	file, err := archive.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxPageBytes+1))
	if err != nil {
		return nil
	}
	return text
}
