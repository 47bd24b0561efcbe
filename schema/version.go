package schema

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// isVersion reports whether s looks like a version, and so is safe in a file name.
func isVersion(s string) bool {
	return isWord(s, ".-+") && '0' <= s[0] && s[0] <= '9'
}

// number is a major, minor and patch version.
type number [3]int

// unbounded is above every real part of a version.
const unbounded = math.MaxInt32

func (n number) major() int               { return n[0] }
func (n number) compare(other number) int { return slices.Compare(n[:], other[:]) }

// parseNumber reads one to three parts. It gives no parts for other text, such as a prerelease.
func parseNumber(text string) (n number, parts int) {
	for part := range strings.SplitSeq(strings.TrimPrefix(text, "v"), ".") {
		value, err := strconv.ParseUint(part, 10, 30)
		if err != nil || parts == len(n) {
			return number{}, 0
		}
		n[parts] = int(value)
		parts++
	}
	return n, parts
}

// numberOf reads a release's version, without any prerelease.
func numberOf(version string) number {
	version, _, _ = strings.Cut(version, "-")
	n, _ := parseNumber(version)
	return n
}

// previous returns the highest version below n.
func (n number) previous() number {
	switch {
	case n[2] > 0:
		return number{n[0], n[1], n[2] - 1}
	case n[1] > 0:
		return number{n[0], n[1] - 1, unbounded}
	}
	return number{n[0] - 1, unbounded, unbounded}
}

func (n number) next() number { return number{n[0], n[1], n[2] + 1} }

// Range is the versions of a provider that some constraints allow.
type Range struct {
	lowest, highest number // both are allowed, unless the range is empty
	excluded        []number
}

// RangeOf combines version constraints. A term that it cannot read, or that names a prerelease, allows every version.
func RangeOf(constraints ...string) Range {
	r := Range{highest: number{unbounded, unbounded, unbounded}}
	for _, constraint := range constraints {
		for term := range strings.SplitSeq(constraint, ",") {
			r.restrict(strings.TrimSpace(term))
		}
	}
	for slices.Contains(r.excluded, r.lowest) {
		r.lowest = r.lowest.next()
	}
	for slices.Contains(r.excluded, r.highest) {
		r.highest = r.highest.previous()
	}
	return r
}

func (r *Range) restrict(term string) {
	written := strings.TrimLeft(term, "<>=!~ \t")
	bound, parts := parseNumber(written)
	if parts == 0 {
		return
	}
	lowest, highest := r.lowest, r.highest
	switch strings.TrimSpace(strings.TrimSuffix(term, written)) {
	case "", "=":
		lowest, highest = bound, bound
	case "!=":
		r.excluded = append(r.excluded, bound)
	case ">":
		lowest = bound.next()
	case ">=":
		lowest = bound
	case "<":
		highest = bound.previous()
	case "<=":
		highest = bound
	case "~>":
		// For a provider, "~> 5" means "~> 5.0".
		lowest, highest = bound, number{bound[0], unbounded, unbounded}
		if parts == len(bound) {
			highest[1] = bound[1]
		}
	}
	r.lowest = slices.MaxFunc([]number{r.lowest, lowest}, number.compare)
	r.highest = slices.MinFunc([]number{r.highest, highest}, number.compare)
}

// IsEmpty reports whether no version meets the constraints.
func (r Range) IsEmpty() bool { return r.lowest.compare(r.highest) > 0 }

// HasUpperBound reports whether the constraints rule out all versions above some version.
func (r Range) HasUpperBound() bool { return r.highest.major() != unbounded }

// Allows reports whether a version meets the constraints.
func (r Range) Allows(version string) bool {
	n := numberOf(version)
	return r.lowest.compare(n) <= 0 && n.compare(r.highest) <= 0 && !slices.Contains(r.excluded, n)
}

// OldestBuiltIn returns the oldest built-in release of a provider that is not below the range.
// It is nil if there is none, or if the range has no lower bound.
func (r Range) OldestBuiltIn(address Address) *Provider {
	known := builtInAt(address)
	if known == nil || r.lowest == (number{}) {
		return nil
	}
	return around(known.releases, r.lowest).later
}
