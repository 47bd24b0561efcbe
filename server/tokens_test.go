package server

import (
	"slices"
	"testing"

	"go.lsp.dev/protocol"
)

func TestSemanticTokens(t *testing.T) {
	e := open(t, "locals {\r\n  a = <<E\r\n😀\r\n«😀${var.b}»\r\nE\r\n}\r\n", capability("textDocument.semanticTokens.requests.full", true))
	legend := e.capabilities.SemanticTokensProvider.(*protocol.SemanticTokensOptions).Legend
	decode := func(tokens protocol.SemanticTokens) (words []string) {
		var at protocol.Position
		for token := range slices.Chunk(tokens.Data, 5) {
			if token[0] > 0 {
				at.Character = 0
			}
			at = protocol.Position{Line: at.Line + token[0], Character: at.Character + token[1]}
			end := protocol.Position{Line: at.Line, Character: at.Character + token[2]}
			words = append(words, e.textAt("main.tf", protocol.Range{Start: at, End: end})+":"+legend.TokenTypes[token[3]])
		}
		return words
	}
	want := []string{"locals:keyword", "a:variable", "😀:string", "😀:string", "var:namespace", "b:variable"}
	full := call[protocol.SemanticTokens](e, protocol.MethodTextDocumentSemanticTokensFull, &protocol.SemanticTokensParams{TextDocument: e.document("main.tf")})
	if got := decode(full); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	part := call[protocol.SemanticTokens](e, protocol.MethodTextDocumentSemanticTokensRange,
		&protocol.SemanticTokensRangeParams{TextDocument: e.document("main.tf"), Range: e.selection()})
	if got := decode(part); !slices.Equal(got, want[3:]) {
		t.Errorf("in a range: got %q, want %q", got, want[3:])
	}
}
