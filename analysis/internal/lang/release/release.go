// Package release describes sets of releases of Terraform and OpenTofu: those
// that have a feature of the language, and those that may run a module.
package release

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Set is a set of minor releases of the two tools. The zero value holds them all, later ones included.
type Set struct {
	// excluded has one bit for each minor release that is left out: Terraform's in the low half, and OpenTofu's in the high half.
	excluded uint64
}

// tool lists the minor releases of one tool in order. The last stands for itself and all later ones.
type tool struct {
	name   string
	minors []minor
	shift  int
}

type minor struct{ major, minor int }

func (m minor) String() string { return fmt.Sprintf("%d.%d", m.major, m.minor) }

func minors(major, first, last int) (list []minor) {
	for n := first; n <= last; n++ {
		list = append(list, minor{major, n})
	}
	return list
}

// Each list ends one past the latest release whose language tfls knows.
var (
	terraform = tool{name: "Terraform", minors: append(minors(0, 12, 15), minors(1, 0, 17)...)}
	openTofu  = tool{name: "OpenTofu", minors: minors(1, 6, 13), shift: 32}
	tools     = []tool{terraform, openTofu}
)

// The sets that do not depend on a version.
var (
	All           = Set{}
	None          = holding(0)
	OnlyTerraform = terraform.from(0)
	OnlyOpenTofu  = openTofu.from(0)
	// Known holds the releases whose language tfls knows in full.
	Known = All.Without(terraform.from(len(terraform.minors) - 1)).Without(openTofu.from(len(openTofu.minors) - 1))
)

// Terraform returns the releases of Terraform from a minor one, such as "1.14", on.
func Terraform(first string) Set { return terraform.since(first) }

// OpenTofu returns the releases of OpenTofu from a minor one on.
func OpenTofu(first string) Set { return openTofu.since(first) }

// Since returns the releases of both tools from a minor one of each on.
func Since(firstTerraform, firstOpenTofu string) Set {
	return Terraform(firstTerraform).Union(OpenTofu(firstOpenTofu))
}

// Inherited returns the releases of Terraform from a minor one on, and all of OpenTofu's, which began with the feature.
func Inherited(firstTerraform string) Set { return Terraform(firstTerraform).Union(OnlyOpenTofu) }

func (t tool) since(first string) Set {
	i := slices.IndexFunc(t.minors, func(m minor) bool { return m.String() == first })
	if i < 0 {
		panic("release: " + t.name + " has no known release " + first)
	}
	return t.from(i)
}

func (t tool) from(index int) Set { return holding((1<<len(t.minors) - 1<<index) << t.shift) }

// universe has a bit for each release.
var universe uint64 = (1<<len(terraform.minors)-1)<<terraform.shift | (1<<len(openTofu.minors)-1)<<openTofu.shift

func holding(members uint64) Set { return Set{universe &^ members} }

func (s Set) members() uint64 { return universe &^ s.excluded }

// Union returns the releases that are in either set.
func (s Set) Union(other Set) Set { return Set{s.excluded & other.excluded} }

// Intersect returns the releases that are in both sets.
func (s Set) Intersect(other Set) Set { return Set{s.excluded | other.excluded} }

// Without returns the releases that are not in the other set.
func (s Set) Without(other Set) Set { return Set{s.excluded | other.members()} }

// IsEmpty reports whether the set holds no release.
func (s Set) IsEmpty() bool { return s.members() == 0 }

// Overlaps reports whether some release is in both sets.
func (s Set) Overlaps(other Set) bool { return !s.Intersect(other).IsEmpty() }

// Within reports whether every release is in the other set too.
func (s Set) Within(other Set) bool { return s.Without(other).IsEmpty() }

// Newest returns the last release of each tool in the set.
func (s Set) Newest() Set {
	var members uint64
	for _, t := range tools {
		if held := s.Intersect(t.from(0)).members(); held != 0 {
			members |= 1 << (bits.Len64(held) - 1)
		}
	}
	return holding(members)
}

// String names the range of each tool's releases, as in "Terraform 1.16 or later, or OpenTofu 1.12 or later".
func (s Set) String() string {
	var ranges []string
	for _, t := range tools {
		held := s.Intersect(t.from(0)).members() >> t.shift
		if held == 0 {
			continue
		}
		first, last := bits.TrailingZeros64(held), bits.Len64(held)-1
		switch {
		case last < len(t.minors)-1:
			ranges = append(ranges, fmt.Sprintf("%s before %s", t.name, t.minors[last+1]))
		case first > 0:
			ranges = append(ranges, fmt.Sprintf("%s %s or later", t.name, t.minors[first]))
		default:
			ranges = append(ranges, t.name)
		}
	}
	return strings.Join(ranges, ", or ")
}
