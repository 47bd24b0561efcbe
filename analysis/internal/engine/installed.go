package engine

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/analysis/internal/files/source"
	"tfls/schema/modcache"
)

// installedModule is an entry of the manifest that terraform get writes.
type installedModule struct {
	Key, Source, Version, Dir string

	source    modcache.Source
	callerDir string
}

// readManifest returns a root's installed remote modules. A damaged manifest lists none.
func (s *Snapshot) readManifest(root string) []installedModule { return s.manifestOf(root).installed }

// manifest is a parsed one. It is immutable.
type manifest struct {
	text      string
	installed []installedModule
	digest    uint64 // of the modules
}

// manifestOf parses a root's manifest only if it has changed.
func (s *Snapshot) manifestOf(root string) *manifest {
	text, _ := s.View.Read(source.ManifestPath(root)) // one that cannot be read lists nothing
	if known, ok := s.downloads.manifests.Load(root); ok && known.(*manifest).text == text {
		return known.(*manifest)
	}
	m := &manifest{text: text, installed: parseManifest(root, text)}
	if len(m.installed) > 0 {
		m.digest = maphash.String(seed, fmt.Sprint(m.installed))
	}
	s.downloads.manifests.Store(root, m)
	return m
}

func parseManifest(root, text string) (installed []installedModule) {
	var manifest struct{ Modules []installedModule }
	if json.Unmarshal([]byte(text), &manifest) != nil {
		return nil
	}
	dirs := map[string]string{"": root} // by key
	for _, entry := range manifest.Modules {
		dir := filepath.FromSlash(entry.Dir)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(root, dir)
		}
		dirs[entry.Key] = dir
	}
	for _, entry := range manifest.Modules {
		var isRemote bool
		entry.source, isRemote = modcache.ParseSource(entry.Source)
		if isRemote && entry.Key != "" {
			entry.Dir, entry.callerDir = dirs[entry.Key], dirs[entry.Key[:max(0, strings.LastIndex(entry.Key, "."))]]
			installed = append(installed, entry)
		}
	}
	return installed
}

// installedDir returns where a remote module is installed, or "". One that was installed from
// another source or version than the call now names would give false errors, so it does not count.
func (setting *Setting) installedDir(call string, from modcache.Source, constraint string) (dir string) {
	for _, entry := range setting.installed {
		isNamesake := entry.Key == call || strings.HasSuffix(entry.Key, "."+call)
		if !isNamesake || entry.source.Package != from.Package || entry.source.Subdir != from.Subdir || !allows(constraint, entry.Version) {
			continue
		}
		dir = entry.Dir
		if entry.Key == call {
			break
		}
	}
	return dir
}

func allows(constraint, installed string) bool {
	wanted, err := version.NewConstraint(constraint)
	if err != nil {
		return true
	}
	have, err := version.NewVersion(installed)
	return err != nil || wanted.Check(have)
}
