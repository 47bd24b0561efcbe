package cursor

import (
	"cmp"
	"slices"
	"strings"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// inStatic classifies a cursor in an argument whose syntax Terraform reads without evaluating it.
func (p *probe) inStatic(expr syntax.Expr, arg *lang.Arg) (c Cursor, isStatic bool) {
	var before syntax.Expr
	switch expr := expr.(type) {
	case *syntax.Name:
		c = Cursor{Place: Bare, Word: expr.Span}
	case *syntax.GetAttr:
		c, before = Cursor{Place: Bare, Word: expr.Name.Span}, expr.Source
	case *syntax.Literal:
		if object, ok := p.Above(1).(*syntax.Object); !ok || !isKeyOf(object, expr) {
			return c, false
		}
		c = Cursor{Place: Bare, Word: p.content(expr)}
	}
	if index, ok := p.Above(1).(*syntax.Index); ok && index.Key == expr && arg.Use != lang.Constant {
		return c, false
	}
	switch arg.Use {
	case lang.Constant:
		if before == nil {
			c.Offers, c.Expected = constants, p.expected()
		}
	case lang.Setting:
		return c, p.Module.Flavor == lang.Terraform
	case lang.Keyword, lang.Keywords:
		for _, keyword := range arg.Keywords {
			c.Offers = append(c.Offers, Offer{Name: keyword, Kind: Keyword})
		}
	case lang.DependsOn:
		c.Offers = p.unlisted(before, p.addresses(before, dependedOn...))
	case lang.References:
		if before != nil && !p.isPrefix(before) {
			return c, false
		}
		c.Offers = p.addresses(before, p.triggerKind())
	case lang.Address:
		c.Offers = p.targets(before)
	case lang.OwnPaths:
		if before != nil {
			return p.member(expr.(*syntax.GetAttr)), true
		}
		c.Offers = p.unlisted(nil, p.ownAttributes())
	case lang.ProviderRef, lang.ProviderMap:
		c.Offers = p.configurations(expr, wordsOf(before))
	case lang.Opaque:
		c.Offers = p.runOption(before)
	case lang.Iterator, lang.Requirement:
	default:
		return c, false
	}
	return c, true
}

var dependedOn = []module.Kind{module.Call, module.Resource, module.Data, module.Ephemeral, lang.ComponentKind, lang.EmbeddedStackKind}

// runOption lists what the arguments of a test's run can name, which the checker does not look at.
func (p *probe) runOption(before syntax.Expr) (offers []Offer) {
	if p.Role != source.Test {
		return nil
	}
	if innermost[*syntax.Attribute](p).Name.Name != "providers" {
		return p.targets(before)
	}
	for _, block := range p.Body.Blocks {
		if block.Type.Name != "provider" && block.Type.Name != "mock_provider" {
			continue
		}
		name := block.Label(0)
		if attribute := block.Body.Attribute("alias"); attribute != nil {
			alias, _ := syntax.StringOf(attribute.Value)
			name += "." + alias
		}
		if name, ok := strings.CutPrefix(name, strings.Join(append(wordsOf(before), ""), ".")); ok {
			offers = append(offers, Offer{Name: name, Kind: Provider})
		}
	}
	return offers
}

func (p *probe) triggerKind() module.Kind {
	if innermost[*syntax.Attribute](p).Name.Name == "actions" {
		return module.Action
	}
	return module.Resource
}

// addresses lists the declarations that can follow the start of an address, which may be nil.
func (p *probe) addresses(before syntax.Expr, kinds ...module.Kind) []Offer {
	words := wordsOf(before)
	if before != nil && words == nil {
		return nil
	}
	return p.declarations(words, kinds)
}

// unlisted drops what the list around the cursor already holds.
func (p *probe) unlisted(before syntax.Expr, offers []Offer) []Offer {
	list, ok := p.Above(1).(*syntax.Tuple)
	if !ok {
		return offers
	}
	listed := map[string]bool{}
	for _, element := range list.Elements {
		listed[strings.Join(wordsOf(element), ".")] = true
	}
	return slices.DeleteFunc(offers, func(offer Offer) bool {
		return listed[strings.Join(append(wordsOf(before), offer.Name), ".")]
	})
}

// targets lists what a moved, import or override block can name, in this module or down its calls.
func (p *probe) targets(before syntax.Expr) []Offer {
	kinds := []module.Kind{module.Call, module.Resource}
	if p.Role != source.Config {
		kinds = append(kinds, module.Data)
	}
	calls, words, _ := resolve.ReadTarget(before)
	in := p.enter(p.Checker, p.Facts)
	for _, call := range calls {
		child := in.enterChild(in.Module.Lookup(call.Address))
		if child == nil {
			return nil
		}
		in = child
	}
	return in.declarations(words, kinds)
}

// enter returns a probe that sees all the declarations of a checker's module.
func (p *probe) enter(checker *check.Checker, facts *check.Facts) *probe {
	inner, inspection := *p, *p.Inspection
	inspection.Module, inspection.Checker, inspection.Facts = checker.Module, checker, facts
	inner.Inspection, inner.place.Scope = &inspection, resolve.Scope{Module: checker.Module, Language: checker.Module.Language}
	return &inner
}

// enterChild enters the module that a call names. It returns nil if the declaration is no call, or its module is not known.
func (p *probe) enterChild(call *module.Decl) *probe {
	child := p.child(call)
	if child == nil {
		return nil
	}
	checker, err := p.snapshot.Checker(p.Ctx, child.Module.Dir)
	if err != nil {
		return nil
	}
	return p.enter(checker, check.NewFacts())
}

// ownAttributes lists what ignore_changes can name.
func (p *probe) ownAttributes() (offers []Offer) {
	if _, whole := p.Above(1).(*syntax.Attribute); whole {
		return []Offer{{Name: "all", Kind: Keyword, Doc: "Ignores changes to every attribute."}}
	}
	decl := p.place.Decl
	if decl == nil {
		return nil
	}
	written := writtenIn(decl.Body, nil)
	provided := p.Module.Provided(decl)
	if provided == nil {
		return nil
	}
	for _, offer := range fieldsOf(provided.Type, Attribute) {
		if arg, _ := provided.Body.Arg(offer.Name); (arg == nil || !arg.ReadOnly) && (offer.Name != "id" || written["id"] > 0) {
			offer.Near = written[offer.Name] > 0
			offers = append(offers, offer)
		}
	}
	return offers
}

// configurations lists provider configurations: the called module's for a key of providers, else this one's.
func (p *probe) configurations(expr syntax.Expr, words []string) (offers []Offer) {
	in := p
	if object, ok := p.Above(1).(*syntax.Object); ok && isKeyOf(object, expr) {
		in = cmp.Or(p.enterChild(p.place.Decl), p)
	}
	for _, provider := range in.providers() {
		address := provider.Request.Address
		for _, alias := range slices.Concat([]string{""}, in.Module.Names(module.ProviderConfig, provider.Name), provider.Aliases) {
			offer := Offer{Name: strings.TrimSuffix(provider.Name+"."+alias, "."), Kind: Provider, Detail: address.Namespace + "/" + address.Name}
			if len(words) == 1 && words[0] == provider.Name && alias != "" {
				offer.Name = alias
			} else if len(words) > 0 || address.Namespace == "builtin" {
				continue
			}
			offers = append(offers, offer)
		}
	}
	return addNew(nil, offers)
}
