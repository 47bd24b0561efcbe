package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.FoldingRangeProvider = protocol.Boolean(true)
			c.SelectionRangeProvider = protocol.Boolean(true)
		},
		requests: requests{
			protocol.MethodTextDocumentFoldingRange:   handle(foldingRanges),
			protocol.MethodTextDocumentSelectionRange: handle(selectionRanges),
		},
	})
}

func foldingRanges(ctx context.Context, r *request, params *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	path := r.path(params.TextDocument.URI)
	folds, err := r.snapshot.Folds(ctx, path)
	var ranges []protocol.FoldingRange // null lets the editor fold by indentation
	for _, fold := range folds {
		lines := r.rangeOf(path, fold.Span)
		ranges = append(
			ranges,
			protocol.FoldingRange{StartLine: lines.Start.Line, EndLine: lines.End.Line, Kind: protocol.FoldingRangeKind(fold.Kind)},
		)
	}
	return ranges, err
}

func selectionRanges(ctx context.Context, r *request, params *protocol.SelectionRangeParams) ([]*protocol.SelectionRange, error) {
	path := r.path(params.TextDocument.URI)
	ranges := make([]*protocol.SelectionRange, len(params.Positions))
	for i, position := range params.Positions {
		spans, err := r.snapshot.Selections(ctx, path, r.mapper(path).Offset(position))
		if err != nil {
			return nil, err
		}
		for _, span := range slices.Backward(spans) {
			ranges[i] = &protocol.SelectionRange{Range: r.rangeOf(path, span), Parent: ranges[i]}
		}
		if ranges[i] == nil {
			ranges[i] = &protocol.SelectionRange{Range: protocol.Range{Start: position, End: position}}
		}
	}
	return ranges, nil
}
