package schema

import (
	"fmt"
	"strings"
	"sync"
)

// Request is what a module says about one provider.
type Request struct {
	Address     Address
	Constraints []string // version constraints, all of which must hold
	Locked      string   // the version in the lock file, or ""
}

// Origin is where a schema came from.
type Origin uint8

// The origins.
const (
	None Origin = iota
	Given
	Cached
	BuiltIn
)

func (o Origin) String() string { return [...]string{"none", "given", "cached", "built-in"}[o] }

// Fit is how far a schema can be trusted to be the one that the module runs with.
type Fit uint8

// The fits, best first.
const (
	Exact Fit = iota
	SameMajor
	OtherMajor
)

func (f Fit) String() string { return [...]string{"exact", "same major", "other major"}[f] }

// Choice is the schema for a Request.
type Choice struct {
	Provider *Provider // nil if there is none; Fit is then OtherMajor
	Origin   Origin
	Fit      Fit
	Reason   string // one sentence: which schema, and why
}

// Choose picks a given schema, else the cached one of the locked version, else a
// built-in one. It is cheap, and sees what other processes have added to the cache.
func (l *Library) Choose(request Request) Choice {
	address := request.Address
	if given, ok := l.given[address.canonical()]; ok {
		return Choice{given.provider, Given, Exact, fmt.Sprintf("The schema in %s is trusted as exact.", given.path)}
	}
	if address.isCore() {
		return Choice{builtInProvider(address), BuiltIn, Exact, "This provider is part of Terraform, and its schema is built in."}
	}
	if provider := l.cache.find(address, request.Locked); provider != nil {
		return Choice{provider, Cached, Exact, fmt.Sprintf("The synced schema is that of the locked version, %s.", request.Locked)}
	}
	if provider := builtInProvider(address); provider != nil {
		return l.fitted.choose(provider, request)
	}
	if address.canonical() == (Address{"", defaultNamespace, "google-beta"}) {
		return l.borrowGoogle(request)
	}
	if given, ok := l.namesake(request); ok {
		return Choice{given.provider, Given, Exact, fmt.Sprintf("The schema of %s in %s is the only one with this name, and is trusted as exact.",
			given.provider.Address.canonical(), given.path)}
	}
	reason := "No schema is built in or given, and no version is locked."
	if request.Locked != "" {
		reason = fmt.Sprintf("No schema is built in or given, and the locked version, %s, is not synced.", request.Locked)
	}
	return Choice{nil, None, OtherMajor, reason}
}

// borrowGoogle serves google-beta, a superset of google that is released in step with it.
func (l *Library) borrowGoogle(request Request) Choice {
	google := builtInProvider(Address{"", defaultNamespace, "google"})
	fit := l.fitted.choose(google, request).Fit
	reason := fmt.Sprintf("The built-in schema of google %s stands in, and lacks the beta features.", google.Version)
	return Choice{google, BuiltIn, max(fit, SameMajor), reason}
}

// namesake finds the one given schema that a module without a required_providers
// entry can mean. A locked provider really is in the default namespace.
func (l *Library) namesake(request Request) (givenSchema, bool) {
	if request.Locked != "" || request.Address.canonical() != (Address{"", defaultNamespace, request.Address.Name}) {
		return givenSchema{}, false
	}
	var match givenSchema
	matches := 0
	for address, given := range l.given {
		if address.Name == request.Address.Name {
			match = given
			matches++
		}
	}
	return match, matches == 1
}

// fitted remembers how built-in packs fit. Every edit asks again for each module
// that the edited one calls, and comparing versions is slow.
type fitted struct {
	mu      sync.Mutex
	choices map[fitKey]Choice
}

type fitKey struct {
	pack                *Provider
	locked, constraints string
}

func (f *fitted) choose(pack *Provider, request Request) Choice {
	const most = 1024
	key := fitKey{pack, request.Locked, strings.Join(request.Constraints, ", ")}
	f.mu.Lock()
	defer f.mu.Unlock()
	choice, known := f.choices[key]
	if !known {
		if f.choices == nil || len(f.choices) == most {
			f.choices = map[fitKey]Choice{}
		}
		fit, why := fitOf(pack.Version, request)
		choice = Choice{pack, BuiltIn, fit, fmt.Sprintf("The built-in schema is for version %s, %s.", pack.Version, why)}
		f.choices[key] = choice
	}
	return choice
}

// fitOf compares a pack's version with the wanted one. The text completes a sentence.
func fitOf(have string, request Request) (Fit, string) {
	if request.Locked == have {
		return Exact, "the locked one"
	}
	if request.Locked != "" {
		return inexact(majorOf(request.Locked) == majorOf(have)), fmt.Sprintf("but %s is locked and not synced", request.Locked)
	}
	wanted := parseConstraints(request.Constraints)
	if len(wanted) == 0 {
		return Exact, "and the module asks for no particular version"
	}
	written := strings.Join(request.Constraints, ", ")
	if allows(wanted, have) {
		return Exact, fmt.Sprintf("which meets the constraint %q", written)
	}
	return inexact(allowsMajor(wanted, majorOf(have))), fmt.Sprintf("which is outside the constraint %q", written)
}

func inexact(sameMajor bool) Fit {
	if sameMajor {
		return SameMajor
	}
	return OtherMajor
}
