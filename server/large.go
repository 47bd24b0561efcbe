package server

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"tfls/server/internal/rpc"
)

// Documents past these sizes are generated. An editor asks about them at each keystroke all the same.
const (
	// largeDocument bounds a document for which answers about all of its text are worked out.
	largeDocument = 2 << 20
	// hugeDocument bounds a document of which changed copies are checked, to find completions and fixes.
	hugeDocument = 8 << 20
	// mostDiagnostics is as many as VS Code shows for one file.
	mostDiagnostics = 1000
)

// largestDocument holds the requests that get an empty answer for a document past a size.
var largestDocument = map[string]int{
	protocol.MethodTextDocumentSemanticTokensFull: largeDocument,
	protocol.MethodTextDocumentFoldingRange:       largeDocument,
	protocol.MethodTextDocumentCodeLens:           largeDocument,
	protocol.MethodTextDocumentDocumentLink:       largeDocument,
	protocol.MethodTextDocumentDocumentHighlight:  largeDocument,
	protocol.MethodTextDocumentCompletion:         hugeDocument,
	protocol.MethodTextDocumentSignatureHelp:      hugeDocument,
	protocol.MethodTextDocumentCodeAction:         hugeDocument,
}

// boundWork limits the work of a request about a large document. Such requests take turns, so that
// one that is cancelled or outdated while it waits never has its version of the text parsed.
func (s *server) boundWork(st *state, method string, params []byte, work rpc.Work) rpc.Work {
	var about struct{ TextDocument struct{ URI string } }
	_ = json.Unmarshal(params, &about) // a request about no document is not limited
	id := identify(about.TextDocument.URI)
	d := st.documents[id]
	if d == nil || len(d.text) <= largeDocument {
		return work
	}
	if largest, isLimited := largestDocument[method]; isLimited && len(d.text) > largest {
		return func(context.Context) (any, error) { return nil, nil }
	}
	return func(ctx context.Context) (any, error) {
		select {
		case s.largeTurn <- struct{}{}:
			defer func() { <-s.largeTurn }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if _, now := s.now(); now.documents[id] != d {
			return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified), "the document has changed")
		}
		return work(ctx)
	}
}

// mostSerious keeps as many of a file's diagnostics as an editor shows.
func mostSerious(diagnostics []protocol.Diagnostic) []protocol.Diagnostic {
	if len(diagnostics) <= mostDiagnostics {
		return diagnostics
	}
	slices.SortStableFunc(diagnostics, func(a, b protocol.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	return slices.Clone(diagnostics[:mostDiagnostics])
}
