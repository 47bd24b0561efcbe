package server

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/analysis/syntax"
)

// A declaration's callers are what depends on it.
func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) { c.CallHierarchyProvider = protocol.Boolean(true) },
		requests: requests{
			protocol.MethodTextDocumentPrepareCallHierarchy: handle(prepareHierarchy),
			protocol.MethodCallHierarchyIncomingCalls:       handle(incomingCalls),
			protocol.MethodCallHierarchyOutgoingCalls:       handle(outgoingCalls),
		},
	})
}

func (r *request) hierarchyItem(s analysis.Symbol) protocol.CallHierarchyItem {
	return protocol.CallHierarchyItem{
		Name: s.Name, Kind: symbolKinds[s.Kind], Detail: new(filepath.Base(filepath.Dir(s.Path))),
		URI: r.uri(s.Path), Range: r.rangeOf(s.Path, s.Span), SelectionRange: r.rangeOf(s.Path, s.Head),
	}
}

func (r *request) rangesOf(path string, spans []syntax.Span) []protocol.Range {
	ranges := make([]protocol.Range, len(spans))
	for i, span := range spans {
		ranges[i] = r.rangeOf(path, span)
	}
	return ranges
}

func prepareHierarchy(ctx context.Context, r *request, params *protocol.CallHierarchyPrepareParams) ([]protocol.CallHierarchyItem, error) {
	path, offset := r.cursor(params.TextDocumentPositionParams)
	symbol, err := r.snapshot.Declaration(ctx, path, offset)
	if symbol == nil {
		return nil, err
	}
	return []protocol.CallHierarchyItem{r.hierarchyItem(*symbol)}, err
}

func incomingCalls(
	ctx context.Context,
	r *request,
	params *protocol.CallHierarchyIncomingCallsParams,
) ([]protocol.CallHierarchyIncomingCall, error) {
	snapshot, err := r.indexed(ctx)
	if err != nil {
		return nil, err
	}
	path, head := r.selection(params.Item.URI, params.Item.SelectionRange)
	found, err := snapshot.Dependants(ctx, path, head.Start)
	calls := make([]protocol.CallHierarchyIncomingCall, len(found))
	for i, d := range found {
		calls[i] = protocol.CallHierarchyIncomingCall{From: r.hierarchyItem(d.Symbol), FromRanges: r.rangesOf(d.Path, d.References)}
	}
	return calls, err
}

func outgoingCalls(
	ctx context.Context,
	r *request,
	params *protocol.CallHierarchyOutgoingCallsParams,
) ([]protocol.CallHierarchyOutgoingCall, error) {
	path, head := r.selection(params.Item.URI, params.Item.SelectionRange)
	found, err := r.snapshot.Dependencies(ctx, path, head.Start)
	calls := make([]protocol.CallHierarchyOutgoingCall, len(found))
	for i, d := range found {
		calls[i] = protocol.CallHierarchyOutgoingCall{To: r.hierarchyItem(d.Symbol), FromRanges: r.rangesOf(path, d.References)}
	}
	return calls, err
}
