package completion

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"tfls/analysis"
	"tfls/analysis/types"
)

// item writes an argument, a block or an object's key, with all that must follow it.
func (w *insertion) item(offer *analysis.Offer) {
	opened := strings.HasSuffix(w.before, `"`)
	name := offer.Name
	if w.isJSON || opened || !isName(name) {
		name = content(name) + `"`
		if !opened {
			name = `"` + name
		}
		w.replace.End += w.closingQuote()
	}
	w.put(name)
	switch next := w.next(); {
	case next == '=', next == ':', !w.isJSON && (next == '{' || next == '"'):
		// Only the name is being changed.
	case offer.Kind == analysis.OfferBlock:
		w.block(offer.Labels, nil, needsOf(offer))
	case w.isJSON:
		w.put(": ")
		w.value(offer)
	default:
		// Any expression may follow, and an empty value would be in the way.
		w.put(" = ")
		if offer.Listed || offer.Needs != nil {
			w.value(offer)
		}
	}
}

func needsOf(offer *analysis.Offer) []analysis.Offer {
	if offer.Needs == nil {
		return nil
	}
	return offer.Needs()
}

// block writes what follows a block's type or a label: a stop for each label left, and the body.
// The first of those labels may have been written already.
func (w *insertion) block(labels, written []string, needs []analysis.Offer) {
	if !w.isJSON {
		w.labels(labels, written)
		w.put(" ")
		w.body(needs)
		return
	}
	w.put(": ")
	if len(labels) == 0 {
		w.body(needs)
		return
	}
	w.braces(func() {
		w.newline()
		w.quotedStop(labels[0])
		w.block(labels[1:], nil, needs)
	})
}

func (w *insertion) labels(labels, written []string) {
	for i, label := range labels {
		if i < len(written) {
			label = content(written[i])
		}
		w.put(" ")
		w.quotedStop(label)
	}
}

func (w *insertion) quotedStop(text string) {
	w.put(`"`)
	w.stop(text)
	w.put(`"`)
}

func (w *insertion) braces(inside func()) {
	w.put("{")
	w.depth++
	inside()
	w.depth--
	w.newline()
	w.put("}")
}

func (w *insertion) body(needs []analysis.Offer) {
	w.braces(func() {
		w.newline()
		if len(needs) == 0 {
			w.stop("")
		}
		w.entries(needs)
	})
}

// entries writes arguments and blocks on a line each, aligned as terraform fmt would.
func (w *insertion) entries(needs []analysis.Offer) {
	width := 0
	for _, need := range needs {
		if need.Kind == analysis.OfferArgument {
			width = max(width, utf8.RuneCountInString(need.Name))
		}
	}
	for i, need := range needs {
		if i > 0 && w.isJSON {
			w.put(",")
		}
		if i > 0 {
			w.newline()
		}
		name, equals := need.Name, strings.Repeat(" ", max(0, width-utf8.RuneCountInString(need.Name)))+" = "
		if w.isJSON || !isName(name) {
			name = `"` + content(name) + `"`
		}
		if w.isJSON {
			equals = ": "
		}
		w.put(name)
		if need.Kind == analysis.OfferBlock {
			w.block(need.Labels, nil, needsOf(&need))
		} else {
			w.put(equals)
			w.value(&need)
		}
	}
}

// value writes the emptiest value of an argument's type, so that the text parses as it is.
func (w *insertion) value(offer *analysis.Offer) {
	kind := types.Unknown
	if offer.Type != nil {
		kind = offer.Type.Kind()
	}
	switch {
	case offer.Needs != nil:
		w.body(offer.Needs())
	case kind == types.String, w.isJSON && offer.Example != "":
		w.quotedStop(content(offer.Example))
	case kind.IsSequence(), offer.Listed:
		w.put("[")
		w.stop("")
		w.put("]")
	case kind.IsMapping():
		w.put("{")
		w.stop("")
		w.put("}")
	case kind == types.Number:
		w.stop("0")
	case kind == types.Bool:
		w.stop("false")
	default:
		w.stop(cmp.Or(offer.Example, "null"))
	}
}

// label writes a block's first label and, if the block is new, the rest of it.
func (w *insertion) label(offer *analysis.Offer) {
	if !w.quoted {
		w.put(`"`)
	}
	w.put(content(offer.Name))
	rest := w.after[w.closingQuote():]
	if w.closingQuote() == 0 {
		w.put(`"`)
	}
	if w.Header == nil {
		return
	}
	closeQuote := func() {
		if w.closingQuote() == 1 {
			w.put(`"`)
		}
	}
	switch header := strings.TrimRight(rest, " \t"); {
	case w.isJSON:
		if !w.Header.HasBody && !strings.HasPrefix(strings.TrimSpace(rest), ":") {
			closeQuote()
			w.replace.End += w.closingQuote()
			w.block(offer.Labels, nil, needsOf(offer))
		}
	case strings.ContainsAny(header, "#/") || len(w.Header.Labels) > len(offer.Labels):
	case !w.Header.HasBody || strings.HasSuffix(header, "}"):
		closeQuote()
		w.replace.End += len(w.after)
		w.block(offer.Labels, w.Header.Labels, needsOf(offer))
	case strings.HasSuffix(header, "{"):
		// The closing brace is on a later line, which an edit cannot reach.
		closeQuote()
		w.replace.End += len(w.after)
		w.labels(offer.Labels, w.Header.Labels)
		w.put(" {")
		if needs := needsOf(offer); len(needs) > 0 {
			w.depth++
			w.newline()
			w.entries(needs)
		}
	}
}

// modulePath writes a folder and, if that ends its line, the inputs that its module requires.
func (w *insertion) modulePath(offer *analysis.Offer) {
	w.put(content(offer.Name))
	rest := strings.TrimSpace(w.after)
	if rest != "" && rest != `"` && (rest != `",` || !w.isJSON) {
		return
	}
	if needs := needsOf(offer); len(needs) > 0 {
		w.replace.End += strings.IndexByte(w.after, '"') + 1
		w.put(`"`)
		if w.isJSON {
			w.put(",")
		}
		w.newline()
		w.entries(needs)
	}
}

const missingLabel = "all required arguments"

// missingArguments returns a candidate that writes all that a body or object still needs, if that is several.
func (s *site) missingArguments() (Candidate, bool) {
	if s.Place != analysis.AtItem && s.Place != analysis.AtObjectKey || strings.TrimSpace(s.before+s.after) != "" ||
		matchOf(missingLabel, s.typed) != leading {
		return Candidate{}, false
	}
	missing := slices.DeleteFunc(slices.Clone(s.Offers), func(offer analysis.Offer) bool { return !offer.Required })
	if len(missing) < 2 {
		return Candidate{}, false
	}
	names := make([]string, len(missing))
	for i, offer := range missing {
		names[i] = offer.Name
	}
	c := Candidate{Label: missingLabel, Kind: analysis.OfferBlock, Detail: strings.Join(names, ", ")}
	w := &insertion{site: s, replace: s.Word, filter: missingLabel}
	w.entries(missing)
	w.fill(&c)
	return c, true
}
