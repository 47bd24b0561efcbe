package cursor

import (
	"slices"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lang/identity"
	"tfls/analysis/internal/module"
	"tfls/analysis/types"
)

// withKinds marks the offers that are of a kind which the place takes. At the start of an expression it adds whole references.
func (p *probe) withKinds(c Cursor, atStart bool) Cursor {
	if c.Place != Value && c.Place != Member {
		return c
	}
	wanted := p.kindsInDocument()
	if nodes, steps, ok := p.pathInArgument(); ok && wanted == nil {
		wanted = p.Facts.TakesAt(p.Checker, nodes, steps)
	}
	if len(wanted) == 0 {
		return c
	}
	if atStart {
		takesList := c.Expected != nil && c.Expected.Kind().IsSequence()
		for _, decl := range p.place.Declarations() {
			if decl != p.place.Decl && (decl.Kind.HasType() || decl.Kind.IsCall()) {
				c.Offers = append(c.Offers, p.referencesTo(decl, wanted, takesList, c)...)
			}
		}
	}
	for i := range c.Offers {
		offer := &c.Offers[i]
		if kind := lang.IdentityOf(offer.Type); offer.Kind != Function && wanted.Rank(kind) >= 0 {
			offer.Preference, offer.Detail = 1/float64(1+wanted.Rank(kind)), kind.String()
		}
	}
	return c
}

// referencesTo lists a module's outputs that are of a wanted kind, or the best attribute by which a resource identifies itself.
func (p *probe) referencesTo(decl *module.Decl, wanted identity.Wanted, takesList bool, at Cursor) (offers []Offer) {
	instance, kind, index := p.Checker.TypeOf(decl), Resource, ""
	switch {
	case instance.Kind() == types.Dict && at.Keyed:
		index = "[each.key]"
	case instance.Kind() == types.Dict:
		index = firstKey(instance)
	case instance.Kind() == types.Seq && takesList:
		index = "[*]"
	case instance.Kind() == types.Seq && at.Counted:
		index = "[count.index]"
	case instance.Kind() == types.Seq:
		index = "[0]"
	}
	if index != "" {
		instance = instance.Elem()
	}
	if instance == nil {
		return nil
	}
	fields := check.FittingAttributes(instance, wanted)
	if decl.Kind.IsCall() {
		kind = Module
	} else {
		// What a resource only passes on, such as an instance's subnet_id, would bury the subnets themselves.
		fields = slices.DeleteFunc(fields, func(field types.Field) bool { return !identity.IsOwn(decl.Type, field.Name) })
		fields = fields[:min(len(fields), 1)]
	}
	for _, field := range fields {
		isList := field.Type.Kind().IsSequence()
		if isList && (!takesList || index == "[*]") {
			continue
		}
		offer := Offer{Name: decl.String() + index + "." + field.Name, Kind: kind, Type: field.Type}
		offer.Bracketed = takesList && !isList && index != "[*]"
		if index == "[*]" {
			offer.Type = types.ListOf(field.Type)
		}
		offers = append(offers, offer)
	}
	return offers
}

// firstKey picks one instance of a block with for_each, by a key that the user may have to fill in.
func firstKey(instances *types.Type) string {
	if names := instances.FieldNames(); len(names) > 0 && isName(names[0]) && !instances.IsSecret() {
		return `["` + names[0] + `"]`
	}
	return `[""]`
}
