package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tfls/schema/rule"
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

// Fit is whether a schema is of a release that the module may run with. Standing says more.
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
	// Standing is that of the module's release towards the schema, and RuleStanding towards the rules.
	Standing, RuleStanding Standing

	rules neighbours // both nil if no rules apply
}

// Rules returns a type's rules in each release that may stand for the module's.
// Only what all of them refuse is wrong. It returns nil if one of them has no rules for the type.
func (c Choice) Rules(kind Kind, name string) (all []*rule.Block) {
	for _, release := range slices.Compact([]*Provider{c.rules.earlier, c.rules.later}) {
		if release == nil {
			continue
		}
		if rules := release.Rules(kind, name); rules != nil {
			all = append(all, rules)
		} else if release.Block(kind, name) != nil {
			return nil
		}
	}
	return all
}

// RulesVersion is the newest release that Rules takes rules from, or "".
func (c Choice) RulesVersion() string {
	if c.rules.later == nil {
		return ""
	}
	return c.rules.later.Version
}

var googleBeta = Address{"", defaultNamespace, "google-beta"}

// Choose picks a given schema, else the cached one of the locked version, else the best
// of the built-in and cached ones. It is cheap, and sees what other processes have added to the cache.
func (l *Library) Choose(request Request) Choice {
	address := request.Address
	if request.Locked != "" && !RangeOf(request.Constraints...).Allows(request.Locked) {
		// That release will never run. The lock file gets the finding.
		request.Locked = ""
	}
	if version := l.Assumed(address); version != "" {
		return l.chooseAssumed(address, version)
	}
	if given, ok := l.given[address.canonical()]; ok {
		return l.exact(given.provider, Given, request, fmt.Sprintf("The schema in %s is trusted as exact.", given.path))
	}
	if address.isCore() {
		return Choice{Provider: coreProvider(), Origin: BuiltIn, Reason: "This provider is part of Terraform, and its schema is built in."}
	}
	if provider := l.cache.find(address, request.Locked); provider != nil {
		return l.exact(provider, Cached, request, fmt.Sprintf("The synced schema is that of the locked version, %s.", request.Locked))
	}
	builtIn, isBuiltIn := l.chooseBuiltIn(request)
	if choice, ok := l.chooseUnlocked(request, builtIn); ok {
		return choice
	}
	if isBuiltIn {
		return builtIn
	}
	if given, ok := l.namesake(request); ok {
		reason := fmt.Sprintf("The schema of %s in %s is the only one with this name, and is trusted as exact.",
			given.provider.Address.canonical(), given.path)
		return l.exact(given.provider, Given, request, reason)
	}
	reason := "No schema is built in or given, and no version is locked."
	if request.Locked != "" {
		reason = fmt.Sprintf("No schema is built in or given, and the locked version, %s, is not synced.", request.Locked)
	}
	return Choice{Fit: OtherMajor, Reason: reason, Standing: Far, RuleStanding: Far}
}

// exact chooses a given or synced schema. One whose rules sync has not learnt borrows those of a built-in release.
func (l *Library) exact(provider *Provider, origin Origin, request Request, reason string) Choice {
	choice := Choice{Provider: provider, Origin: origin, Reason: reason}
	if learnt := l.rules.find(provider.Address, cmp.Or(provider.Version, request.Locked)); learnt != nil {
		choice.rules = neighbours{learnt, learnt}
		return choice
	}
	request.Address = provider.Address
	known := builtInAt(provider.Address)
	isGuess := known != nil && request.Locked == ""
	if isGuess {
		request.Locked = known.lenderTo(provider).Version
	}
	lender, _ := l.chooseBuiltIn(request)
	choice.rules, choice.RuleStanding = lender.rules, lender.RuleStanding
	if isGuess && !known.settled && choice.RuleStanding != Far {
		choice.RuleStanding = Beyond
	}
	return choice
}

