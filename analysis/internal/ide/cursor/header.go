package cursor

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
	"tfls/schema"
)

// inHeader classifies a cursor in a block's type or first label. Any later label is a name that the user makes up.
func (p *probe) inHeader(block *syntax.Block) Cursor {
	if block.Type.Covers(p.mark) {
		return p.item(block.Type.Span, block)
	}
	if len(block.Labels) == 0 || !block.Labels[0].Covers(p.mark) {
		return Cursor{}
	}
	c := Cursor{Place: Label, Word: block.Labels[0].Span}
	if len(block.Body.Attributes)+len(block.Body.Blocks) == 0 {
		c.Header = &Header{HasBody: block.Body.End > block.Body.Start}
		for _, label := range block.Labels[1:] {
			c.Header.Labels = append(c.Header.Labels, label.Name)
		}
	}
	contents := p.place.Contents
	switch def, _ := contents.Block(block.Type.Name); {
	case def == nil && block.Type.Name == "dynamic":
		c.Offers = generable(contents)
	case def == nil:
	case def.Variants != nil:
		for _, name := range slices.Sorted(maps.Keys(def.Variants)) {
			c.Offers = append(c.Offers, Offer{Name: name, Kind: Block, Needs: func() []Offer { return needs(def.Variants[name], 0) }})
		}
	case def.Section != schema.Config:
		c.Offers = p.resourceTypes(def, p.Text[c.Word.Start:p.mark.Start])
	case def.Provided, block.Type.Name == "mock_provider", block.Type.Name == "provider_meta":
		c.Offers = p.providerNames()
	case block.Type.Name == "module" && c.Header != nil:
		c.Offers = p.nearbyModules()
	}
	return c
}

// generable lists the blocks that a dynamic block may generate.
func generable(contents *lang.Body) (offers []Offer) {
	for _, name := range contents.BlockNames() {
		if def, definer := contents.Block(name); definer.Dynamic && definer.Base == nil {
			offer := blockOffer(name, def, 0)
			offer.Labels, offer.Needs = nil, func() []Offer { return needs(lang.Dynamic(def.Body), 0) }
			offers = append(offers, offer)
		}
	}
	return offers
}

// resourceTypes lists the types of the module's providers. Those of another
// built-in one follow once its name is being typed, or if the module has no provider.
func (p *probe) resourceTypes(def *lang.Block, typed string) (offers []Offer) {
	used := map[string]bool{}
	for _, decl := range p.Module.Decls {
		used[decl.Type] = true
	}
	// Providers such as google and google-beta have the same names.
	listed := map[string]bool{}
	add := func(provider *schema.Provider, remote bool) {
		names, detail := provider.Names(def.Section), provider.Address.Namespace+"/"+provider.Address.Name
		if len(names) == 0 || listed[typePrefix(names[0])] {
			return
		}
		listed[typePrefix(names[0])] = true
		offers = slices.Grow(offers, len(names))
		for _, name := range names {
			offers = append(offers, Offer{
				Name: name, Kind: ResourceType, Detail: detail, Labels: def.Labels[1:], Near: used[name], Remote: remote,
				Needs: func() []Offer { return needsOfType(def, provider, name) },
				Describe: func() (string, bool) {
					block := cmp.Or(provider.Block(def.Section, name), &schema.Block{})
					return block.Description, block.Deprecated
				},
			})
		}
	}
	for _, provider := range p.providers() {
		if provider.Choice.Provider != nil {
			add(provider.Choice.Provider, false)
		}
	}
	hasNone := len(offers) == 0
	for _, provider := range schema.BuiltInProviders() {
		if hasNone || typed != "" && strings.HasPrefix(provider.Address.Name, typePrefix(typed)) {
			add(provider, true)
		}
	}
	return offers
}

func typePrefix(name string) string {
	prefix, _, _ := strings.Cut(name, "_")
	return prefix
}

func needsOfType(def *lang.Block, provider *schema.Provider, name string) []Offer {
	if !def.Provided {
		return needs(def.Body, 0)
	}
	required := needsOfSchema(provider.Block(def.Section, name), 0)
	if def.Wrap == nil {
		return required
	}
	own := needs(def.Body, 0)
	if len(required) > 0 {
		own = append(own, Offer{Name: "config", Kind: Block, Needs: func() []Offer { return required }})
	}
	return own
}

// needsOfSchema is needs for a type that the module may never use, which is not worth converting whole.
func needsOfSchema(block *schema.Block, depth int) (offers []Offer) {
	if block == nil || depth > maxNeedsDepth {
		return nil
	}
	for name, attribute := range block.Attributes {
		if attribute.Required {
			offers = append(offers, Offer{Name: name, Kind: Argument, Type: outline(attribute), Required: true})
		}
	}
	for name, nested := range block.Blocks {
		if nested.MinItems > 0 {
			offers = append(
				offers,
				Offer{Name: name, Kind: Block, Required: true, Needs: func() []Offer { return needsOfSchema(nested.Block, depth+1) }},
			)
		}
	}
	slices.SortFunc(offers, func(a, b Offer) int {
		if a.Kind != b.Kind {
			return int(a.Kind) - int(b.Kind)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return offers
}

// outline returns a type of the attribute's outermost kind.
func outline(attribute *schema.Attribute) *types.Type {
	switch {
	case attribute.Nested == nil:
		return types.FromCty(attribute.Type)
	case attribute.Nested.Nesting == schema.List, attribute.Nested.Nesting == schema.Set:
		return types.ListOf(types.Any)
	}
	return types.MapOf(types.Any)
}

// providers returns the module's providers by name, less any that only the placeholder implies.
func (p *probe) providers() (providers []*module.Provider) {
	for _, name := range slices.Sorted(maps.Keys(p.Module.Providers)) {
		if !strings.Contains(name, placeholder) {
			providers = append(providers, p.Module.Providers[name])
		}
	}
	return providers
}

// providerNames lists the module's providers, and then the other built-in ones.
func (p *probe) providerNames() (offers []Offer) {
	add := func(name string, address schema.Address, remote bool) {
		if address.Namespace != "builtin" {
			offers = append(offers, Offer{Name: name, Kind: Provider, Detail: address.Namespace + "/" + address.Name, Remote: remote})
		}
	}
	for _, provider := range p.providers() {
		add(provider.Name, provider.Request.Address, false)
	}
	for _, provider := range schema.BuiltInProviders() {
		if p.Module.Providers[provider.Address.Name] == nil {
			add(provider.Address.Name, provider.Address, true)
		}
	}
	return offers
}

// requirements lists the entries that required_providers could gain.
func (p *probe) requirements(written map[string]int) (offers []Offer) {
	for _, offer := range p.providerNames() {
		if written[offer.Name] == 0 {
			entry := []Offer{{Name: "source", Kind: Argument, Type: types.AnyString, Example: offer.Detail}}
			if p.place.Language == lang.Stack {
				entry = append(entry, Offer{Name: "version", Kind: Argument, Type: types.AnyString})
			}
			offer.Kind, offer.Needs = Argument, func() []Offer { return entry }
			offers = append(offers, offer)
		}
	}
	return offers
}

// providerSources lists the addresses of the built-in providers, for the requirement of a local name.
func providerSources(localName string) (offers []Offer) {
	for _, provider := range schema.BuiltInProviders() {
		if address := provider.Address; address.Namespace != "builtin" {
			offers = append(offers, Offer{Name: address.Namespace + "/" + address.Name, Kind: Provider, Near: address.Name == localName})
		}
	}
	return offers
}
