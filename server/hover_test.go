package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func hoverOf(e *editor) (*protocol.MarkupContent, string) {
	found := call[*protocol.Hover](e, protocol.MethodTextDocumentHover, &protocol.HoverParams{TextDocumentPositionParams: e.at()})
	if found == nil {
		e.t.Fatal("no hover")
		return nil, ""
	}
	return found.Contents.(*protocol.MarkupContent), e.textAt(e.file, *found.Range)
}

const describedVariable = `variable "size" {
  type        = number
  description = "![a](b) *big*"
}
output "o" { value = ["😀", var.si‸ze] }
`

func TestHoverInMarkdownKeepsUsersTextAsText(t *testing.T) {
	content, text := hoverOf(open(t, describedVariable, capability("textDocument.hover.contentFormat", []string{"markdown"})))
	want := "```terraform\nvar.size: number\n```\n\nrequired\n\n" + `!\[a\](b) \*big\*`
	if content.Kind != protocol.MarkupKindMarkdown || content.Value != want || text != "var.size" {
		t.Errorf("got %+v on %q", content, text)
	}
}

func TestHoverInPlainText(t *testing.T) {
	content, _ := hoverOf(open(t, describedVariable))
	if content.Kind != protocol.MarkupKindPlainText || content.Value != "var.size: number\n\nrequired\n\n![a](b) *big*" {
		t.Errorf("got %+v", content)
	}
}

func TestHoverLinksToTheProvidersPage(t *testing.T) {
	content, _ := hoverOf(open(t, `resource "random_‸pet" "a" {}`, capability("textDocument.hover.contentFormat", []string{"markdown"})))
	if !strings.HasSuffix(content.Value, "/docs/resources/pet)") || strings.Contains(content.Value, "`tfls schema sync`") {
		t.Errorf("got %s", content.Value)
	}
}

func TestHoverOnNothing(t *testing.T) {
	e := open(t, "# a ‸comment\n")
	if found := call[*protocol.Hover](e, protocol.MethodTextDocumentHover, &protocol.HoverParams{TextDocumentPositionParams: e.at()}); found != nil {
		t.Errorf("got %+v", found)
	}
}
