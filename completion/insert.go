package completion

import (
	"strings"

	"tfls/analysis"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// write formats an offer for its place.
func (s *site) write(offer *analysis.Offer) *insertion {
	w := &insertion{site: s, replace: s.Word, filter: offer.Name}
	switch s.Place {
	case analysis.AtItem, analysis.AtObjectKey:
		if offer.Kind == analysis.OfferKeyword {
			w.put(offer.Name)
		} else {
			w.item(offer)
		}
	case analysis.AtLabel:
		w.label(offer)
	case analysis.AtModulePath:
		w.modulePath(offer)
	case analysis.AtText:
		w.put(s.inExpression(content(offer.Name)))
	default:
		w.put(s.Open)
		w.expression(offer)
		w.put(s.Close)
	}
	return w
}

func (w *insertion) expression(offer *analysis.Offer) {
	switch {
	case offer.Kind == analysis.OfferKey:
		w.filter = `"` + content(offer.Name) + `"`
		w.put(w.inExpression(w.filter))
	case offer.Kind == analysis.OfferElementAttribute && w.dot() >= 0:
		w.replace.Start, w.filter = w.dot(), "."+offer.Name
		w.pick(w.Source, offer.Type)
		w.access(offer.Name)
	case offer.Kind == analysis.OfferAttribute && w.dot() >= 0 && !isName(offer.Name):
		w.replace.Start, w.filter = w.dot(), "."+offer.Name
		w.access(offer.Name)
	case offer.Bracketed:
		w.put("[", w.inExpression(offer.Name), "]")
	case offer.Preference > 0 && offer.Kind != analysis.OfferAttribute:
		w.put(w.inExpression(offer.Name))
	case offer.Parameters != "" && w.next() != '(':
		half := len(offer.Parameters) / 2
		w.put(offer.Name, offer.Parameters[:half])
		w.stop("")
		w.put(offer.Parameters[half:])
	default:
		w.put(offer.Name)
		if w.takesIndex(offer) {
			w.pick(offer.Type, nil)
		}
	}
}

func (w *insertion) access(name string) {
	if isName(name) {
		w.put(".", name)
	} else {
		w.put(w.inExpression(`["` + content(name) + `"]`))
	}
}

// takesIndex reports whether a resource or module needs one of its instances picked.
func (s *site) takesIndex(offer *analysis.Offer) bool {
	if !offer.Repeated || s.Place != analysis.AtValue || s.Dialect == syntax.Legacy || s.next() == '[' || strings.HasPrefix(s.after, ".*") {
		return false
	}
	return s.Expected == nil || fitOf(offer.Type, s.Expected) != Fits
}

// pick writes the index that takes one member of a collection, or all of them if a list is expected.
// Then is the type of what is read from the member, or nil.
func (w *insertion) pick(collection, then *types.Type) {
	wantsAll := w.Expected != nil && w.Expected.Kind().IsSequence() && (then == nil || !then.Kind().IsSequence())
	isInstances := collection.Elem() != nil && collection.Elem().Label() != nil && collection.Kind() == types.Seq
	index := "0"
	switch fields := collection.FieldNames(); {
	case collection.Kind().IsMapping() && w.Keyed:
		index = "each.key"
	case collection.Kind().IsMapping() && len(fields) > 0 && !collection.IsSecret():
		index = `"` + content(fields[0]) + `"`
	case collection.Kind().IsMapping():
		index = `"key"`
	case w.Dialect == syntax.Legacy:
		// Terraform 0.11 has no attribute after brackets.
		if wantsAll || collection.Kind() == types.Set {
			w.put(".*")
		} else {
			w.put(".0")
		}
		return
	case wantsAll, collection.Kind() == types.Set:
		w.put("[*]")
		return
	case w.Counted && isInstances:
		index = "count.index"
	}
	w.put("[")
	w.stop(w.inExpression(index))
	w.put("]")
}
