package tolerant

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/syntax"
)

// unindent takes the shared indentation off the lines of a <<- heredoc.
func unindent(pieces []piece) {
	shared := math.MaxInt
	var indented []*piece
	for i := range pieces {
		if i > 0 && !strings.HasSuffix(pieces[i-1].text, "\n") {
			continue
		}
		text := pieces[i].text
		content := strings.TrimLeftFunc(text, unicode.IsSpace)
		if content != "" || !strings.HasSuffix(text, "\n") {
			shared = min(shared, utf8.RuneCountInString(text[:len(text)-len(content)]))
			indented = append(indented, &pieces[i])
		}
	}
	for _, line := range indented {
		for range shared {
			_, size := utf8.DecodeRuneInString(line.text)
			line.text, line.start = line.text[size:], line.start+size
		}
	}
}

// assemble nests a template's pieces by their directives. The caller sets the span.
func (p *parser) assemble(pieces []piece) *syntax.Template {
	if p.abandoned {
		return &syntax.Template{}
	}
	a := assembler{parser: p, pieces: pieces}
	template := a.template(0)
	template.Lone = len(pieces) == 1 && pieces[0].keyword == interpolation
	return template
}

type assembler struct {
	*parser
	pieces []piece
	read   int // the end of the last piece taken
	nested int // open directives
}

func (a *assembler) shift() piece {
	first := a.pieces[0]
	a.pieces, a.read = a.pieces[1:], first.end
	return first
}

func (a *assembler) nextIs(keywords ...string) bool {
	return len(a.pieces) > 0 && slices.Contains(keywords, a.pieces[0].keyword)
}

// template reads parts up to the marker that ends the innermost directive. With none it spans the offset.
func (a *assembler) template(offset int) *syntax.Template {
	template := &syntax.Template{Span: a.span(offset, offset)}
	for first := true; len(a.pieces) > 0 && (a.nested == 0 || !a.nextIs("else", "endif", "endfor")); first = false {
		part := a.part()
		if first {
			template.Start = part.Range().Start
		}
		template.End = part.Range().End
		if text, ok := part.(*syntax.Text); !ok || text.Value != "" {
			template.Parts = append(template.Parts, part)
		}
	}
	return template
}

func (a *assembler) part() syntax.Expr {
	if a.nextIs(literal) {
		var text strings.Builder
		start := a.pieces[0].start
		for a.nextIs(literal) {
			text.WriteString(a.shift().text)
		}
		return &syntax.Text{Span: a.span(start, a.read), Value: cty.NormalizeString(text.String())}
	}
	switch first := a.shift(); first.keyword {
	case interpolation:
		return first.expr
	case "if":
		return a.condition(first)
	case "for":
		a.nested++
		body := a.template(first.end)
		return &syntax.TemplateFor{Span: a.end(first), KeyVar: first.key, ValueVar: first.value, Collection: first.expr, Body: body}
	default:
		a.fail(first.start, first.end, "this %s belongs to no directive", first.keyword)
		return &syntax.Bad{Span: a.span(first.start, first.end)}
	}
}

func (a *assembler) condition(opener piece) syntax.Expr {
	a.nested++
	directive := &syntax.TemplateIf{Condition: opener.expr, Then: a.template(opener.end)}
	if a.nextIs("else") {
		if otherwise := a.template(a.shift().end); len(otherwise.Parts) > 0 {
			directive.Else = otherwise
		}
	}
	directive.Span = a.end(opener)
	return directive
}

// end takes the marker that ends a directive, and returns the whole directive's span.
func (a *assembler) end(opener piece) syntax.Span {
	a.nested--
	if !a.nextIs("end" + opener.keyword) {
		a.fail(opener.start, opener.end, "this %s directive has no %%{ end%s }", opener.keyword, opener.keyword)
	}
	// A wrong end marker ends it too, as the scan that bounds the depth has assumed.
	if a.nextIs("endif", "endfor") {
		a.shift()
	}
	return a.span(opener.start, a.read)
}
