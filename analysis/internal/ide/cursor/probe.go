package cursor

import (
	"cmp"
	"context"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/query"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

const placeholder = "tflscursor"

// probe is a file with the placeholder in it, and what the checker made of that.
type probe struct {
	query.Site
	// snapshot holds the real text, where that of the site holds the placeholder.
	snapshot *engine.Snapshot
	// mark is the placeholder, and inserted is all that the real text lacks.
	mark, inserted syntax.Span
	// place is what the resolver says of the placeholder.
	place resolve.Place
}

// newProbe inspects the text with the placeholder at an offset, between before and after.
func newProbe(ctx context.Context, snapshot *engine.Snapshot, path, text string, offset int, before, after string) (*probe, error) {
	p := &probe{snapshot: snapshot}
	p.mark = syntax.Span{End: len(placeholder)}.Shift(offset + len(before))
	p.inserted = syntax.Span{Start: offset, End: p.mark.End + len(after)}
	altered := snapshot.Draft(path, text[:offset]+before+placeholder+after+text[offset:], p.mark.Start+1)
	file, err := altered.Inspect(ctx, path, p.mark)
	if err != nil {
		return nil, err
	}
	p.Site = query.New(ctx, altered).SiteAt(file, p.mark.Start+1)
	p.place = p.Place()
	return p, nil
}

// At classifies the cursor at an offset of a file.
func At(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (*Cursor, error) {
	text, err := snapshot.View.Read(path)
	if err != nil {
		return nil, err
	}
	offset = max(0, min(offset, len(text)))
	if snapshot.Layout().IsTemplate(path) {
		if tag := openTag(text[:offset]); tag != "" {
			return inTag(ctx, snapshot, path, text, offset, tag)
		}
	}
	before, after := "", ""
	for {
		p, err := newProbe(ctx, snapshot, path, text, offset, before, after)
		if err != nil {
			return nil, err
		}
		c := p.classify()
		// JSON has expressions only inside strings, so try again with what the user has yet to type.
		if opener, closer := p.missingInJSON(); c.Place == Nowhere && opener != "" && len(before) < len(`"${`) {
			before, after = before+opener, closer+after
			continue
		}
		if before == "" && p.Dialect != syntax.Legacy {
			p.addKeywords(&c)
		}
		c.Word, c.Dialect, c.Open, c.Close = p.real(c.Word), p.Dialect, before, after
		return &c, ctx.Err()
	}
}

// missingInJSON returns the delimiters that would make the placeholder an expression, where a value is empty.
func (p *probe) missingInJSON() (opener, closer string) {
	if p.Dialect != syntax.JSON {
		return "", ""
	}
	switch node := p.Node().(type) {
	case *syntax.Bad:
		if node.Span == p.mark {
			return `"`, `"`
		}
	case *syntax.Literal:
		if text, _ := syntax.StringOf(node); text == placeholder {
			return "${", "}"
		}
	}
	return "", ""
}

// real moves a span that holds the placeholder back to the real text.
func (p *probe) real(span syntax.Span) syntax.Span {
	return syntax.Span{
		Start: min(span.Start, p.inserted.Start),
		End:   max(span.End, p.inserted.End) - (p.inserted.End - p.inserted.Start),
	}
}

func (p *probe) classify() Cursor {
	if len(p.Nodes) == 0 {
		return Cursor{Word: p.mark}
	}
	var c Cursor
	switch node := p.Node().(type) {
	case *syntax.Block:
		c = p.inHeader(node)
	case *syntax.Attribute:
		if node.Name.Covers(p.mark) {
			c = p.item(node.Name.Span, node)
		}
	case syntax.Expr:
		c = p.inExpression(node)
	}
	if c.Place == Nowhere || !c.Word.Covers(p.mark) {
		return Cursor{Word: p.mark}
	}
	c.Around, c.Manual = p.around(), p.manual(&c)
	return c
}

// innermost returns the nearest node of a type around the placeholder, or nil.
func innermost[N syntax.Node](p *probe) N {
	found, _ := query.Nearest[N](p.Site)
	return found
}

func (p *probe) textOf(node syntax.Node) string {
	span := node.Range()
	return p.Text[span.Start:max(span.Start, span.End)]
}

func (p *probe) around() (names []string) {
	for _, node := range slices.Backward(p.Nodes) {
		switch node := node.(type) {
		case *syntax.Object:
			for _, item := range node.Items {
				if key, ok := syntax.StringOf(item.Key); ok && item.Value.Range().Covers(p.mark) {
					names = append(names, key)
				}
			}
		case *syntax.Attribute:
			if !node.Name.Covers(p.mark) {
				names = append(names, node.Name.Name)
			}
		case *syntax.Block:
			if len(node.Labels) == 0 && node.Type.Name != "content" && node.Type.Name != "locals" {
				names = append(names, node.Type.Name)
			}
			for _, label := range slices.Backward(node.Labels) {
				names = append(names, label.Name)
			}
		}
	}
	// An output's value goes by the output's name.
	if len(names) > 1 && names[0] == "value" && p.topBlock() != nil && p.topBlock().Type.Name == "output" {
		return names[1:]
	}
	return names
}

func (p *probe) topBlock() *syntax.Block {
	if len(p.Nodes) < 2 {
		return nil
	}
	block, _ := p.Nodes[1].(*syntax.Block)
	return block
}

// argument describes the argument whose value holds the placeholder. It is never nil.
func (p *probe) argument() *lang.Arg { return cmp.Or(p.place.Arg, lang.Unknown.Rest) }
