package server

import (
	"context"

	"go.lsp.dev/protocol"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.DocumentFormattingProvider = protocol.Boolean(true)
			c.DocumentRangeFormattingProvider = protocol.Boolean(true)
		},
		requests: requests{
			protocol.MethodTextDocumentFormatting:      handle(formatDocument),
			protocol.MethodTextDocumentRangeFormatting: handle(formatRange),
		},
	})
}

func formatDocument(_ context.Context, r *request, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	return r.textEdits(r.snapshot.Format(r.path(params.TextDocument.URI))), nil
}

func formatRange(_ context.Context, r *request, params *protocol.DocumentRangeFormattingParams) ([]protocol.TextEdit, error) {
	return r.textEdits(r.snapshot.FormatRange(r.selection(params.TextDocument.URI, params.Range))), nil
}
