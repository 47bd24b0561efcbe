package cloud

import (
	"bytes"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/syntax"
)

// Document is JSON text, read as the expression that jsonencode would take to write it.
type Document struct {
	// Expr is there even if the text is not valid.
	Expr syntax.Expr
	// Fault is where the text stops being JSON, or nil.
	Fault *syntax.Span
	// Spliced means that an interpolation or a directive stands outside the strings, so it may write any JSON syntax.
	Spliced bool
	// Directed means that the template has directives. Expr then holds each of their bodies once.
	Directed bool
}

// ParseJSON reads plain text.
func ParseJSON(text string) Document { return (&reader{text: []byte(text)}).read() }

// ParseTemplate reads a heredoc, or the content of a template file. A string keeps its interpolations.
func ParseTemplate(file *syntax.File, template *syntax.Template) Document {
	r := &reader{source: file.Text, offset: template.Start}
	r.addParts(template, false)
	return r.read()
}

// hole fills the place of whatever is not literal text inside a JSON string.
const hole = '\x7f'

// reader copies the literal text of a template, each byte to its own offset, and masks the rest as JSON.
type reader struct {
	Document
	source   string
	offset   int // of text in source
	text     []byte
	inString bool
	// pending are the interpolations that are not yet in the tree, in order.
	pending []syntax.Expr
}

func (r *reader) addParts(template *syntax.Template, inDirective bool) {
	if template == nil {
		return
	}
	for _, part := range template.Parts {
		switch part := part.(type) {
		case *syntax.Text:
			r.addText(part.Span)
		case *syntax.TemplateIf:
			r.Directed, r.Spliced = true, true
			r.addParts(part.Then, true)
			r.addParts(part.Else, true)
		case *syntax.TemplateFor:
			r.Directed, r.Spliced = true, true
			r.addParts(part.Body, true)
		default:
			r.addInterpolation(part, inDirective)
		}
	}
}

func (r *reader) fillTo(end int, filler byte) {
	r.text = append(r.text, bytes.Repeat([]byte{filler}, max(0, end-r.offset-len(r.text)))...)
}

func (r *reader) addText(span syntax.Span) {
	if r.inString {
		r.fillTo(span.Start, hole)
	} else {
		r.fillTo(span.Start, ' ')
	}
	start := len(r.text)
	r.text = append(r.text, r.source[min(r.offset+start, span.End):span.End]...)
	for i := start; i < len(r.text); i++ {
		switch r.text[i] {
		case '\\':
			i++
		case '"':
			r.inString = !r.inString
		}
	}
}

func (r *reader) addInterpolation(expr syntax.Expr, inDirective bool) {
	span := expr.Range()
	if r.inString {
		r.fillTo(span.End, hole)
	} else {
		// It becomes a string, whose quotes take the places of the braces.
		r.Spliced = true
		r.fillTo(span.Start-1, ' ')
		r.fillTo(span.Start, '"')
		r.fillTo(span.End, hole)
		r.fillTo(min(span.End+1, len(r.source)), '"')
	}
	if !inDirective {
		r.pending = append(r.pending, expr)
	}
}

func (r *reader) read() Document {
	value, faults := jsontree.Parse("", string(r.text), 0)
	r.Expr = r.lower(&value)
	if len(faults) > 0 {
		r.Fault = new(faults[0].Span.Shift(r.offset))
	}
	return r.Document
}

func (r *reader) lower(value *jsontree.Value) syntax.Expr {
	span := value.Shift(r.offset)
	switch value.Kind {
	case jsontree.Null:
		return &syntax.Literal{Span: span, Value: cty.NullVal(cty.DynamicPseudoType)}
	case jsontree.Bool:
		return &syntax.Literal{Span: span, Value: cty.BoolVal(value.Raw == "true")}
	case jsontree.Number:
		// No shape limits a number's value.
		return &syntax.Literal{Span: span, Value: cty.Zero}
	case jsontree.String:
		return r.lowerString(value, span)
	case jsontree.Array:
		tuple := &syntax.Tuple{Span: span}
		for i := range value.Items {
			tuple.Elements = append(tuple.Elements, r.lower(&value.Items[i]))
		}
		return tuple
	case jsontree.Object:
		object := &syntax.Object{Span: span}
		for i := 0; i+1 < len(value.Items); i += 2 {
			object.Items = append(object.Items, syntax.Item{Key: r.lower(&value.Items[i]), Value: r.lower(&value.Items[i+1])})
		}
		return object
	}
	return &syntax.Bad{Span: span}
}

func (r *reader) lowerString(value *jsontree.Value, span syntax.Span) syntax.Expr {
	if r.source == "" || strings.IndexByte(value.Raw, hole) < 0 {
		text, _ := value.Decode()
		return &syntax.Literal{Span: span, Value: cty.StringVal(text)}
	}
	if r.source[span.Start] != '"' {
		return r.lowerBare(span)
	}
	template := &syntax.Template{Span: span}
	for rest, at := value.Raw, span.Start+1; rest != ""; {
		isHole := rest[0] == hole
		length := strings.IndexFunc(rest, func(c rune) bool { return (c == hole) != isHole })
		if length < 0 {
			length = len(rest)
		}
		run := syntax.Span{Start: at, End: at + length}
		if isHole {
			template.Parts = append(template.Parts, r.interpolationsIn(run)...)
		} else {
			template.Parts = append(template.Parts, &syntax.Text{Span: run, Value: rest[:length]})
		}
		rest, at = rest[length:], run.End
	}
	return template
}

// lowerBare returns what an interpolation outside a string writes. Only for jsonencode is that known.
func (r *reader) lowerBare(span syntax.Span) syntax.Expr {
	call, ok := r.interpolationsIn(span)[0].(*syntax.Call)
	if ok && call.Name.Name == "jsonencode" && len(call.Args) == 1 && !call.Expand {
		return call.Args[0]
	}
	return &syntax.Bad{Span: span}
}

// interpolationsIn takes those in a span. Where it holds only directives and their bodies, one unknown stands for them.
func (r *reader) interpolationsIn(span syntax.Span) (found []syntax.Expr) {
	for len(r.pending) > 0 && r.pending[0].Range().Start < span.End {
		if span.Covers(r.pending[0].Range()) {
			found = append(found, r.pending[0])
		}
		r.pending = r.pending[1:]
	}
	if found == nil {
		return []syntax.Expr{&syntax.Bad{Span: span}}
	}
	return found
}
