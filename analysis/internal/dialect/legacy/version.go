// Package legacy decides which modules are for Terraform 0.11, and judges them by its rules.
// Package hcl1 parses them, and package upgrade rewrites them.
package legacy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/legacy/hcl1"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// Parse reads a file as Terraform 0.11 does. Its signature is that of parse.Native.
func Parse(path, text string, _ *parse.Result) *parse.Result {
	result := hcl1.Parse(path, text, hcl1.Options{Values: IsValues(path)})
	return parse.NewResult(result.File, diag.Normalize(result.Diagnostics))
}

// IsValues reports whether a file holds values for variables.
func IsValues(path string) bool { return source.KindOf(filepath.Base(path)).Role == source.Variables }

// IsHCL reports whether a file, parsed as its name says, is HCL text that 0.11 would load.
func IsHCL(file *parse.Result) bool {
	kind := source.KindOf(filepath.Base(file.File.Path))
	refused := len(file.Diagnostics) == 1 && file.Diagnostics[0].Code != diag.Syntax && file.File.Partial
	return (kind.Role == source.Config || kind.Role == source.Variables) && !kind.JSON && !refused
}

// Requirement is a required_version.
type Requirement struct {
	syntax.Location
	Constraint string
}

// Requirements returns those in force in a module's files, which were parsed as their names say.
func Requirements(files []*parse.Result) (all []Requirement) {
	var overriding []Requirement
	for _, file := range files {
		if len(file.Diagnostics) > 0 && IsHCL(file) && strings.Contains(file.File.Text, "required_version") ||
			file.File.Body.Attribute("terraform") != nil {
			file = Parse(file.File.Path, file.File.Text, nil)
		}
		for _, block := range file.File.Body.Blocks {
			if block.Type.Name != "terraform" || block.Body.Attribute("required_version") == nil {
				continue
			}
			value := block.Body.Attribute("required_version").Value
			constraint, _ := syntax.StringOf(value)
			found := Requirement{syntax.Location{Path: file.File.Path, Span: value.Range()}, constraint}
			all = append(all, found)
			if source.IsOverride(filepath.Base(found.Path)) {
				overriding = []Requirement{found}
			}
		}
	}
	if overriding != nil {
		return overriding
	}
	return all
}

var firstModern = version.Must(version.NewVersion("0.12.0"))

// Allowed reports whether the requirements allow some release before 0.12, and some from it on.
// One that is no constraint allows all.
func Allowed(requirements []Requirement) (old, modern bool) {
	var constraints version.Constraints
	probes := []string{"0.1.0", "0.11.14", "0.12.0", "9999.0.0"}
	for _, requirement := range requirements {
		terms, _ := version.NewConstraint(requirement.Constraint)
		constraints = append(constraints, terms...)
		for _, term := range terms {
			// Each range that the terms leave starts at a bound or just after it.
			if bound, err := version.NewVersion(strings.Trim(term.String(), "<>=!~ \t")); err == nil {
				n := bound.Segments()
				probes = append(probes, bound.String(), fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]+1))
			}
		}
	}
	for _, probe := range probes {
		if release, err := version.NewVersion(probe); err == nil && constraints.Check(release) {
			before := release.Core().LessThan(firstModern)
			old, modern = old || before, modern || !before
		}
	}
	return old, modern
}

// HasModernValue reports whether an argument in natively parsed files has a value that HCL 1 lacks.
func HasModernValue(files []*parse.Result) bool {
	return slices.ContainsFunc(files, func(file *parse.Result) bool {
		found := false
		if IsHCL(file) && len(file.Diagnostics) == 0 {
			syntax.Walk(file.File.Body, func(node syntax.Node) bool {
				if attribute, ok := node.(*syntax.Attribute); ok {
					found = found || isModern(attribute.Value)
					return false
				}
				return !found
			})
		}
		return found
	})
}

func isModern(value syntax.Expr) bool {
	switch value := value.(type) {
	case *syntax.Literal, *syntax.Template, *syntax.Unary, *syntax.Bad:
		return false
	case *syntax.Tuple:
		return slices.ContainsFunc(value.Elements, isModern)
	case *syntax.Object:
		return slices.ContainsFunc(value.Items, func(item syntax.Item) bool { return isModern(item.Value) })
	}
	return true
}