// chooseUnlocked serves a module with no lock file from the cache, if that has a better release than the built-in choice.
func (l *Library) chooseUnlocked(request Request, builtIn Choice) (Choice, bool) {
	if request.Locked != "" || builtIn.Provider != nil && builtIn.Standing == Known {
		return Choice{}, false
	}
	allowed := RangeOf(request.Constraints...)
	version := l.cache.newestAllowed(request.Address, allowed)
	if version == "" {
		return Choice{}, false
	}
	isHighest := numberOf(version) == allowed.highest
	if !isHighest && builtIn.Provider != nil && builtIn.Standing != Far {
		// A stand-in is worse than the provider's own schema of the same release.
		order := numberOf(version).compare(numberOf(builtIn.Provider.Version))
		if order < 0 || order == 0 && builtIn.Standing != Superset {
			return Choice{}, false
		}
	}
	provider := l.cache.find(request.Address, version)
	if provider == nil {
		return Choice{}, false
	}
	request.Locked = version
	reason := fmt.Sprintf("No version is locked, and %s is the newest synced one that the module allows.", version)
	choice := l.exact(provider, Cached, request, reason)
	if !isHighest {
		choice.Standing = Beyond
		if choice.RuleStanding == Known || choice.RuleStanding == Between {
			choice.RuleStanding = Beyond
		}
	}
	return choice, true
}

func (l *Library) chooseBuiltIn(request Request) (Choice, bool) {
	if known := builtInAt(request.Address); known != nil {
		return l.fitted.choose(known, request), true
	}
	if request.Address.canonical() != googleBeta {
		return Choice{}, false
	}
	// google-beta is released in step with google.
	choice := l.fitted.choose(builtInNamed("google"), request)
	choice.Reason = fmt.Sprintf("The built-in schema of google %s stands in, and lacks the beta features.", choice.Provider.Version)
	if choice.Standing != Far {
		choice.Standing, choice.Fit = Superset, SameMajor
	}
	if choice.RuleStanding != Far {
		choice.RuleStanding = Superset
	}
	return choice, true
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

// fitted remembers how built-in packs fit. Every edit asks again for each module that the edited one calls.
type fitted struct {
	mu      sync.Mutex
	choices map[fitKey]Choice
}

type fitKey struct {
	known               *builtIn
	locked, constraints string
}

func (f *fitted) choose(known *builtIn, request Request) Choice {
	const most = 1024
	key := fitKey{known, request.Locked, strings.Join(request.Constraints, ", ")}
	f.mu.Lock()
	defer f.mu.Unlock()
	choice, isFitted := f.choices[key]
	if !isFitted {
		if f.choices == nil || len(f.choices) == most {
			f.choices = map[fitKey]Choice{}
		}
		choice = known.choose(request)
		f.choices[key] = choice
	}
	return choice
}

func (b *builtIn) choose(request Request) Choice {
	at, rules := b.place(b.releases, request), b.placeAmongProbed(request)
	choice := Choice{Provider: b.schemaAt(at), Origin: BuiltIn, Fit: SameMajor, Standing: at.standing, RuleStanding: rules.standing}
	if rules.standing != Far {
		choice.rules = rules.neighbours
	}
	mayBeNewest := request.Locked == "" && at.earlier == b.newest() && RangeOf(request.Constraints...).Allows(at.earlier.Version)
	switch {
	case at.standing == Far:
		choice.Fit = OtherMajor
	case at.standing == Known || mayBeNewest:
		choice.Fit = Exact
	}
	choice.Reason = reasonFor(at, request, mayBeNewest)
	return choice
}

func reasonFor(at placement, request Request, mayBeNewest bool) string {
	wanted := "The module asks for no particular version"
	if written := strings.Join(request.Constraints, ", "); request.Locked != "" {
		wanted = request.Locked + " is locked"
	} else if written != "" {
		wanted = "The module asks for " + strconv.Quote(written)
	}
	switch {
	case at.earlier != at.later:
		return fmt.Sprintf("%s, so a finding must hold in the built-in schemas of both %s and %s.",
			wanted, at.earlier.Version, at.later.Version)
	case at.standing == Known && request.Locked == at.nearest.Version:
		return wanted + ", and its schema is built in."
	case at.standing == Known:
		return fmt.Sprintf("%s, so it gets the built-in schema of %s.", wanted, at.nearest.Version)
	case mayBeNewest:
		return fmt.Sprintf("%s, so it may run a later release than that of the newest built-in schema, %s.", wanted, at.nearest.Version)
	}
	return fmt.Sprintf("%s, and the nearest built-in schema is that of %s.", wanted, at.nearest.Version)
}
