package yamltree

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
	"tfls/analysis/syntax"
)

// builder turns the library's nodes into Nodes.
type builder struct {
	file  *File
	lines *lines
	text  string // the file's text, less its gaps
	cut   bool   // the last gap is for values past the nesting limit
}

func (b *builder) node(from *yaml.Node, parent *Node, depth int) *Node {
	start := b.lines.offset(from.Line, from.Column)
	n := &Node{Parent: parent, Span: syntax.Span{Start: start, End: start}, content: start}
	n.Decorated = from.Anchor != "" || from.Style&yaml.TaggedStyle != 0
	switch {
	case depth > limit.Nesting:
		b.tooDeep(start)
	case from.Kind == yaml.AliasNode:
		n.Kind, n.Text, n.End = Alias, from.Value, min(start+1+len(from.Value), len(b.text))
	case from.Kind == yaml.ScalarNode:
		b.scalar(n, from)
	default:
		b.collection(n, from, depth)
	}
	return n
}

// tooDeep keeps one gap for all that is past the limit, however many values that is.
func (b *builder) tooDeep(start int) {
	if !b.cut {
		b.cut = true
		b.file.Gaps = append(b.file.Gaps, syntax.Span{Start: start, End: len(b.text)})
		b.file.report(diag.Limit, syntax.Span{Start: start, End: start}, "values are nested more than %d deep", limit.Nesting)
	}
}

// skipProperties passes over a tag and an anchor, with which no value can start.
func (b *builder) skipProperties(at int) int {
	for range 2 {
		if at == len(b.text) || b.text[at] != '!' && b.text[at] != '&' {
			break
		}
		length := strings.IndexFunc(b.text[at:], isSpace)
		if length < 0 {
			return len(b.text)
		}
		at = b.lines.skipTrivia(at + length)
	}
	return at
}

func (b *builder) collection(n *Node, from *yaml.Node, depth int) {
	n.Kind, n.Flow = List, from.Style&yaml.FlowStyle != 0
	if from.Kind == yaml.MappingNode {
		n.Kind = Map
	}
	n.Start = b.skipProperties(n.Start)
	n.End = min(n.Start+1, len(b.text))
	bracketed := n.Flow && strings.ContainsAny(b.text[n.Start:n.End], "[{")
	var key *Node
	for i, content := range from.Content {
		child := b.node(content, n, depth+1)
		n.Start, n.End = min(n.Start, child.Start), max(n.End, child.End)
		if n.Kind == Map && i%2 == 0 {
			key = child
			continue
		}
		child.Key = key
		n.Items = append(n.Items, child)
	}
	if bracketed {
		at := b.lines.skipTrivia(n.End)
		for at < len(b.text) && (b.text[at] == ',' || b.text[at] == ':') {
			at = b.lines.skipTrivia(at + 1)
		}
		n.End = min(at+1, len(b.text))
	}
}

func (b *builder) scalar(n *Node, from *yaml.Node) {
	n.Text = from.Value
	n.Kind, n.Number = classify(from)
	n.Quoted = from.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	block := from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	if n.Text == "" && !n.Quoted && !block {
		if slices.ContainsFunc(b.file.Gaps, func(gap syntax.Span) bool { return gap.Touches(skipSpace(b.file.Text, n.Start)) }) {
			n.Kind = Bad
		}
		return
	}
	n.Start = b.skipProperties(n.Start)
	n.content = n.Start
	var quote byte
	switch {
	case n.Quoted && n.Start < len(b.text):
		quote = b.text[n.Start]
		n.content++
	case block:
		n.content = b.lines.endOf(n.Start)
	}
	if !block && strings.HasPrefix(b.text[n.content:], n.Text) && (quote == 0 || !strings.ContainsAny(n.Text, `\'`)) {
		n.End = n.content + len(n.Text)
	} else {
		n.End = b.align(n, quote)
	}
	if quote != 0 {
		n.End = min(b.skipBlank(n.End, quote)+1, len(b.text))
	}
}

func classify(from *yaml.Node) (Kind, float64) {
	switch from.ShortTag() {
	case "!!null":
		return Null, 0
	case "!!bool":
		if strings.EqualFold(from.Value, "true") {
			return Bool, 1
		}
		return Bool, 0
	case "!!int", "!!float":
		number, err := strconv.ParseFloat(from.Value, 64)
		if (err != nil || len(from.Value) > 1 && strings.ContainsAny(from.Value[:1], "0+-")) && from.Decode(&number) != nil {
			return Bad, 0
		}
		return Number, number
	}
	return String, 0
}

// align finds the source of each byte of a value, and returns where the last one ends.
// Folding and indentation change only white space, so the other characters of the
// value and of the source pair off in order.
func (b *builder) align(n *Node, quote byte) int {
	n.places = make([]syntax.Span, len(n.Text))
	at, end := n.content, n.content
	for i, r := range n.Text {
		place := syntax.Span{Start: at, End: at}
		if !isSpace(r) {
			place.Start = b.skipBlank(at, quote)
			_, size := b.character(place.Start, quote)
			place.End = place.Start + size
			end = place.End
		} else if written, size := b.character(at, quote); written == r {
			place.End += size
		}
		at = place.End
		for j := i; j < min(i+utf8.RuneLen(r), len(n.places)); j++ {
			n.places[j] = place
		}
	}
	for i := len(n.places) - 1; quote == 0 && i >= 0 && n.places[i].End > end; i-- {
		n.places[i] = syntax.Span{Start: end, End: end}
	}
	return end
}

func (b *builder) skipBlank(at int, quote byte) int {
	for {
		r, size := b.character(at, quote)
		if size == 0 || !isSpace(r) {
			return at
		}
		at += size
	}
}

// character reads one character of a scalar, or its escape. It is exact for white space only.
func (b *builder) character(at int, quote byte) (rune, int) {
	rest := b.text[at:]
	if quote == '\'' && strings.HasPrefix(rest, "''") {
		return '\'', 2
	}
	if quote != '"' || !strings.HasPrefix(rest, `\`) {
		return utf8.DecodeRuneInString(rest)
	}
	r, size := utf8.DecodeRuneInString(rest[1:])
	if i := strings.IndexRune("xuU", r); i >= 0 {
		size = min(2+2<<i, len(rest))
		code, _ := strconv.ParseInt(rest[2:size], 16, 32) // the library has accepted it
		return rune(code), size
	}
	if i := strings.IndexRune("tnrNLP", r); i >= 0 {
		r = []rune("\t\n\r\u0085\u2028\u2029")[i]
	}
	return r, 1 + size
}
