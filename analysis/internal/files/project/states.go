package project

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tfls/analysis/internal/lang"
)

// states is what a scan of the texts says about Terraform state.
type states struct {
	backendFiles []string // that may hold a backend
	readers      []string // folders that may read a remote state

	once    sync.Once
	writers map[string][]string // folders, by state
}

// stateSigns is what one text says about Terraform state. The index is out of date once it changes.
type stateSigns struct {
	backend string // the text from a backend or cloud block to the end of the block around it
	reads   bool
}

func stateSignsIn(text string) (signs stateSigns) {
	signs.reads = strings.Contains(text, lang.RemoteState)
	for _, opening := range [...]string{`backend "`, `"backend"`, "cloud {", `"cloud"`} {
		if at := strings.Index(text, opening); at >= 0 && strings.Contains(text[:at], "terraform") {
			block, _, _ := strings.Cut(text[at:], "\n}")
			signs.backend += block
		}
	}
	return signs
}

// StateReaders lists the folders that may read a remote state. The caller must not change the list.
func (i *Index) StateReaders() []string { return i.states.readers }

// HasBackend reports whether a folder may have a backend.
func (i *Index) HasBackend(dir string) bool {
	return slices.ContainsFunc(i.states.backendFiles, func(path string) bool { return filepath.Dir(path) == dir })
}

// StateWriters lists the folders whose backends write a state. On the first call, it asks which states each such file selects.
func (i *Index) StateWriters(state string, statesOf func(path string) []string) []string {
	i.states.once.Do(func() {
		i.states.writers = map[string][]string{}
		for _, path := range i.states.backendFiles {
			for _, written := range statesOf(path) {
				if dir := filepath.Dir(path); !slices.Contains(i.states.writers[written], dir) {
					i.states.writers[written] = append(i.states.writers[written], dir)
				}
			}
		}
	})
	return i.states.writers[state]
}
