package cursor

import (
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// member lists the attributes of the value before a dot.
func (p *probe) member(access *syntax.GetAttr) Cursor {
	c := p.evaluated(Member, access.Name.Span)
	c.Source = p.typeOf(access.Source)
	c.Offers = fieldsOf(c.Source, Attribute)
	if r, rest := p.place.ResolveExpr(access.Source); r.Meaning == resolve.Object && len(rest) == 0 {
		c.Offers = p.readable(r.Root.Name, c.Offers)
	}
	isOpen := false
	for _, choice := range c.Source.Choices() {
		_, all := choice.Fields()
		isOpen = isOpen || choice.Kind() == types.Unknown || choice.Kind().IsMapping() && !all
		// The user has left out an index, which completion can supply.
		if elem := choice.Elem(); elem != nil && (choice.Kind().IsSequence() || choice.Kind() == types.Dict && elem.Label() != nil) {
			c.Offers = addNew(c.Offers, fieldsOf(elem.Mark(choice.Marks()), ElementAttribute))
		}
	}
	if c.Source.Kind() == types.Unknown && c.Source.Reason() == types.Dynamic {
		for _, value := range p.InEnvironments(access.Source) {
			c.Offers = addNew(c.Offers, fieldsOf(value, Attribute))
		}
	}
	if isOpen {
		c.Offers = addNew(c.Offers, p.guesses(access, c.Source))
	}
	return c
}

func addNew(offers, more []Offer) []Offer {
	have := make(map[string]bool, len(offers))
	for _, offer := range offers {
		have[offer.Name] = true
	}
	for _, offer := range more {
		if !have[offer.Name] {
			have[offer.Name] = true
			offers = append(offers, offer)
		}
	}
	return offers
}

// fieldsOf lists the known attributes of a value. The keys of a secret are part of it, unless a type declares them.
func fieldsOf(value *types.Type, kind Kind) (offers []Offer) {
	for _, choice := range value.Choices() {
		fields, _ := choice.Fields()
		found := make([]Offer, 0, len(fields))
		for _, field := range fields {
			if !field.IsComputed() || !choice.IsSecret() {
				found = append(found, fieldOffer(field, field.Type.Mark(choice.Marks()&types.Sensitive).Beside(choice), kind))
			}
		}
		offers = addNew(offers, found)
	}
	return offers
}

func fieldOffer(field types.Field, value *types.Type, kind Kind) Offer {
	offer := Offer{Name: field.Name, Kind: kind, Type: value}
	if field.About != nil {
		offer.Doc, offer.Deprecated = field.About.Description, field.About.Deprecated
	}
	return offer
}

// referent returns the declaration that a reference starts with, or nil, and the steps after its name.
func (p *probe) referent(expr syntax.Expr) (*module.Decl, []syntax.Expr) {
	r, rest := p.place.ResolveExpr(expr)
	return r.Decl, rest
}

// child returns the result of the module that a call names, or nil.
func (p *probe) child(call *module.Decl) *check.Result {
	if call == nil || !call.Kind.IsCall() {
		return nil
	}
	if p.Facts.Children[call] == nil {
		p.Checker.Record(call, p.Facts)
	}
	return p.Facts.Children[call]
}
