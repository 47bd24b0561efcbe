package schema

import (
	"cmp"
	"slices"

	"tfls/schema/internal/record"
)

// Standing is where a module's release of a provider stands among those that tfls knows.
// It decides how severe a finding is that is based on the provider's schema or rules.
type Standing uint8

// The standings.
const (
	// Known is a release that is built in, synced or given.
	Known Standing = iota
	// Between is a release between two known ones of its major version. Its schema accepts whatever either does.
	Between
	// Beyond is a release that may be later than the known ones of its major version, or is earlier.
	// If another major version is known on that side, its schema also accepts what the nearest release of it does.
	Beyond
	// Superset is a provider that adds features to the known one, as google-beta does to google.
	Superset
	// Far is a release of a major version that is not known.
	Far
)

// neighbours are the known releases on either side of a version. Either may be nil, and both may be the same.
type neighbours struct{ earlier, later *Provider }

func around(releases []*Provider, version number) (n neighbours) {
	for _, release := range releases {
		order := numberOf(release.Version).compare(version)
		if order <= 0 {
			n.earlier = release
		}
		if order >= 0 && n.later == nil {
			n.later = release
		}
	}
	return n
}

// placement is a module's release among some known ones.
type placement struct {
	neighbours // neither is nil, and both are the same if one release stands for the module's
	standing   Standing
	nearest    *Provider // the neighbour to name, which is of the module's major version if one is
}

func only(release *Provider, standing Standing) placement {
	return placement{neighbours{release, release}, standing, release}
}

// place finds the module's release among some of the provider's: the locked one, or else the newest that is allowed.
func (b *builtIn) place(releases []*Provider, request Request) placement {
	version := numberOf(request.Locked)
	if request.Locked == "" {
		allowed, newest := RangeOf(request.Constraints...), numberOf(b.newest().Version)
		if allowed.IsEmpty() {
			return only(releases[len(releases)-1], Far)
		}
		version = allowed.highest
		// A major version that nothing asks for may not exist.
		if version.major() > newest.major() && allowed.lowest.major() <= newest.major() {
			version = number{newest.major(), unbounded, unbounded}
		}
	}
	n := around(releases, version)
	inMajor := func(release *Provider) bool {
		return release != nil && numberOf(release.Version).major() == version.major()
	}
	switch {
	case n.earlier == n.later:
		return only(n.earlier, Known)
	case inMajor(n.earlier) && inMajor(n.later):
		return placement{n, Between, n.later}
	case inMajor(n.earlier) && (slices.Contains(b.final, n.earlier.Version) || b.settled && n.earlier == b.newest()):
		return only(n.earlier, Known)
	case inMajor(n.earlier):
		return placement{neighbours{n.earlier, cmp.Or(n.later, n.earlier)}, Beyond, n.earlier}
	case inMajor(n.later):
		return placement{neighbours{cmp.Or(n.earlier, n.later), n.later}, Beyond, n.later}
	}
	return only(cmp.Or(n.later, n.earlier), Far)
}

// placeAmongProbed is place among the releases whose rules were learnt. It is Far, with no release, if there are none.
func (b *builtIn) placeAmongProbed(request Request) placement {
	probed := b.probed()
	if len(probed) == 0 {
		return placement{standing: Far}
	}
	return b.place(probed, request)
}

func (b *builtIn) probed() []*Provider {
	_, marked := b.series.Index(record.Probed)
	var probed []*Provider
	for i, release := range b.releases {
		if len(marked) > 0 && marked[0].Has(i) {
			probed = append(probed, release)
		}
	}
	return probed
}

// schemaAt returns the schema for a placement. Equal placements get the same pointer.
func (b *builtIn) schemaAt(at placement) *Provider {
	if at.earlier == at.later {
		return at.earlier
	}
	merged := &Provider{Address: at.nearest.Address, Version: at.nearest.Version, merged: &at.neighbours}
	stored, _ := b.merged.LoadOrStore(at, merged)
	return stored.(*Provider)
}

// lenderTo returns the release whose rules a schema of unknown version borrows: the newest of those
// that have the most of its resource types. Later releases mostly accept more, so this errs towards silence.
func (b *builtIn) lenderTo(given *Provider) *Provider {
	if lender := given.lender.Load(); lender != nil {
		return lender
	}
	shared := make([]int, len(b.releases))
	own := given.Names(Resource)
	names, releases := b.series.Index(record.Resources)
	for i, name := range names {
		_, isShared := slices.BinarySearch(own, name)
		for release := range shared {
			if isShared && releases[i].Has(release) {
				shared[release]++
			}
		}
	}
	best := 0
	for i, count := range shared {
		if count >= shared[best] {
			best = i
		}
	}
	given.lender.Store(b.releases[best])
	return b.releases[best]
}
