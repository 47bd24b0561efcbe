package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/pack"
	"tfls/schema/internal/record"
)

// History says which of a provider's built-in releases have a type, or a name within one.
// Other releases lie between them, so it bounds a change without dating it. All is "" if none has it.
type History struct {
	First, Last string // the oldest and the newest release that have it
	Before      string // the release before First, or "" if that is the oldest
	After       string // the release after Last, or "" if that is the newest
}

// History looks up a type, or the argument, block or attribute at a path within it.
func (p *Provider) History(kind Kind, typeName string, path ...string) (history History) {
	known := builtInAt(p.Address)
	if known == nil {
		return history
	}
	var having pack.Releases
	for _, variant := range known.variantsOf(recordKey{byte(kind), typeName}) {
		if variant.block.has(path) {
			having |= variant.releases
		}
	}
	previous := ""
	for i, version := range known.series.Versions {
		switch {
		case having.Has(i) && history.First == "":
			history = History{Before: previous, First: version, Last: version}
		case having.Has(i):
			history.Last, history.After = version, ""
		case history.Last != "" && history.After == "":
			history.After = version
		}
		previous = version
	}
	return history
}

// RulesOut reports whether the history of a name that a built-in schema lacks shows that
// the releases near that schema lack it too: it was removed before them, or added well after.
func (p *Provider) RulesOut(history History) bool {
	if history.First == "" {
		return false
	}
	// The last releases of a major version are sometimes given features from early in the next.
	mayBeBackported := p.merged != nil && p.merged.later.Version == history.Before && p.Version != history.Before
	return !mayBeBackported
}

type blockVariant struct {
	releases pack.Releases
	block    *Block
}

// variantsOf decodes each form that a type has had. A damaged pack has none.
func (b *builtIn) variantsOf(key recordKey) []blockVariant {
	if variants, ok := b.variants.Load(key); ok {
		return variants.([]blockVariant)
	}
	var variants []blockVariant
	records, _ := b.series.Variants(key.section, key.name)
	for _, variant := range records {
		if block, err := decodeBlock(variant.Record); err == nil {
			variants = append(variants, blockVariant{variant.Releases, block})
		}
	}
	if len(variants) > 0 { // or every half-typed name would be remembered
		b.variants.Store(key, variants)
	}
	return variants
}

func (b *Block) has(path []string) bool {
	if len(path) == 0 {
		return true
	}
	if nested := b.Blocks[path[0]]; nested != nil {
		return nested.Block.has(path[1:])
	}
	attribute := b.Attributes[path[0]]
	switch {
	case attribute == nil:
		return false
	case attribute.Nested != nil:
		return attribute.Nested.Block.has(path[1:])
	}
	return typeHas(attribute.Type, path[1:])
}

func typeHas(ty cty.Type, path []string) bool {
	switch {
	case len(path) == 0:
		return true
	case ty.IsCollectionType():
		return typeHas(ty.ElementType(), path)
	}
	return ty.IsObjectType() && ty.HasAttribute(path[0]) && typeHas(ty.AttributeType(path[0]), path[1:])
}

// Has reports whether the schema has a type, or the argument, block or attribute at a path within it.
func (p *Provider) Has(kind Kind, typeName string, path ...string) bool {
	block := p.Block(kind, typeName)
	return block != nil && block.has(path)
}

// DeprecationMessage returns the provider's words on a deprecated type or part of one, or "".
// Only synced and given schemas have them.
func (p *Provider) DeprecationMessage(kind Kind, typeName string, path ...string) string {
	if p.merged != nil {
		return ""
	}
	notes := load(p, recordKey{record.Messages + byte(kind), typeName}, decodeNotes)
	if notes == nil {
		return ""
	}
	return (*notes)[strings.Join(path, ".")]
}

// Replacement returns what some built-in release recommends in place of a deprecated or removed type or
// part of one, if this schema has it. That is a name beside it, a path from the type's top, or another type.
func (p *Provider) Replacement(kind Kind, typeName string, path ...string) string {
	known := builtInAt(p.Address)
	if known == nil {
		return ""
	}
	variants, _ := known.series.Variants(record.Replacements+byte(kind), typeName) // a damaged pack has none
	for _, variant := range variants {
		notes, err := decodeNotes(variant.Record)
		if err != nil || (*notes)[strings.Join(path, ".")] == "" {
			continue
		}
		name := (*notes)[strings.Join(path, ".")]
		steps := strings.Split(name, ".")
		beside := slices.Concat(path[:max(len(path)-1, 0)], steps)
		if p.Has(kind, name) || p.Has(kind, typeName, steps...) || p.Has(kind, typeName, beside...) {
			return name
		}
	}
	return ""
}

func decodeNotes(data []byte) (*record.Notes, error) {
	notes := &record.Notes{}
	return notes, json.Unmarshal(data, notes)
}
