package convert

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/syntax"
)

var escapeMarks = strings.NewReplacer("${", "$${", "%{", "%%{").Replace

// escapeQuoted writes text as it stands between native quotes.
func escapeQuoted(text string) string {
	var out strings.Builder
	for _, r := range escapeMarks(text) {
		if i := strings.IndexRune("\n\r\t\"\\", r); i >= 0 {
			out.WriteString(`\` + `nrt"\`[i:i+1])
		} else if isInvisible(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isInvisible(r rune) bool { return r <= 0xffff && !unicode.IsGraphic(r) }

func quote(text string) string { return `"` + escapeQuoted(text) + `"` }

// templateWriter formats a template anew. Its texts are already stripped and
// unindented, so the result needs neither strip markers nor a heredoc.
type templateWriter struct {
	escape func(text string) string
	source func(syntax.Expr) string
	out    strings.Builder
	text   string // not yet written, since its escaping depends on what follows
}

func writeTemplate(template *syntax.Template, escape func(string) string, source func(syntax.Expr) string) string {
	w := templateWriter{escape: escape, source: source}
	sequences, hasText := w.parts(template), w.text != ""
	w.flush("")
	// An interpolation whose neighbours were stripped to nothing still gives a string.
	if written := w.out.String(); !template.Lone && sequences == 1 && !hasText && strings.HasPrefix(written, "${") {
		return written + `${""}`
	}
	return w.out.String()
}

// parts returns how many interpolations and directives it wrote.
func (w *templateWriter) parts(template *syntax.Template) (sequences int) {
	for _, part := range template.Parts {
		switch part := part.(type) {
		case *syntax.Text:
			w.text += part.Value
			continue
		case *syntax.TemplateIf:
			w.flush("%{ if " + w.source(part.Condition) + " }")
			w.parts(part.Then)
			if part.Else != nil {
				if text, constant := syntax.StringOf(part.Else); text != "" || !constant {
					w.flush("%{ else }")
					w.parts(part.Else)
				}
			}
			w.flush("%{ endif }")
		case *syntax.TemplateFor:
			names := strings.TrimPrefix(part.KeyVar.Name+", "+part.ValueVar.Name, ", ")
			w.flush("%{ for " + names + " in " + w.source(part.Collection) + " }")
			w.parts(part.Body)
			w.flush("%{ endfor }")
		default:
			w.flush("${" + w.source(part) + "}")
		}
		sequences++
	}
	return sequences
}

// flush writes the pending text and then a sequence. Text that ends in the
// sequence's own mark would escape it, so those marks are interpolated.
func (w *templateWriter) flush(sequence string) {
	text := w.text
	if sequence != "" {
		text = strings.TrimRight(text, sequence[:1])
	}
	marks := w.text[len(text):]
	if marks != "" {
		text = strings.TrimRight(text, "$%")
		marks = `${"` + w.text[len(text):] + `"}`
	}
	w.out.WriteString(w.escape(text) + marks + sequence)
	w.text = ""
}

func lex(source string) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexExpression([]byte(source), "", hcl.InitialPos)
	return tokens
}

func endsLine(token hclsyntax.Token) bool {
	return token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment && strings.HasSuffix(string(token.Bytes), "\n")
}

// unindent drops the indentation of an expression's lines, and keeps its comments and heredocs.
// One that ends in a heredoc gets the line break that must follow it.
func unindent(source string) string {
	if !strings.Contains(source, "\n") {
		return source
	}
	source = strings.TrimRight(source, "\r\n") + "\n"
	var out strings.Builder
	at, fresh, last := 0, false, hclsyntax.TokenNil
	for _, token := range lex(source) {
		if !fresh {
			out.WriteString(source[at:token.Range.Start.Byte])
		}
		fresh = endsLine(token)
		if fresh {
			out.WriteString(strings.TrimRight(string(token.Bytes), "\r\n") + "\n")
		} else {
			out.Write(token.Bytes)
		}
		if !fresh && token.Type != hclsyntax.TokenEOF {
			last = token.Type
		}
		at = token.Range.End.Byte
	}
	if last == hclsyntax.TokenCHeredoc {
		return out.String()
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// enclose puts parentheses around an expression with a line break that only they, or an interpolation, allow.
func enclose(source string) string {
	if !strings.Contains(source, "\n") {
		return source
	}
	depth := 0
	for _, token := range lex(source) {
		switch token.Type {
		case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
			depth--
		}
		if depth == 0 && endsLine(token) {
			return "(" + source + ")"
		}
	}
	return source
}
