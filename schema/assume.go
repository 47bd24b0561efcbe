package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// assume reads Options.Releases. It refuses a release that nothing could be checked against.
func (l *Library) assume(releases map[string]string) error {
	l.assumed = map[Address]string{}
	for _, source := range slices.Sorted(maps.Keys(releases)) {
		address, err := ParseAddress(source)
		if err != nil {
			return err
		}
		if known := builtInNamed(source); known != nil {
			address = known.newest().Address
		}
		version := strings.TrimPrefix(releases[source], "v")
		if _, parts := parseNumber(version); parts == 0 {
			return fmt.Errorf("%q is not a release of %s; write one such as 6, 6.10 or 6.10.0", releases[source], source)
		}
		if l.chooseAssumed(address, version).Standing == Far {
			return unknownRelease(address, version)
		}
		l.assumed[address.canonical()] = version
	}
	return nil
}

func unknownRelease(address Address, version string) error {
	known := builtInAt(address)
	if known == nil {
		return fmt.Errorf("provider %s is not built in, and its release %s is not synced", address.canonical(), version)
	}
	return fmt.Errorf("release %s of %s is not synced, and is far from the built-in ones: %s",
		version, address.canonical(), strings.Join(known.series.Versions, ", "))
}

// Assumed returns the version that Options.Releases gives a provider, or "". That of google also holds for google-beta.
func (l *Library) Assumed(address Address) string {
	if len(l.assumed) == 0 {
		return ""
	}
	if version := l.assumed[address.canonical()]; version != "" {
		return version
	}
	known := builtInAt(address)
	if address.canonical() == googleBeta {
		known = builtInNamed("google")
	}
	if known == nil {
		return ""
	}
	return l.assumed[known.newest().Address.canonical()]
}

// ConstraintOf returns the constraint that a major, minor or whole version stands for, as in Options.Releases.
func ConstraintOf(version string) string {
	if _, parts := parseNumber(version); parts == len(number{}) {
		return version
	}
	return "~> " + version + ".0"
}

func (l *Library) chooseAssumed(address Address, version string) Choice {
	request := Request{Address: address, Constraints: []string{ConstraintOf(version)}}
	if request.Constraints[0] == version {
		request = Request{Address: address, Locked: version}
	}
	reason := fmt.Sprintf("Release %s is assumed, whatever the module asks for.", version)
	if provider := l.cache.find(address, request.Locked); provider != nil {
		return l.exact(provider, Cached, request, reason)
	}
	choice, ok := l.chooseBuiltIn(request)
	if !ok {
		return Choice{Fit: OtherMajor, Standing: Far}
	}
	choice.Reason = reason
	return choice
}
