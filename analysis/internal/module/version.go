package module

import (
	"fmt"
	"path/filepath"

	"github.com/hashicorp/go-version"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// IsConstraint reports whether text is a version constraint.
func IsConstraint(text string) bool {
	_, err := version.NewConstraint(text)
	return err == nil
}

// Has reports whether some release that may run the module has a feature.
func (m *Module) Has(feature release.Set) bool { return m.Releases.Overlaps(feature) }

// Lacks reports whether using a feature is an error: no release that may run the module has it, and tfls knows those releases.
func (m *Module) Lacks(feature release.Set) bool { return !m.Has(feature) && !m.Newer }

// Unavailable says why the module cannot use a feature, which is named as in `the argument "x"`.
func (m *Module) Unavailable(what string, feature release.Set) string {
	if reachable := feature.Intersect(m.Flavor.Releases()); !reachable.IsEmpty() {
		return fmt.Sprintf("%s needs %s, which required_version rules out", what, reachable)
	}
	return fmt.Sprintf("%s lacks %s; only %s has it", m.Flavor, what, feature)
}

// ignoresTerraformFiles holds the releases of OpenTofu that take a required_version in a .tf file to be meant for Terraform.
var ignoresTerraformFiles = release.OpenTofu("1.12")

// readReleases finds the releases that may run the module.
func (m *Module) readReleases(files []*parse.Result) {
	var shared, ofOpenTofu, compatible []string
	for _, file := range files {
		for _, block := range file.File.Body.Blocks {
			if block.Type.Name == "language" {
				compatible = append(compatible, compatibleOpenTofu(block)...)
			}
			if block.Type.Name != "terraform" {
				continue
			}
			constraint := StringArgument(block.Body, "required_version")
			if constraint != "" && overrideRank(file.File) > 0 {
				shared, ofOpenTofu = nil, nil
			}
			if source.KindOf(filepath.Base(file.File.Path)).Hides != "" {
				ofOpenTofu = append(ofOpenTofu, constraint)
			} else {
				shared = append(shared, constraint)
			}
		}
	}
	tool, byShared := m.Flavor.Releases(), release.Allowed(shared)
	byOwn := release.Allowed(append(ofOpenTofu, compatible...)).Intersect(tool)
	written := byOwn.Intersect(byShared)
	m.Newer = !written.IsEmpty() && !written.Overlaps(release.Known)
	m.Releases = written
	// With no flavor, a constraint is taken at its word for both tools.
	if m.Flavor == lang.OpenTofu {
		m.Releases = written.Union(byOwn.Intersect(ignoresTerraformFiles))
	}
	// Constraints that contradict each other are one fault, and 0.11 has a judge of its own.
	if m.Releases.IsEmpty() || m.Legacy {
		m.Releases = tool
	}
}

// compatibleOpenTofu returns the constraints in a language block.
func compatibleOpenTofu(language *syntax.Block) (constraints []string) {
	for _, block := range language.Body.Blocks {
		if block.Type.Name == "compatible_with" {
			constraints = append(constraints, StringArgument(block.Body, "opentofu"))
		}
	}
	return constraints
}
