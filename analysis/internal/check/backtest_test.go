//go:build corpus

package check

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/schema"
	"tfls/schema/rule"
)

// backtest takes a built-in release as the newest, and counts the names or values that later ones add and that would be errors.
type backtest struct {
	earlier       []*schema.Provider
	kind          schema.Kind
	added, errors int
	examples      []string
	seen          map[[2]*schema.Block]bool
}

// judge counts one added name. An empty path stands for the type itself.
func (b *backtest) judge(known []string, typeName string, path ...string) {
	name := typeName
	if len(path) > 0 {
		name = path[len(path)-1]
	}
	near := diag.Nearest(name, known)
	what := claimOfName(name, near)
	if slices.ContainsFunc(b.earlier, func(release *schema.Provider) bool { return release.Has(b.kind, typeName, path...) }) {
		what = dated
	}
	b.count(what, name+"~"+near)
}

func (b *backtest) count(what claim, example string) {
	b.added++
	if severityOf(schema.Beyond, what) == diag.Error {
		b.errors++
		b.examples = append(b.examples, example)
	}
}

func (b *backtest) String() string {
	return fmt.Sprintf("%d of %d would be errors: %v", b.errors, b.added, slices.Compact(slices.Sorted(slices.Values(b.examples))))
}

func memberNames(block *schema.Block) []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(block.Attributes)), maps.Keys(block.Blocks))
}

// compare leaves out the names within an added block or type, which are never checked.
func (b *backtest) compare(known, later *schema.Block, typeName string, path []string) {
	if b.seen[[2]*schema.Block{known, later}] {
		return
	}
	b.seen[[2]*schema.Block{known, later}] = true
	names := memberNames(known)
	for _, name := range slices.Sorted(slices.Values(memberNames(later))) {
		inner := append(slices.Clip(path), name)
		if known.Attributes[name] == nil && known.Blocks[name] == nil {
			b.judge(names, typeName, inner...)
		} else if known.Blocks[name] != nil && later.Blocks[name] != nil {
			b.compare(known.Blocks[name].Block, later.Blocks[name].Block, typeName, inner)
		}
	}
}

// compareRules judges each of some values that the later rules accept and the known rules refuse.
func (b *backtest) compareRules(known, later *rule.Block, valuesOf func(*rule.Value) []string, seen map[[2]*rule.Block]bool) {
	if known == nil || later == nil || seen[[2]*rule.Block{known, later}] {
		return
	}
	seen[[2]*rule.Block{known, later}] = true
	for name, old := range known.Values {
		for _, value := range valuesOf(later.Value(name)) {
			r := refusal{ruled: ruled{rule: lang.ValueRule{old}}, failed: old.Failed(value), pieces: []string{value}}
			if r.failed != nil && later.Value(name).Failed(value) == nil {
				b.count(r.claim(r.nearest()), name+"="+value[:min(len(value), 30)])
			}
		}
	}
	for name, inner := range known.Blocks {
		b.compareRules(inner, later.Nested(name), valuesOf, seen)
	}
}

// boundsOf returns the numbers and lengths at the limits of a rule.
func boundsOf(value *rule.Value) (values []string) {
	if value == nil {
		return nil
	}
	for _, test := range value.Tests {
		for _, bound := range []*float64{test.Min, test.Max} {
			if bound != nil && test.Kind == rule.Range {
				values = append(values, strconv.FormatFloat(*bound, 'f', -1, 64))
			} else if bound != nil && test.Kind == rule.Length && *bound < 1e6 {
				values = append(values, strings.Repeat("a", int(*bound)))
			}
		}
	}
	return values
}

// aYearOn returns the first release that is a year or more after the first one, or else the newest.
// These providers have a minor version about every week, and a major one every year or two.
func aYearOn(releases []*schema.Provider) *schema.Provider {
	const weeks = 52
	var major, minor int
	_, _ = fmt.Sscanf(releases[0].Version, "%d.%d", &major, &minor)
	passed := 0
	for _, release := range releases {
		lastMajor, lastMinor := major, minor
		_, _ = fmt.Sscanf(release.Version, "%d.%d", &major, &minor)
		if major != lastMajor {
			lastMinor = 0
		}
		passed += minor - lastMinor
		if passed >= weeks {
			return release
		}
	}
	return releases[len(releases)-1]
}

func TestBacktest(t *testing.T) {
	var added, errors int
	for _, name := range []string{"aws", "azurerm", "google"} {
		releases := schema.BuiltInReleases(schema.Address{Namespace: "hashicorp", Name: name})
		var b, values, limits backtest
		probed := slices.DeleteFunc(slices.Clone(releases), func(release *schema.Provider) bool {
			hasRules := func(name string) bool { return release.Rules(schema.Resource, name) != nil }
			return !slices.ContainsFunc(release.Names(schema.Resource)[:50], hasRules)
		})
		for i, known := range probed[:len(probed)-1] {
			later := aYearOn(probed[i:])
			for _, kind := range []schema.Kind{schema.Resource, schema.DataSource} {
				for _, typeName := range known.Names(kind) {
					before, after := known.Rules(kind, typeName), later.Rules(kind, typeName)
					values.compareRules(before, after, (*rule.Value).Choices, map[[2]*rule.Block]bool{})
					limits.compareRules(before, after, boundsOf, map[[2]*rule.Block]bool{})
				}
			}
		}
		for i, known := range releases[:len(releases)-1] {
			later := aYearOn(releases[i:])
			b.earlier, b.seen = releases[:i], map[[2]*schema.Block]bool{}
			for _, b.kind = range []schema.Kind{schema.Resource, schema.DataSource} {
				typeNames := known.Names(b.kind)
				for _, typeName := range later.Names(b.kind) {
					if block := known.Block(b.kind, typeName); block == nil {
						b.judge(typeNames, typeName)
					} else {
						b.compare(block, later.Block(b.kind, typeName), typeName, nil)
					}
				}
			}
		}
		t.Logf("%s: added names: %s", name, &b)
		t.Logf("%s: added values: %s", name, &values)
		t.Logf("%s: loosened limits: %s", name, &limits)
		added += b.added + values.added
		errors += b.errors + values.errors
	}
	if errors*200 >= added {
		t.Errorf("%d of %d is not under 0.5%%", errors, added)
	}
}
