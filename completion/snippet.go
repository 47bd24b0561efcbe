package completion

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"tfls/analysis/syntax"
)

// insertion builds one text twice: plain, and as a snippet.
type insertion struct {
	*site
	replace        syntax.Span
	filter         string
	plain, snippet strings.Builder
	stops, depth   int
}

var (
	snippetEscaper     = strings.NewReplacer(`\`, `\\`, `$`, `\$`)
	placeholderEscaper = strings.NewReplacer(`\`, `\\`, `$`, `\$`, `}`, `\}`)
	templateEscaper    = strings.NewReplacer("${", "$${", "%{", "%%{")
)

// put writes text that stays as it is.
func (w *insertion) put(parts ...string) {
	for _, text := range parts {
		w.plain.WriteString(text)
		w.snippet.WriteString(snippetEscaper.Replace(text))
	}
}

// stop writes a tab stop that holds the text.
func (w *insertion) stop(text string) {
	w.stops++
	w.plain.WriteString(text)
	w.snippet.WriteString("${" + strconv.Itoa(w.stops))
	if text != "" {
		w.snippet.WriteString(":" + placeholderEscaper.Replace(text))
	}
	w.snippet.WriteString("}")
}

// newline starts a line at the current depth.
func (w *insertion) newline() {
	nesting := strings.Repeat("  ", w.depth)
	w.plain.WriteString(w.lineEnd() + w.indent() + nesting)
	w.snippet.WriteString("\n" + nesting)
}

func (w *insertion) fill(c *Candidate) {
	c.Replace, c.Filter, c.Insert = w.replace, w.filter, w.plain.String()
	if w.stops > 0 {
		c.Snippet = w.snippet.String()
	}
}

// escaped formats text as the content of a string, in HCL and JSON alike.
func escaped(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"', r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// content formats text as the content of a string that Terraform reads as a template.
func content(text string) string { return templateEscaper.Replace(escaped(text)) }

// inExpression formats a part of an expression, which JSON holds inside a string.
func (s *site) inExpression(text string) string {
	if s.isJSON {
		return escaped(text)
	}
	return text
}

func isName(text string) bool {
	for i, r := range text {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '-') {
			return false
		}
	}
	return text != ""
}
