package completion

import (
	"strings"

	"tfls/analysis"
	"tfls/analysis/syntax"
)

// site is a cursor with the text of its line.
type site struct {
	*analysis.Cursor
	text string
	// typed is the part of the word before the cursor.
	typed string
	// before and after are the parts of the line on either side of the word.
	before, after string
	isJSON        bool
	// quoted means that the word is inside a string. It holds for JSON and for block headers, where strings do not nest.
	quoted bool
}

// newSite returns nil where there is nothing to complete.
func newSite(cursor *analysis.Cursor, text string, offset int) *site {
	word := cursor.Word
	if cursor.Place == analysis.AtNothing || !word.Touches(offset) || word.End > len(text) ||
		strings.Contains(text[word.Start:word.End], "\n") {
		return nil
	}
	s := &site{Cursor: cursor, text: text, typed: text[word.Start:offset], isJSON: cursor.Dialect == syntax.JSON}
	s.before = text[strings.LastIndexByte(text[:word.Start], '\n')+1 : word.Start]
	s.after, _, _ = strings.Cut(text[word.End:], "\n")
	s.after = strings.TrimSuffix(s.after, "\r")
	for i := 0; i < len(s.before); i++ {
		switch s.before[i] {
		case '\\':
			i++
		case '"':
			s.quoted = !s.quoted
		}
	}
	// Nothing starts right after a closing quote.
	if !s.quoted && strings.HasSuffix(s.before, `"`) && (s.isJSON || s.Place == analysis.AtLabel) {
		return nil
	}
	return s
}

// dot returns the offset of the dot just before the word, or -1.
func (s *site) dot() int {
	if strings.HasSuffix(s.before, ".") {
		return s.Word.Start - 1
	}
	return -1
}

// next returns the first byte after the word that is no space, past any closing quote of a key, or 0.
func (s *site) next() byte {
	rest := s.after
	if s.Place == analysis.AtItem || s.Place == analysis.AtObjectKey {
		rest = rest[s.closingQuote():]
	}
	rest = strings.TrimLeft(rest, " \t")
	if rest == "" {
		return 0
	}
	return rest[0]
}

// closingQuote returns the length of the quote that closes a word which fills its string: 1, or 0 if there is none.
func (s *site) closingQuote() int {
	if strings.HasSuffix(s.before, `"`) && strings.HasPrefix(s.after, `"`) {
		return 1
	}
	return 0
}

func (s *site) indent() string {
	return s.before[:len(s.before)-len(strings.TrimLeft(s.before, " \t"))]
}

// lineEnd returns the line end that the file uses.
func (s *site) lineEnd() string {
	if i := strings.IndexByte(s.text, '\n'); i > 0 && s.text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}
