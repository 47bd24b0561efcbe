package jinja

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// blurrer takes out of a parsed rendering whatever is based on unknown text. It changes the tree in place.
type blurrer struct {
	text                             string
	holes, codeHoles, gaps, doubtful spanSet
	// partial means that declarations may be missing.
	partial bool
	// vagueRepetition means that some block may or may not have count or for_each.
	vagueRepetition bool
}

func newBlurrer(a *assembly) *blurrer {
	return &blurrer{
		text: a.text.String(), holes: newSpanSet(a.holes), codeHoles: newSpanSet(a.codeHole),
		gaps: newSpanSet(a.gaps), doubtful: newSpanSet(a.doubtful),
	}
}

// excuse drops the syntax errors that unknown text may have caused, and makes their lines unknown.
func (b *blurrer) excuse(body *syntax.Body, diagnostics []diag.Diagnostic) (kept []diag.Diagnostic) {
	var lines []syntax.Span
	for _, d := range diagnostics {
		line := syntax.Span{
			Start: strings.LastIndexByte(b.text[:d.Span.Start], '\n') + 1,
			End:   lexical.LineEnd(b.text, max(d.Span.End-1, d.Span.Start)),
		}
		around := body.Span
		if at := slices.IndexFunc(
			body.Blocks,
			func(block *syntax.Block) bool { return block.Touches(d.Span.Start) },
		); at >= 0 &&
			body.Blocks[at].Body.Start != d.Span.Start {
			// An error at the block's own brace is a brace too many or too few, which any gap may explain.
			around = body.Blocks[at].Span
		}
		if d.Code == diag.DuplicateArgument || !b.codeHoles.overlaps(line) && !b.gaps.touches(around) {
			kept = append(kept, d)
		} else {
			lines = append(lines, line)
		}
	}
	for _, line := range lines {
		b.holes = append(b.holes, line)
		b.gaps = append(b.gaps, syntax.Span{Start: line.Start, End: line.Start})
	}
	b.holes, b.gaps = newSpanSet(b.holes), newSpanSet(b.gaps)
	return kept
}

func (b *blurrer) marked(span syntax.Span) bool {
	return b.holes.overlaps(span) || b.gaps.touches(span)
}

// hasLooseGap reports whether a gap lies in span but not strictly inside one of the parts.
func (b *blurrer) hasLooseGap(span syntax.Span, parts []syntax.Span) bool {
	loose := len(b.gaps.overlapping(widen(span)))
	for _, part := range parts {
		loose -= len(b.gaps.overlapping(part))
	}
	return loose > 0
}

func (b *blurrer) file(body *syntax.Body) {
	b.body(body, "")
	b.partial = b.partial || body.Partial
}

// body blurs that of a block of the given type, or of the file if the type is "".
func (b *blurrer) body(body *syntax.Body, blockType string) {
	var parts []syntax.Span
	count := len(body.Attributes) + len(body.Blocks)
	body.Attributes = slices.DeleteFunc(body.Attributes, func(attribute *syntax.Attribute) bool {
		parts = append(parts, attribute.Value.Range())
		return !b.attribute(attribute, blockType)
	})
	body.Blocks = slices.DeleteFunc(body.Blocks, func(block *syntax.Block) bool {
		parts = append(parts, block.Body.Span)
		return !b.block(block, blockType == "")
	})
	if len(body.Attributes)+len(body.Blocks) < count || b.hasLooseGap(body.Span, parts) {
		body.Partial = true
		b.partial = b.partial || blockType == "locals"
	}
}

// attribute is false if the name is unknown.
func (b *blurrer) attribute(attribute *syntax.Attribute, blockType string) bool {
	if b.holes.overlaps(attribute.Name.Span) && strings.Contains(attribute.Name.Name, unknownName) || b.gaps.overlaps(attribute.Name.Span) {
		return false
	}
	attribute.Value = b.expr(attribute.Value)
	if b.doubtful.overlaps(attribute.Name.Span) {
		switch name := attribute.Name.Name; {
		case blockType == "locals":
			// Another arm may give it another value.
			attribute.Value = opaque(attribute.Value.Range(), attribute.Value)
		case blockType == "variable" && (name == "type" || name == "default"):
			attribute.Value = &syntax.Bad{Span: attribute.Value.Range()}
		case name == "count" || name == "for_each":
			b.vagueRepetition = true
		}
	}
	return true
}

