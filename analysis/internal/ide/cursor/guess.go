package cursor

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// guesses lists the likely attributes of a value whose type does not give them all.
func (p *probe) guesses(access *syntax.GetAttr, source *types.Type) []Offer {
	read := p.readElsewhere(access)
	seen := addNew(nil, read)
	offers := p.keysOfDefault(access.Source)
	// What another module or a provider returns has nothing to do with this module's own types.
	if reason := source.Reason(); source.Kind() == types.Unknown && reason != types.NotInstalled && reason != types.NoSchema &&
		len(offers) == 0 {
		offers = p.lookalike(access.Source, seen)
	}
	offers = addNew(offers, withoutSlips(seen, read, slices.Concat(offers, fieldsOf(source, Attribute))))
	for i := range offers {
		offers[i].Guess = true
	}
	return offers
}

// withoutSlips drops each name that is read only once, and is a slip for one that is known or is read more often.
func withoutSlips(seen, read, known []Offer) []Offer {
	counts := map[string]int{}
	for _, offer := range read {
		counts[offer.Name]++
	}
	var trusted []string
	for _, offer := range known {
		trusted = append(trusted, offer.Name)
	}
	for name, count := range counts {
		if count > 1 {
			trusted = append(trusted, name)
		}
	}
	return slices.DeleteFunc(seen, func(offer Offer) bool {
		// Names such as ipv4 and ipv6 differ on purpose.
		return counts[offer.Name] == 1 && !strings.ContainsAny(offer.Name, "0123456789") && diag.Nearest(offer.Name, trusted) != ""
	})
}

// lookalike lists the attributes of the module's object types that best suit how a value is named and used.
// It serves data that is decoded from a file and then merged with a typed variable.
func (p *probe) lookalike(expr syntax.Expr, seen []Offer) (offers []Offer) {
	const mostVisits = 1 << 13
	name, best, visits := nameOf(expr), 0, 0
	var visit func(t *types.Type, called string)
	visit = func(t *types.Type, called string) {
		visits++
		if t == nil || visits > mostVisits || t.IsSecret() || t.Label() != nil {
			return
		}
		if t.Kind() != types.Object {
			visit(t.Elem(), called)
			return
		}
		shared := 0
		for _, offer := range seen {
			if t.Field(offer.Name) != nil {
				shared++
			}
		}
		score := shared
		if called == name {
			score++
		}
		if 2*shared >= len(seen) && score >= max(best, 1) {
			if score > best {
				best, offers = score, nil
			}
			offers = append(offers, fieldsOf(t, Attribute)...)
		}
		fields, _ := t.Fields()
		for _, field := range fields {
			visit(field.Type, field.Name)
		}
	}
	for _, decl := range p.Module.Decls {
		if decl.Kind == module.Variable && p.Template == nil {
			visit(p.Checker.TypeOf(decl), decl.Name)
		}
	}
	return addNew(nil, offers)
}

// nameOf returns the name that a value goes by: its last attribute, or the iterator whose value it is.
func nameOf(expr syntax.Expr) string {
	switch expr := expr.(type) {
	case *syntax.Name:
		return expr.Name
	case *syntax.GetAttr:
		if expr.Name.Name == "value" {
			return nameOf(expr.Source)
		}
		return expr.Name.Name
	case *syntax.Index:
		return nameOf(expr.Source)
	}
	return ""
}

// keysOfDefault lists the keys in a variable's default, which its value most likely has too.
func (p *probe) keysOfDefault(expr syntax.Expr) []Offer {
	decl, steps := p.referent(expr)
	if decl == nil || decl.Kind != module.Variable {
		return nil
	}
	variable := p.Checker.Variable(decl)
	if variable.Default == nil || variable.Sensitive || variable.Ephemeral {
		return nil
	}
	value := variable.Default
	for _, step := range steps {
		if attr, ok := step.(*syntax.GetAttr); ok {
			value, _ = types.Attr(value, attr.Name.Name)
		} else {
			value = value.Elem()
		}
		if value == nil {
			return nil
		}
	}
	return fieldsOf(value, Attribute)
}

// readElsewhere lists what other code reads from the same expression, for a value whose type does not say.
func (p *probe) readElsewhere(access *syntax.GetAttr) (offers []Offer) {
	if root, _ := resolve.Chain(access, nil); !isReference(root) {
		return nil
	}
	text := p.textOf(access.Source)
	search := func(file *syntax.File, within syntax.Node) {
		syntax.Walk(within, func(node syntax.Node) bool {
			if other, ok := node.(*syntax.GetAttr); ok && other != access && other.Name.Name != "" {
				if span := other.Source.Range(); span.Start < span.End && file.Text[span.Start:span.End] == text {
					offers = append(offers, Offer{Name: other.Name.Name, Kind: Attribute, Type: types.Any})
				}
			}
			return true
		})
	}
	switch decl, _ := p.referent(access.Source); {
	case decl != nil:
		for _, file := range p.Module.Files {
			search(file, file.Body)
		}
	case p.topBlock() != nil:
		search(p.File, p.topBlock())
	default:
		search(p.File, p.Nodes[0])
	}
	return slices.DeleteFunc(offers, func(offer Offer) bool { return strings.Contains(offer.Name, placeholder) })
}

func isReference(root syntax.Expr) bool {
	_, ok := root.(*syntax.Name)
	return ok
}
