package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// isVersion reports whether s looks like a version, and so is safe in a file name.
func isVersion(s string) bool {
	return isWord(s, ".-+") && '0' <= s[0] && s[0] <= '9'
}

func majorOf(v string) string {
	major, _, _ := strings.Cut(v, ".")
	return major
}

// parseConstraints drops the terms it cannot read: they say nothing about the version.
func parseConstraints(written []string) version.Constraints {
	var all version.Constraints
	for term := range strings.SplitSeq(strings.Join(written, ","), ",") {
		term = strings.TrimSpace(term)
		if term == "" {
			continue
		}
		// For a provider "~> 5" means "~> 5.0"; go-version gives it no upper bound.
		if strings.HasPrefix(term, "~>") && !strings.Contains(term, ".") {
			term += ".0"
		}
		if parsed, err := version.NewConstraint(term); err == nil {
			all = append(all, parsed...)
		}
	}
	return all
}

func allows(constraints version.Constraints, v string) bool {
	parsed, err := version.NewVersion(v)
	return err == nil && constraints.Check(parsed)
}

// allowsMajor reports whether any version of one major meets the constraints. If one
// does, the least is the major's first, a bound, or the release just after a bound.
func allowsMajor(constraints version.Constraints, major string) bool {
	candidates := []string{major + ".0.0"}
	for _, constraint := range constraints {
		if bound, err := version.NewVersion(strings.TrimLeft(constraint.String(), "<>=!~ \t")); err == nil {
			n := bound.Segments64()
			candidates = append(candidates, bound.String(), fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]+1))
		}
	}
	return slices.ContainsFunc(candidates, func(v string) bool { return majorOf(v) == major && allows(constraints, v) })
}