// block is false if there is no telling what kind of block it is.
func (b *blurrer) block(block *syntax.Block, topLevel bool) bool {
	block.Digest = 0
	if strings.Contains(block.Type.Name, unknownName) || b.gaps.overlaps(block.Type.Span) {
		return false
	}
	header := syntax.Span{Start: block.Type.End, End: block.Body.Start + 1}
	if b.holes.overlaps(header) || b.gaps.overlaps(header) {
		last := len(block.Labels) - 1
		onlyName := last >= 0 && !b.holes.overlaps(syntax.Span{Start: header.Start, End: block.Labels[last].Start}) &&
			!b.gaps.overlaps(syntax.Span{Start: header.Start, End: block.Labels[last].Start}) && !b.codeHoles.overlaps(header)
		if !topLevel || !onlyName || !slices.Contains([]string{"resource", "data", "ephemeral", "module", "output"}, block.Type.Name) {
			return false
		}
		b.partial = true
	}
	b.body(block.Body, block.Type.Name)
	return true
}

// opaque is an expression of unknown type whose parts are still checked.
func opaque(span syntax.Span, parts ...syntax.Expr) syntax.Expr {
	parts = slices.DeleteFunc(parts, func(part syntax.Expr) bool {
		switch part.(type) {
		case *syntax.Text, *syntax.TemplateIf, *syntax.TemplateFor, *syntax.Bad, nil:
			return true
		}
		return false
	})
	if len(parts) == 0 {
		return &syntax.Bad{Span: span}
	}
	end := &syntax.Bad{Span: syntax.Span{Start: span.End, End: span.End}}
	return &syntax.Index{Span: span, Source: &syntax.Tuple{Span: span, Elements: append(parts, end)}, Key: end}
}

func (b *blurrer) expr(expr syntax.Expr) syntax.Expr {
	if expr == nil || !b.marked(expr.Range()) {
		return expr
	}
	switch e := expr.(type) {
	case *syntax.Tuple:
		return b.compound(e, pointers(e.Elements)...)
	case *syntax.Call:
		if !b.holes.overlaps(e.Name.Span) {
			return b.compound(e, pointers(e.Args)...)
		}
	case *syntax.Object:
		return b.object(e)
	case *syntax.Template:
		for i, part := range e.Parts {
			e.Parts[i] = b.expr(part)
		}
		return opaque(e.Span, e.Parts...)
	case *syntax.Paren:
		return b.compound(e, &e.Inner)
	case *syntax.Unary:
		return b.compound(e, &e.Operand)
	case *syntax.Binary:
		return b.compound(e, &e.Left, &e.Right)
	case *syntax.Conditional:
		return b.compound(e, &e.Condition, &e.Then, &e.Else)
	case *syntax.For:
		return b.forExpr(e)
	case *syntax.Index:
		if _, isRoot := e.Source.(*syntax.Name); !isRoot && !b.gaps.touches(e.Span) {
			e.Source, e.Key = b.expr(e.Source), b.expr(e.Key)
			return e
		}
	case *syntax.GetAttr:
		if !b.marked(e.Name.Span) && !b.gaps.touches(e.Span) {
			e.Source = b.expr(e.Source)
			return e
		}
	}
	return &syntax.Bad{Span: expr.Range()}
}

func pointers(exprs []syntax.Expr) []*syntax.Expr {
	all := make([]*syntax.Expr, len(exprs))
	for i := range exprs {
		all[i] = &exprs[i]
	}
	return all
}

// compound blurs the children of an expression. It is opaque itself if unknown text
// stands for a child, as that text may be any number of children, or none.
func (b *blurrer) compound(parent syntax.Expr, children ...*syntax.Expr) syntax.Expr {
	var spans []syntax.Span
	var blurred []syntax.Expr
	loose := false
	for _, child := range children {
		span := (*child).Range()
		_, isName := (*child).(*syntax.Name)
		_, isBad := (*child).(*syntax.Bad)
		loose = loose || (isName || isBad) && b.holes.overlaps(span)
		*child = b.expr(*child)
		spans, blurred = append(spans, span), append(blurred, *child)
	}
	if loose || b.hasLooseGap(parent.Range(), spans) {
		return opaque(parent.Range(), blurred...)
	}
	return parent
}

func (b *blurrer) object(object *syntax.Object) syntax.Expr {
	var spans []syntax.Span
	var blurred []syntax.Expr
	unknownKey := false
	for i, item := range object.Items {
		unknownKey = unknownKey || b.marked(item.Key.Range())
		object.Items[i].Value = b.expr(item.Value)
		spans, blurred = append(spans, item.Value.Range()), append(blurred, object.Items[i].Value)
	}
	if unknownKey || b.hasLooseGap(object.Span, spans) {
		return opaque(object.Span, blurred...)
	}
	return object
}

func (b *blurrer) forExpr(e *syntax.For) syntax.Expr {
	if b.gaps.touches(e.Span) || b.holes.overlaps(e.KeyVar.Span) || b.holes.overlaps(e.ValueVar.Span) {
		return &syntax.Bad{Span: e.Span}
	}
	e.Collection, e.Key, e.Value, e.Filter = b.expr(e.Collection), b.expr(e.Key), b.expr(e.Value), b.expr(e.Filter)
	return e
}
