package convert

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/parse"
	"tfls/analysis/internal/parse/jsontree"
	"tfls/analysis/syntax"
)

// source returns the text of a part of a JSON string, with its escapes decoded.
func (c *toHCL) source(expr syntax.Expr) string {
	span := expr.Range()
	text, _ := (&jsontree.Value{Span: span, Raw: c.Text[span.Start:span.End]}).Decode()
	return text
}

func (c *toHCL) expression(expr syntax.Expr) string { return unindent(c.source(expr)) }

// value writes a JSON value as the parser read it. A heredoc is possible only where the value ends its line.
func (c *toHCL) value(expr syntax.Expr, endsLine bool) string {
	if text, ok := syntax.StringOf(expr); ok {
		return c.text(&syntax.Template{Parts: []syntax.Expr{&syntax.Text{Value: text}}}, endsLine)
	}
	switch expr := expr.(type) {
	case *syntax.Tuple:
		return c.tuple(expr)
	case *syntax.Object:
		return c.object(expr)
	case *syntax.Template:
		c.displaceComments(expr)
		if expr.Lone {
			return enclose(c.expression(expr.Parts[0]))
		}
		return c.text(expr, endsLine)
	}
	return enclose(c.expression(expr))
}

// displaceComments keeps the comments that stand between an interpolation's braces and its expression.
func (c *toHCL) displaceComments(template *syntax.Template) {
	text := c.source(template)
	if !strings.ContainsAny(text, "#/") {
		return
	}
	kept := writeTemplate(template, escapeMarks, c.expression)
	tokens, _ := hclsyntax.LexTemplate([]byte(text), "", hcl.InitialPos)
	for _, token := range tokens {
		if comment := strings.TrimSpace(string(token.Bytes)); token.Type == hclsyntax.TokenComment && !strings.Contains(kept, comment) {
			c.displaced = append(c.displaced, commentLines(comment)...)
		}
	}
}

// maxInline is the width of the longest tuple that is written on one line.
const maxInline = 60

func (c *toHCL) tuple(tuple *syntax.Tuple) string {
	c.depth++
	elements := make([]string, len(tuple.Elements))
	for i, element := range tuple.Elements {
		elements[i] = c.value(element, false)
	}
	c.depth--
	if line := strings.Join(elements, ", "); len(line) <= maxInline && !strings.Contains(line, "\n") {
		return "[" + line + "]"
	}
	return "[\n" + strings.Join(elements, ",\n") + ",\n]"
}

func (c *toHCL) object(object *syntax.Object) string {
	if len(object.Items) == 0 {
		return "{}"
	}
	c.depth++
	defer func() { c.depth-- }()
	var items strings.Builder
	for _, item := range object.Items {
		items.WriteString(c.key(item.Key) + " = " + c.value(item.Value, true) + "\n")
	}
	return "{\n" + items.String() + "}"
}

var keywords = []string{"for", "null", "true", "false"}

func (c *toHCL) key(key syntax.Expr) string {
	if name, ok := syntax.StringOf(key); ok && hclsyntax.ValidIdentifier(name) && !slices.Contains(keywords, name) {
		return name
	}
	if template, ok := key.(*syntax.Template); ok && template.Lone {
		c.displaceComments(template)
		return "(" + c.expression(template.Parts[0]) + ")"
	}
	return c.value(key, false)
}

// text writes a template as a heredoc if it is whole lines, and otherwise in quotes.
func (c *toHCL) text(template *syntax.Template, endsLine bool) string {
	if endsLine {
		if heredoc, ok := c.heredoc(writeTemplate(template, escapeMarks, c.expression)); ok {
			return heredoc
		}
	}
	return `"` + writeTemplate(template, escapeQuoted, c.expression) + `"`
}

// heredoc returns the first layout that reads back as the same template.
func (c *toHCL) heredoc(content string) (string, bool) {
	hidden := func(r rune) bool { return r != '\n' && r != '\t' && isInvisible(r) }
	if !strings.HasSuffix(content, "\n") || strings.Count(content, "\n") < 2 || isBlank(content) || strings.ContainsFunc(content, hidden) {
		return "", false
	}
	marker := "EOT"
	for strings.Contains(content, marker) {
		marker += "_"
	}
	indent := strings.Repeat("  ", c.depth)
	var indented strings.Builder
	for line := range strings.Lines(content) {
		if line != "\n" {
			indented.WriteString(indent + "  ")
		}
		indented.WriteString(line)
	}
	for _, heredoc := range []string{"<<-" + marker + "\n" + indented.String() + indent + marker, "<<" + marker + "\n" + content + marker} {
		source := func(expr syntax.Expr) string { return unindent(heredoc[expr.Range().Start:expr.Range().End]) }
		expr, diagnostics := parse.Expression(c.Path, heredoc+"\n")
		if template, ok := expr.(*syntax.Template); ok && len(diagnostics) == 0 && writeTemplate(template, escapeMarks, source) == content {
			return heredoc, true
		}
	}
	return "", false
}
