package manual

import (
	"slices"
	"strings"
	"unicode"
)

// maxParagraphBytes is the size past which a paragraph gains no more lines.
const maxParagraphBytes = 2000

// Page is the documentation of one type.
type Page struct {
	Summary string // the first paragraph

	entries map[string][]*entry // by name
}

// entry is the list item for an argument or attribute.
type entry struct {
	paths      [][]string
	scope      *scope // nil at the top of the type
	text       string
	indent     int
	isExported bool // it is listed among the attributes, and not the arguments
}

// scope is a heading, sentence or list item that says which nested block the items below it belong to.
type scope struct {
	paths  [][]string // the names in backquotes
	words  string     // the words that may name a block, joined by underscores
	anchor string     // that links to it use
	level  int
	outer  []*scope
}

// fillers are the words of a heading that name no block.
var fillers = strings.Fields(`a additional additionally addition above all also an and are argument arguments attribute attributes
	be below block blocks can computed each exported exports following for has in is listed nested of only optional read
	reference references required resource schema support supported supports the these this to`)

func newScope(text, anchor string) *scope {
	if found := patterns().anchor.FindStringSubmatch(text); found != nil {
		anchor = found[1]
	}
	if _, after, hasTag := strings.Cut(text, "</a>"); hasTag {
		text = after
	}
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(text, `\_`, "_")), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if anchor == "" {
		anchor = strings.Join(words, "-")
	}
	phrase := strings.Replace(strings.Join(words, " "), "this data source", "", 1)
	words = slices.DeleteFunc(strings.Fields(phrase), func(word string) bool { return slices.Contains(fillers, word) })
	return &scope{paths: pathsIn(text), words: strings.Join(words, "_"), anchor: anchor}
}

// Argument returns the paragraph for an argument or nested block, or "". The path leads to it through the nested blocks.
func (p *Page) Argument(path ...string) string { return p.paragraph(path, false) }

// Attribute is Argument for a value that is read, which a page may describe again.
func (p *Page) Attribute(path ...string) string { return p.paragraph(path, true) }

func (p *Page) paragraph(path []string, isRead bool) string {
	if p == nil || len(path) == 0 {
		return ""
	}
	found := p.find(path, isRead)
	if found == nil {
		return ""
	}
	// The schema says more exactly what the flags do, and a pointer leads nowhere outside the page.
	text := patterns().flags.ReplaceAllString(strings.TrimLeft(found.text, " \n-"), "")
	return strings.TrimSpace(patterns().pointer.ReplaceAllString(text, ""))
}

// find returns the item whose scope fits the path best, or nil.
func (p *Page) find(path []string, isRead bool) (best *entry) {
	blocks, candidates := path[:len(path)-1], p.entries[path[len(path)-1]]
	var parentText string
	if len(blocks) > 0 && len(candidates) > 0 {
		if parent := p.find(blocks, isRead); parent != nil {
			parentText = parent.text
		}
	}
	bestScore := 0
	for _, candidate := range candidates {
		score := 2 * candidate.scope.fit(blocks, parentText)
		if score > 0 && candidate.isExported == isRead {
			score++
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	// A name that the page has once is the wanted one, unless its place says that it belongs to another block.
	if best != nil || len(candidates) != 1 || candidates[0].scope == nil {
		return best
	}
	if only := candidates[0]; !p.namesBlock(only.scope) && !slices.ContainsFunc(only.paths, func(steps []string) bool { return len(steps) > 1 }) {
		return only
	}
	return nil
}

// namesBlock reports whether a scope is that of something which the page lists.
func (p *Page) namesBlock(s *scope) bool {
	return p.entries[s.words] != nil || slices.ContainsFunc(s.paths, func(path []string) bool {
		return len(path) > 1 || p.entries[path[0]] != nil
	})
}

// The strengths of a fit. Each outer block that agrees adds one.
const (
	fitsInWords = 10
	fitsByLink  = 20
	fitsByName  = 30
	fitsExactly = 100
)

// fit says how surely a scope is that of the innermost of some nested blocks. Zero means that it is not.
func (s *scope) fit(blocks []string, parentText string) int {
	if s == nil && len(blocks) == 0 {
		return fitsExactly
	}
	if s == nil || len(blocks) == 0 {
		return 0
	}
	isLinked := s.anchor != "" && strings.Contains(parentText, "#"+s.anchor+")")
	score := s.fitByName(blocks)
	if isLinked {
		score += fitsByLink
	}
	if score == 0 {
		return 0
	}
	for depth := 1; depth < len(blocks); depth++ {
		isOuter := func(outer *scope) bool { return outer.fitByName(blocks[:depth]) > 0 }
		if isOuter(s) || slices.ContainsFunc(s.outer, isOuter) {
			score++
		}
	}
	return score
}

func (s *scope) fitByName(blocks []string) (score int) {
	name := blocks[len(blocks)-1]
	for _, path := range s.paths {
		if slices.Equal(path, blocks) && len(path) > 1 {
			return fitsExactly
		}
		if len(path) <= len(blocks) && slices.Equal(path, blocks[len(blocks)-len(path):]) {
			score = max(score, fitsByName+len(path))
		}
	}
	words := "_" + s.words + "_"
	switch {
	case len(s.paths) > 0:
		return score
	case s.words == name || s.words == name+"s" || s.words == name+"_configuration":
		return fitsByName
	case strings.Contains(words, "_"+name+"_") || strings.Contains(words, "_"+name+"s_"):
		return fitsInWords
	}
	return 0
}
