package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/server/internal/markdown"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) { c.HoverProvider = protocol.Boolean(true) },
		requests:  requests{protocol.MethodTextDocumentHover: handle(hover)},
	})
}

func hover(ctx context.Context, r *request, params *protocol.HoverParams) (*protocol.Hover, error) {
	path, offset := r.cursor(params.TextDocumentPositionParams)
	found, err := r.snapshot.Hover(ctx, path, offset)
	if found == nil || err != nil {
		return nil, err
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: hoverAsText(found)}
	if r.client.prefersMarkdown("textDocument.hover.contentFormat") {
		content = &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: hoverAsMarkdown(found)}
	}
	return &protocol.Hover{Contents: content, Range: new(r.rangeOf(path, found.Span))}, nil
}

func hoverAsText(h *analysis.Hover) string {
	doc := h.Doc
	if !h.Plain {
		doc = markdown.Plain(doc)
	}
	return joinParagraphs(slices.Concat([]string{h.Signature, strings.Join(h.Flags, ", "), doc}, h.Notes, []string{h.URL}))
}

func hoverAsMarkdown(h *analysis.Hover) string {
	paragraphs := []string{markdown.CodeBlock("terraform", h.Signature), markdown.Escape(strings.Join(h.Flags, ", ")), markdown.Clean(h.Doc)}
	if h.Plain {
		paragraphs[2] = markdown.Escape(h.Doc)
	}
	for _, note := range h.Notes {
		paragraphs = append(paragraphs, escapeAroundCode(note))
	}
	if h.URL != "" {
		paragraphs = append(paragraphs, "[Documentation]("+h.URL+")")
	}
	return joinParagraphs(paragraphs)
}

// escapeAroundCode escapes a sentence, but keeps a command that it puts in backquotes as code.
func escapeAroundCode(sentence string) string {
	parts := strings.Split(sentence, "`")
	if len(parts) != 3 {
		return markdown.Escape(sentence)
	}
	return markdown.Escape(parts[0]) + markdown.Code(parts[1]) + markdown.Escape(parts[2])
}

func joinParagraphs(paragraphs []string) string {
	for i, paragraph := range paragraphs {
		paragraphs[i] = strings.TrimSpace(paragraph)
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(paragraph string) bool { return paragraph == "" }), "\n\n")
}
