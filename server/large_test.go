package server

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestAnswersAboutALargeDocumentAreBounded(t *testing.T) {
	const resources, mostSymbols = 5100, 5000
	var text strings.Builder
	text.WriteString(`{"resource": {"terraform_data": {"first": {}`)
	for i := range resources {
		fmt.Fprintf(&text, `, "d%d": {"input": "${var.absent}", "//": "%s"}`, i, strings.Repeat("x", largeDocument/resources))
	}
	e := open(t, "-- main.tf.json --\n"+text.String()+"}}}\n")
	about := map[string]any{"textDocument": e.document("main.tf.json")}
	symbols := call[[]protocol.DocumentSymbol](e, protocol.MethodTextDocumentDocumentSymbol, about)
	if len(symbols) != mostSymbols || len(symbols[1].Children) > 0 {
		t.Errorf("the outline has %d symbols", len(symbols))
	}
	if lenses := call[[]protocol.CodeLens](e, protocol.MethodTextDocumentCodeLens, about); len(lenses) > 0 {
		t.Errorf("there are %d lenses", len(lenses))
	}
	if shown := e.published()["main.tf.json"]; len(shown) != mostDiagnostics {
		t.Errorf("%d diagnostics are shown", len(shown))
	}
}
