//go:build corpus

package check

import (
	"maps"
	"slices"
	"testing"

	"tfls/analysis/diag"
	"tfls/schema"
)

// backtest takes a built-in release as the newest, and counts the names that later ones add and that would be errors.
type backtest struct {
	earlier       []*schema.Provider
	kind          schema.Kind
	added, errors int
	examples      map[string]bool
	seen          map[[2]*schema.Block]bool
}

// judge counts one added name. An empty path stands for the type itself.
func (b *backtest) judge(known []string, typeName string, path ...string) {
	name := typeName
	if len(path) > 0 {
		name = path[len(path)-1]
	}
	near := diag.Nearest(name, known)
	what := claimOfValue(name, near)
	if slices.ContainsFunc(b.earlier, func(release *schema.Provider) bool { return release.Has(b.kind, typeName, path...) }) {
		what = dated
	}
	b.added++
	if severityOf(schema.Beyond, what) == diag.Error {
		b.errors++
		b.examples[name+"~"+near] = true
	}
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

// The providers release a minor version about weekly, so five known releases span a year or more.
const releasesInAYear = 5

func TestBacktestOfNames(t *testing.T) {
	for _, name := range []string{"aws", "azurerm", "google"} {
		releases := schema.BuiltInReleases(schema.Address{Namespace: "hashicorp", Name: name})
		b := backtest{examples: map[string]bool{}}
		for i, known := range releases[:len(releases)-1] {
			later := releases[min(i+releasesInAYear, len(releases)-1)]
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
		t.Logf("%s: %d of %d added names would be errors: %v", name, b.errors, b.added, slices.Sorted(maps.Keys(b.examples)))
		if b.added == 0 || b.errors*200 >= b.added {
			t.Errorf("%s: that is not under 0.5%%", name)
		}
	}
}
