package completion

import (
	"math"
	"slices"
	"strings"

	"tfls/analysis"
)

// The weights of the evidence for a name. The corpus study scores any change to them.
const (
	sameNameWeight   = 3.0 // it is the argument's or key's own name
	sameEndingWeight = 2.0 // it ends as that does, like id for vpc_id
	ownWordsWeight   = 3.0 // times the share of its words that are in that name
	outerWordsWeight = 2.0 // times the share that are in the names further out
	nearWordsWeight  = 2.0 // times the share that are in the text just around
	usageWeight      = 0.5 // times the logarithm of how often it follows any dot
	pairWeight       = 0.5 // the same, after the word that is before the cursor
	nearnessWeight   = 3.0 // fades with the distance to the nearest use
	identifierWeight = 1.5 // it is how resources are usually referred to
)

var identifiers = []string{"id", "arn", "name", "value"}

// addEvidence scores references by how the text around the cursor speaks for their last name.
func (s *site) addEvidence(entries []entry) {
	uses := make(map[string]*usage, len(entries))
	for _, e := range entries {
		uses[lastName(e.offer.Name)] = &usage{distance: math.MaxInt}
	}
	s.countUses(uses)
	var own, outer []string
	for i, name := range s.Around {
		if i == 0 {
			own = wordsOf(name)
		} else {
			outer = append(outer, wordsOf(name)...)
		}
	}
	const reach = 200
	near := wordsOf(s.text[max(0, s.Word.Start-reach):s.Word.Start] + " " + s.text[s.Word.End:min(len(s.text), s.Word.End+reach)])
	for i := range entries {
		e := &entries[i]
		if e.offer.Kind == analysis.OfferFunction || e.offer.Kind == analysis.OfferConstant {
			continue
		}
		name := lastName(e.offer.Name)
		words, m := wordsOf(name), uses[name]
		e.score += ownWordsWeight*share(words, own) + outerWordsWeight*share(words, outer) + nearWordsWeight*share(words, near)
		e.score += usageWeight*math.Log1p(float64(m.count)) + pairWeight*math.Log1p(float64(m.pairs))
		e.score += nearnessWeight / (1 + float64(m.distance)/reach)
		if len(words) > 0 && len(own) > 0 && words[len(words)-1] == own[len(own)-1] {
			e.score += sameEndingWeight
			if slices.Equal(words, own) {
				e.score += sameNameWeight
			}
		}
		// A resource goes by its type too: `subnet_id` asks for an aws_subnet.
		if e.offer.Kind == analysis.OfferResource {
			e.score += ownWordsWeight * share(own, wordsOf(strings.TrimSuffix(e.offer.Name, name)))
		}
		if s.Place == analysis.AtMember && slices.Contains(identifiers, name) {
			e.score += identifierWeight
		}
	}
}

// usage sums up where a name follows a dot in the file.
type usage struct {
	count, pairs int
	distance     int // in bytes, from the cursor to the nearest
}

// countUses reads the text rather than the tree, so it serves every syntax and costs little.
func (s *site) countUses(uses map[string]*usage) {
	const reach = 64 << 10
	start, end := max(0, s.Word.Start-reach), min(len(s.text), s.Word.End+reach)
	previous := ""
	if dot := s.dot(); dot >= 0 {
		previous = wordBefore(s.text[:dot])
	}
	for at := start; ; {
		i := strings.IndexByte(s.text[at:end], '.')
		if i < 0 {
			return
		}
		dot := at + i
		for at = dot + 1; at < end && isNameByte(s.text[at]); {
			at++
		}
		if m := uses[s.text[dot+1:at]]; m != nil && dot != s.dot() {
			m.count++
			m.distance = min(m.distance, max(dot-s.Word.Start, s.Word.Start-dot))
			if wordBefore(s.text[max(0, dot-maxNameBytes):dot]) == previous {
				m.pairs++
			}
		}
	}
}

const maxNameBytes = 256

// wordBefore returns the name that a text ends with, looking past one index.
func wordBefore(text string) string {
	if strings.HasSuffix(text, "]") {
		text = text[:max(0, strings.LastIndexByte(text, '['))]
	}
	start := len(text)
	for start > 0 && isNameByte(text[start-1]) {
		start--
	}
	return text[start:]
}

func isNameByte(c byte) bool {
	return c == '_' || c == '-' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func lastName(address string) string { return address[strings.LastIndexByte(address, '.')+1:] }

// wordsOf splits names into their words, each in the singular as far as dropping an s makes it.
func wordsOf(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == '_' || r == '-' || r < 0x80 && !isNameByte(byte(r)) })
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, "s")
	}
	return words
}

// share returns the part of the words that are among the others.
func share(words, others []string) float64 {
	found := 0
	for _, word := range words {
		if slices.Contains(others, word) {
			found++
		}
	}
	return float64(found) / float64(max(1, len(words)))
}
