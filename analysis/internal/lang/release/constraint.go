package release

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
)

// firstPatches holds the first release of each minor one. OpenTofu's numbers are among Terraform's.
var firstPatches = sync.OnceValue(func() (list []*version.Version) {
	for _, m := range terraform.minors {
		list = append(list, version.Must(version.NewVersion(m.String())))
	}
	return list
})

// Allowed returns the minor releases of which some patch meets all the constraints. Text that is no constraint allows all.
func Allowed(constraints []string) Set {
	var terms version.Constraints
	for _, constraint := range constraints {
		parsed, _ := version.NewConstraint(constraint)
		terms = append(terms, parsed...)
	}
	if len(terms) == 0 {
		return All
	}
	// Within a minor release, each range that the terms leave starts at its first patch, at a bound, or just after one.
	probes := slices.Clone(firstPatches())
	for _, term := range terms {
		bound, err := version.NewVersion(strings.Trim(term.String(), "<>=!~ \t"))
		if err != nil {
			continue
		}
		probes = append(probes, bound)
		n := bound.Segments()
		next, err := version.NewVersion(fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]+1))
		if err == nil {
			probes = append(probes, next)
		}
	}
	var members uint64
	for _, probe := range probes {
		if terms.Check(probe) {
			n := probe.Segments()
			members |= terraform.bit(minor{n[0], n[1]}) | openTofu.bit(minor{n[0], n[1]})
		}
	}
	return holding(members)
}

// bit returns the bit that stands for a minor release, or 0 if the tool began later.
func (t tool) bit(m minor) uint64 {
	last := len(t.minors) - 1
	index := slices.Index(t.minors, m)
	if m.major > t.minors[last].major || m.major == t.minors[last].major && m.minor > t.minors[last].minor {
		index = last
	}
	if index < 0 {
		return 0
	}
	return 1 << (t.shift + index)
}
