package module

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// knownRelease is the latest release of Terraform whose language tfls knows.
var knownRelease = []int{1, 15}

// IsConstraint reports whether text is a version constraint.
func IsConstraint(text string) bool {
	_, err := version.NewConstraint(text)
	return err == nil
}

// requiresNewer reports whether a constraint's lower bound is past the known release.
func requiresNewer(constraints []string) bool {
	for _, constraint := range constraints {
		for term := range strings.SplitSeq(constraint, ",") {
			bound, err := version.NewVersion(strings.TrimLeft(strings.TrimSpace(term), "~>= \t"))
			if err == nil && slices.Compare(bound.Segments()[:2], knownRelease) > 0 {
				return true
			}
		}
	}
	return false
}
