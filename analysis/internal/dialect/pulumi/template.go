package pulumi

import (
	"strconv"
	"strings"

	"tfls/analysis/internal/dialect/pulumi/yamltree"
)

// piece is literal text or one interpolation. Offsets count bytes of the scalar's value.
type piece struct {
	text     string
	steps    []step // the root, then its accesses; nil for text
	from, to int
	problem  string // why the interpolation does not parse
}

// step is `.name`, `["name"]` or `[index]`.
type step struct {
	name      string
	index     int
	isIndex   bool
	bracketed bool
	from, to  int // of the name or index alone
}

func (p *piece) isText() bool { return p.steps == nil && p.problem == "" }

// end is where the step's text ends, brackets included.
func (s step) end() int {
	switch {
	case s.isIndex:
		return s.to + len(`]`)
	case s.bracketed:
		return s.to + len(`"]`)
	}
	return s.to
}

func interpolates(n *node) bool {
	return n.Is(yamltree.String) && strings.Contains(strings.ReplaceAll(n.Text, "$$", "_"), "${")
}

func parseTemplate(text string) []piece {
	var pieces []piece
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			pieces = append(pieces, piece{text: literal.String()})
			literal.Reset()
		}
	}
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], "${") {
			flush()
			pieces = append(pieces, parseReference(text, at))
			at = pieces[len(pieces)-1].to - 1
			continue
		}
		literal.WriteByte(text[at])
		if strings.HasPrefix(text[at:], "$$") {
			at++
		}
	}
	flush()
	return pieces
}

func parseReference(text string, start int) piece {
	p := piece{from: start, to: len(text)}
	for at := start + len("${"); at < len(text); {
		next := step{from: at}
		switch text[at] {
		case '}':
			p.to = at + 1
			if len(p.steps) == 0 || p.steps[0].isIndex {
				p.problem = "an interpolation must start with a name"
			}
			return p
		case '.':
			at++
			continue
		case '[':
			next, p.problem = parseSubscript(text, at+1)
			if p.problem != "" {
				return p
			}
		default:
			length := strings.IndexAny(text[at:], ".[}")
			if length < 0 {
				length = len(text) - at
			}
			next.name, next.to = text[at:at+length], at+length
		}
		p.steps, at = append(p.steps, next), next.end()
	}
	p.problem = "the interpolation lacks its closing }"
	return p
}

func parseSubscript(text string, at int) (s step, problem string) {
	if !strings.HasPrefix(text[at:], `"`) {
		digits, _, closed := strings.Cut(text[at:], "]")
		index, err := strconv.Atoi(digits)
		if !closed || err != nil {
			return s, `a subscript must be [NUMBER] or ["NAME"]`
		}
		return step{index: index, isIndex: true, bracketed: true, from: at, to: at + len(digits)}, ""
	}
	end := at + 1
	for ; end < len(text) && text[end] != '"'; end++ {
		if strings.HasPrefix(text[end:], `\"`) {
			end++
		}
	}
	if !strings.HasPrefix(text[end:], `"]`) {
		return s, `the subscript lacks its closing "]`
	}
	return step{name: strings.ReplaceAll(text[at+1:end], `\"`, `"`), bracketed: true, from: at + 1, to: end}, ""
}
