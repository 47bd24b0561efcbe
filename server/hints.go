package server

import (
	"context"

	"go.lsp.dev/protocol"

	"tfls/analysis"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) { c.InlayHintProvider = protocol.Boolean(true) },
		requests:  requests{protocol.MethodTextDocumentInlayHint: handle(inlayHints)},
	})
}

func inlayHints(ctx context.Context, r *request, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	path, span := r.selection(params.TextDocument.URI, params.Range)
	hints, err := r.snapshot.Hints(ctx, path, span, analysis.HintLevel(r.settings.InlayHints))
	converted := make([]protocol.InlayHint, len(hints))
	for i, hint := range hints {
		converted[i] = protocol.InlayHint{
			Position: r.mapper(path).Position(hint.Offset),
			Label:    protocol.String(hint.Label),
			Kind:     protocol.InlayHintKindType,
		}
		if hint.Detail != "" {
			converted[i].Tooltip = protocol.String(hint.Detail)
		}
	}
	return converted, err
}
