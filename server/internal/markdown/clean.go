package markdown

import (
	"html"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Clean writes someone else's Markdown anew. It keeps paragraphs, lists, emphasis, code and links to
// web pages. All else is escaped or left out, so the result has no HTML, image or command link.
func Clean(source string) string { return rewrite(source, false) }

// Plain returns the text of someone else's Markdown, for a client that renders none.
func Plain(source string) string { return rewrite(source, true) }

// maxCleanBytes bounds the work on text that is made to be slow to parse.
const maxCleanBytes = 16 << 10

func rewrite(source string, isPlain bool) string {
	w := rewriter{[]byte(strings.ToValidUTF8(source[:min(len(source), maxCleanBytes)], "")), isPlain}
	commonMark := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	return w.blocks(commonMark.Parse(text.NewReader(w.source)), "\n\n")
}

type rewriter struct {
	source  []byte
	isPlain bool
}

func (w rewriter) blocks(parent ast.Node, separator string) string {
	var parts []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if part := strings.TrimSpace(w.block(node)); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, separator)
}

func (w rewriter) block(node ast.Node) string {
	switch node.Kind() {
	case ast.KindList:
		return w.blocks(node, "\n")
	case ast.KindListItem:
		return "- " + strings.ReplaceAll(w.blocks(node, "\n\n"), "\n", "\n  ")
	case ast.KindBlockquote:
		return w.blocks(node, "\n\n")
	case ast.KindCodeBlock, ast.KindFencedCodeBlock:
		code := string(node.Lines().Value(w.source))
		if w.isPlain {
			return code
		}
		return CodeBlock("", code)
	}
	return w.inlines(node)
}

func (w rewriter) inlines(parent ast.Node) string {
	var written, pending strings.Builder
	// Neighbouring pieces of text are escaped together, since what Escape does depends on the characters around.
	flush := func() {
		if written.Len() == 0 {
			written.WriteString(w.escape(pending.String()))
		} else {
			written.WriteString(w.escape("," + pending.String())[1:]) // the comma says that no line starts here
		}
		pending.Reset()
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if words, isText := w.words(node); isText {
			pending.WriteString(words)
		} else {
			flush()
			written.WriteString(w.markup(node))
		}
	}
	flush()
	return written.String()
}

// words returns what is shown as mere text. A tag counts, since it is mostly a placeholder such as <region>.
func (w rewriter) words(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.Text:
		words := html.UnescapeString(string(util.UnescapePunctuations(node.Value(w.source))))
		if node.SoftLineBreak() || node.HardLineBreak() {
			words += " "
		}
		return words, true
	case *ast.RawHTML:
		tag := string(node.Segments.Value(w.source))
		if strings.ContainsAny(tag, "/=!") || tag == "<br>" {
			return " ", true
		}
		return tag, true
	case *ast.AutoLink:
		return string(node.Label(w.source)), true
	case *ast.Image:
		return "", true
	}
	return "", false
}

func (w rewriter) markup(node ast.Node) string {
	if node.Kind() == ast.KindCodeSpan {
		var code strings.Builder
		for part := node.FirstChild(); part != nil; part = part.NextSibling() {
			if part, ok := part.(*ast.Text); ok {
				code.Write(part.Value(w.source))
			}
		}
		if w.isPlain {
			return code.String()
		}
		// Code that could pass for markup is shown as text, so that nothing depends on how a client pairs backquotes.
		if strings.ContainsAny(code.String(), "<`") || strings.Contains(code.String(), "](") || strings.HasSuffix(code.String(), "\\") {
			return w.escape(code.String())
		}
		return Code(code.String())
	}
	inner := w.inlines(node)
	if w.isPlain || inner == "" {
		return inner
	}
	switch node := node.(type) {
	case *ast.Emphasis:
		return strings.Repeat("*", node.Level) + inner + strings.Repeat("*", node.Level)
	case *ast.Link:
		if address, err := url.Parse(string(node.Destination)); err == nil && (address.Scheme == "https" || address.Scheme == "http") {
			return "[" + inner + "](" + addressEscaper.Replace(address.String()) + ")"
		}
	}
	return inner
}

var addressEscaper = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", " ", "%20", `\`, "%5C", "`", "%60", "\t", "%09")

func (w rewriter) escape(words string) string {
	words = strings.NewReplacer("\n", " ", "\r", " ").Replace(words)
	if w.isPlain {
		return words
	}
	return strings.ReplaceAll(Escape(words), "!", `\!`) // before a link, it would make an image
}
