package cloud

import (
	"bytes"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/syntax"
)

// hole fills the place of an interpolation inside a JSON string.
const hole = "\x7f"

// ParseJSON reads the text from an offset on as the expression that jsonencode would take to write it.
// The expression is there even if the text is not valid.
func ParseJSON(text string, start int) (expr syntax.Expr, valid bool) {
	value, faults := jsontree.Parse("", text, start)
	return lower(&value), len(faults) == 0
}

// ParseTemplate is ParseJSON for a heredoc or for the content of a template file. What is interpolated becomes
// unknown. It returns nil for any other expression, and for a template with directives.
func ParseTemplate(file *syntax.File, template syntax.Expr) (expr syntax.Expr, valid bool) {
	span := template.Range()
	if source := file.Text[span.Start:span.End]; file.Template == nil {
		first, last := strings.IndexByte(source, '\n'), strings.LastIndexByte(strings.TrimSpace(source), '\n')
		if !strings.HasPrefix(source, "<<") || first >= last {
			return nil, false
		}
		span = syntax.Span{Start: span.Start + first, End: span.Start + last}
	}
	text := []byte(file.Text[span.Start:span.End])
	if template, ok := template.(*syntax.Template); ok && !maskInterpolations(text, template.Parts, span.Start) {
		return nil, false
	}
	expr, valid = ParseJSON(string(text), 0)
	return syntax.Remap(expr, func(s syntax.Span) syntax.Span { return s.Shift(span.Start) }), valid
}

// maskInterpolations overwrites each interpolation with JSON of the same length, and reports whether it could.
func maskInterpolations(text []byte, parts []syntax.Expr, offset int) bool {
	inString, scanned := false, 0
	for _, part := range parts {
		switch part.(type) {
		case *syntax.Text:
			continue
		case *syntax.TemplateIf, *syntax.TemplateFor:
			return false
		}
		span := part.Range().Shift(-offset)
		if span.Start < scanned || span.End > len(text) {
			return false
		}
		start, after := bytes.LastIndex(text[:span.Start], []byte("${")), bytes.IndexByte(text[span.End:], '}')
		if start < scanned || after < 0 {
			return false
		}
		for ; scanned < start; scanned++ {
			switch text[scanned] {
			case '\\':
				scanned++
			case '"':
				inString = !inString
			}
		}
		scanned = span.End + after + 1
		copy(text[start:scanned], strings.Repeat(hole, scanned-start))
		if !inString {
			text[start], text[scanned-1] = '"', '"'
		}
	}
	return true
}

func lower(value *jsontree.Value) syntax.Expr {
	literal := func(constant cty.Value) syntax.Expr { return &syntax.Literal{Span: value.Span, Value: constant} }
	switch value.Kind {
	case jsontree.Bool:
		return literal(cty.BoolVal(value.Raw == "true"))
	case jsontree.Number:
		// No shape limits a number's value.
		return literal(cty.Zero)
	case jsontree.String:
		if text, _ := value.Decode(); !strings.Contains(text, hole) {
			return literal(cty.StringVal(text))
		}
	case jsontree.Array:
		tuple := &syntax.Tuple{Span: value.Span}
		for i := range value.Items {
			tuple.Elements = append(tuple.Elements, lower(&value.Items[i]))
		}
		return tuple
	case jsontree.Object:
		object := &syntax.Object{Span: value.Span}
		for i := 0; i+1 < len(value.Items); i += 2 {
			object.Items = append(object.Items, syntax.Item{Key: lower(&value.Items[i]), Value: lower(&value.Items[i+1])})
		}
		return object
	}
	return &syntax.Bad{Span: value.Span}
}
