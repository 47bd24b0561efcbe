package engine

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/schema"
)

// Setting is what a module runs under: the user's choices, and its root's
// lock file and installed modules. A module passes its setting to those that it calls.
type Setting struct {
	Flavor  lang.Flavor
	Dialect lang.Dialect // each folder has its own, so it is no part of the digest
	Strict  bool
	Library *schema.Library
	// Root is the folder whose lock file and installed modules apply, or "".
	Root string

	locks           map[schema.Address]string
	constraints     map[schema.Address][]string
	installed       []installedModule
	installedDigest uint64
	called          bool
	// overlay is nil unless a Terragrunt unit adds to the files of one folder.
	overlay *overlay
	// declaring is nil for a module of configuration.
	declaring *declaring
	// digest is equal for settings that mean the same, so that roots share their children's results.
	digest uint64
}

var seed = maphash.MakeSeed()

// Settings returns the distinct settings that a folder's module runs under. There is at least one.
func (s *Snapshot) Settings(dir string) ([]*Setting, error) {
	if settings, ok := s.settings.Load(dir); ok {
		return settings.([]*Setting), nil
	}
	base, err := s.chosenSetting(dir)
	if err != nil {
		return nil, err
	}
	settings := s.unitSettings(base, dir)
	isRunByUnits := len(settings) > 0
	for _, root := range s.rootsOf(dir) {
		if isRunByUnits && (root == "" || root == dir || s.unitFileIn(root) != "") {
			continue
		}
		if len(settings) >= maxSettings/2 {
			break
		}
		setting := s.underRoot(base, root)
		if !slices.ContainsFunc(settings, func(other *Setting) bool {
			return maps.Equal(other.locks, setting.locks) && other.installedDigest == setting.installedDigest
		}) {
			settings = append(settings, s.underCallers(dir, setting.sealed())...)
		}
	}
	s.settings.Store(dir, settings)
	return settings, nil
}

// rootsOf returns the roots that a folder runs under: itself, those that call it, or else "".
func (s *Snapshot) rootsOf(dir string) []string {
	if s.View.Exists(source.ManifestPath(dir)) {
		return []string{dir}
	}
	index := s.IndexFor(dir)
	if s.View.Has(dir, schema.LockFileName) && !isCalledFromOutside(index, dir) {
		return []string{dir}
	}
	roots := slices.DeleteFunc(slices.Clone(index.Roots(dir)), func(root string) bool { return isCalledFromOutside(index, root) })
	if len(roots) == 0 {
		return []string{""}
	}
	return roots[:min(len(roots), limit.Roots)]
}

// isCalledFromOutside reports whether a root other than a module's own examples calls it.
// Terraform then ignores the module's lock file, which is often stale.
func isCalledFromOutside(index *project.Index, dir string) bool {
	return slices.ContainsFunc(index.Roots(dir), func(root string) bool { return !source.Holds(dir, root) })
}

func (s *Snapshot) underRoot(setting Setting, root string) Setting {
	setting.Root = root
	if root != "" {
		if lock, err := s.readLock(root); err == nil {
			setting.locks = lock.versions
		}
		manifest := s.manifestOf(root)
		setting.installed, setting.installedDigest = manifest.installed, manifest.digest
	}
	if setting.Flavor == lang.AnyFlavor {
		setting.Flavor = flavorOfLocks(setting.locks)
	}
	return setting
}

func (setting Setting) sealed() *Setting {
	// fmt prints maps in key order.
	described := fmt.Sprintf(
		"%d %t %t %p %v %v %v",
		setting.Flavor,
		setting.Strict,
		setting.called,
		setting.Library,
		setting.locks,
		setting.constraints,
		setting.installedDigest,
	)
	setting.digest = maphash.String(seed, described)
	if setting.overlay != nil {
		setting.digest ^= setting.overlay.digest
	}
	return &setting
}

// flavorOfLocks tells the tool from the default registry that it wrote in a lock file.
func flavorOfLocks(locks map[schema.Address]string) lang.Flavor {
	flavor := lang.AnyFlavor
	for address := range locks {
		if strings.Contains(address.Host, "opentofu") {
			return lang.OpenTofu
		}
		// OpenTofu users may name Terraform's registry for a provider that theirs lacks, but hardly for these.
		if strings.Contains(address.Host, "terraform") && address.Namespace == "hashicorp" {
			flavor = lang.Terraform
		}
	}
	return flavor
}

// reading returns the setting under the tool that reads a file in place of its twin.
func (setting Setting) reading(name string) *Setting {
	setting.Flavor, setting.overlay = lang.Terraform, nil
	if source.KindOf(name).Hides != "" {
		setting.Flavor = lang.OpenTofu
	}
	return setting.sealed()
}
