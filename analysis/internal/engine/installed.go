package engine

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/analysis/internal/files/source"
)

// installedModule is an entry of the manifest that terraform get writes.
type installedModule struct{ Key, Source, Version, Dir string }

// readManifest returns a root's installed remote modules. A damaged manifest lists none.
func (s *Snapshot) readManifest(root string) (installed []installedModule) {
	var manifest struct{ Modules []installedModule }
	text, err := s.View.Read(source.ManifestPath(root))
	if err != nil || json.Unmarshal([]byte(text), &manifest) != nil {
		return nil
	}
	for _, entry := range manifest.Modules {
		if entry.Key == "" || source.IsLocal(entry.Source) {
			continue
		}
		entry.Dir = filepath.FromSlash(entry.Dir)
		if !filepath.IsAbs(entry.Dir) {
			entry.Dir = filepath.Join(root, entry.Dir)
		}
		installed = append(installed, entry)
	}
	return installed
}

// installedDir returns where a remote module is installed, or "". One that was installed from
// another source or version than the call now names would give false errors, so it does not count.
func (setting *Setting) installedDir(call, from, constraint string) (dir string) {
	for _, entry := range setting.installed {
		if canonicalSource(entry.Source) != canonicalSource(from) || !allows(constraint, entry.Version) {
			continue
		}
		if entry.Key == call || strings.HasSuffix(entry.Key, "."+call) {
			dir = entry.Dir
			if entry.Key == call {
				break
			}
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

// canonicalSource undoes what Terraform adds when it records a source: a getter, a scheme,
// the default registry's host, and a repository's ending.
func canonicalSource(address string) string {
	if _, rest, forced := strings.Cut(address, "::"); forced {
		address = rest
	}
	if _, rest, schemed := strings.Cut(address, "://"); schemed {
		address = rest
	}
	address, query, _ := strings.Cut(address, "?")
	address, subdir, _ := strings.Cut(address, "//")
	address = strings.TrimSuffix(strings.Replace(address, ":", "/", 1), ".git")
	if host, rest, _ := strings.Cut(address, "/"); strings.HasPrefix(host, "registry.") && strings.Count(rest, "/") == 2 {
		address = rest
	}
	return strings.ToLower(address) + "//" + strings.Trim(subdir, "/") + "?" + query
}
