package cursor

import (
	"maps"
	"slices"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/syntax"
)

// excludes pairs the arguments that cannot stand in one block.
var excludes = map[string]string{"count": "for_each", "for_each": "count"}

// usual holds the blocks of a file, and the arguments of a variable, that are written far more often than the rest.
var usual = []string{"resource", "data", "variable", "output", "locals", "module", "run", "type", "description", "default"}

// item lists the arguments and blocks that the innermost body still has room for. Own is the one being written.
func (p *probe) item(word syntax.Span, own syntax.Node) Cursor {
	body, contents := innermost[*syntax.Body](p), p.place.Contents
	written := writtenIn(body, own)
	c := Cursor{Place: Item, Word: word}
	generable := false
	for _, name := range contents.ArgNames() {
		arg, definer := contents.Arg(name)
		clashes := arg.Use == lang.Repetition && written[excludes[name]] > 0
		// Older providers call id optional, although only they can set it.
		computed := name == "id" && !arg.Required && p.isResourceBody(body)
		if written[name] == 0 && !clashes && !computed && !arg.ReadOnly && p.has(name, arg.Releases) {
			offer := argumentOffer(name, arg)
			offer.Meta, offer.Required = definer.Base != nil, arg.Required && !contents.Lenient
			offer.Near = arg.Required || contents == lang.Variable && slices.Contains(usual, name)
			c.Offers = append(c.Offers, offer)
		}
	}
	for _, name := range contents.BlockNames() {
		def, definer := contents.Block(name)
		generable = generable || definer.Dynamic && definer.Base == nil
		isFull := def.Max > 0 && written[name] >= def.Max
		// The block form of an argument is offered only once it is in use.
		isForm := def.IsArgument && body.Block(name) == nil
		if name != "_" && !isFull && !isForm && p.has(name, def.Releases) {
			offer := blockOffer(name, def, 0)
			offer.Meta, offer.Required = definer.Base != nil, def.Min > written[name]
			offer.Near = body == p.Body && slices.Contains(usual, name)
			c.Offers = append(c.Offers, offer)
		}
	}
	if generable && p.place.Language != lang.Legacy {
		c.Offers = append(c.Offers, Offer{
			Name:   "dynamic",
			Kind:   Block,
			Meta:   true,
			Labels: []string{"type"},
			Doc:    "Generates one nested block for each element of a collection.",
			Needs:  func() []Offer { return needs(lang.Dynamic(lang.Unknown), 0) },
		})
	}
	if contents.Rest != nil && contents.Rest.Use == lang.Requirement {
		c.Offers = append(c.Offers, p.requirements(written)...)
	}
	return c
}

// has reports whether the module's language and releases have an argument or block of the innermost body.
func (p *probe) has(name string, releases release.Set) bool {
	blockType := ""
	if p.place.Block != nil {
		blockType = p.place.Block.Type.Name
	}
	return p.Module.Has(releases) && p.place.Language.Allows(blockType, name) && (name != "for_each" || p.place.Language != lang.Legacy)
}

func (p *probe) isResourceBody(body *syntax.Body) bool {
	top := p.topBlock()
	return top != nil && top.Body == body && top.Type.Name == "resource"
}

// writtenIn counts the arguments and blocks of each name in a body, other than own.
func writtenIn(body *syntax.Body, own syntax.Node) map[string]int {
	written := map[string]int{}
	for _, attribute := range body.Attributes {
		if attribute != own {
			written[attribute.Name.Name]++
		}
	}
	for _, block := range body.Blocks {
		switch {
		case block == own:
		case block.Type.Name == "dynamic":
			written[block.Label(0)]++
		default:
			written[block.Type.Name]++
		}
	}
	return written
}

func argumentOffer(name string, arg *lang.Arg) Offer {
	listed := slices.Contains([]lang.Use{lang.DependsOn, lang.References, lang.OwnPaths, lang.Keywords, lang.Failures}, arg.Use)
	return Offer{
		Name:       name,
		Kind:       Argument,
		Type:       arg.Type,
		Doc:        arg.Doc,
		Required:   arg.Required,
		Deprecated: arg.Deprecated != "",
		Listed:     listed,
	}
}

// maxNeedsDepth bounds the required blocks within required blocks that a new block comes with.
const maxNeedsDepth = 4

func blockOffer(name string, def *lang.Block, depth int) Offer {
	return Offer{
		Name: name, Kind: Block, Labels: def.Labels, Doc: def.Doc, Required: def.Min > 0, Deprecated: def.Deprecated,
		Needs: func() []Offer {
			if def.Body == lang.Variable {
				return []Offer{{Name: "type", Kind: Argument, Example: "string"}}
			}
			return needs(def.Body, depth+1)
		},
	}
}

// needs lists the required arguments of a body, and then its required blocks.
func needs(contents *lang.Body, depth int) (offers []Offer) {
	if contents == nil || contents.Lenient || depth > maxNeedsDepth {
		return nil
	}
	for part := contents; part != nil; part = part.Base {
		for _, name := range part.Required() {
			offers = append(offers, argumentOffer(name, part.Args[name]))
		}
	}
	for part := contents; part != nil; part = part.Base {
		for _, name := range slices.Sorted(maps.Keys(part.Blocks)) {
			if def := part.Blocks[name]; def.Min > 0 {
				offers = append(offers, blockOffer(name, def, depth))
			}
		}
	}
	return offers
}
