package server

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func init() {
	register(feature{requests: requests{protocol.MethodTextDocumentDiagnostic: handle(pullDiagnostics)}})
}

func pullDiagnostics(ctx context.Context, r *request, params *protocol.DocumentDiagnosticParams) (any, error) {
	path := r.path(params.TextDocument.URI)
	byFolder := map[string]*findings{}
	for _, dir := range r.snapshot.ReportingFolders(path) {
		byFolder[dir] = r.check(ctx, dir)
	}
	found := merge(byFolder)
	encoded, err := protocol.Marshal(found[path])
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(encoded)
	id := hex.EncodeToString(digest[:8])

	related := map[uri.URI]protocol.FullDocumentDiagnosticReportOrUnchangedDocumentDiagnosticReport{}
	if r.client.has("textDocument.diagnostic.relatedDocumentSupport") {
		// Each closed file of the module is listed, so that a fault which is gone is cleared.
		for _, other := range r.server.pulled.toReport(filepath.Dir(path), r.snapshot.Sources(filepath.Dir(path))) {
			if other != path && r.byPath[other] == nil {
				related[r.uri(other)] = &protocol.FullDocumentDiagnosticReport{Kind: "full", Items: found[other]}
			}
		}
	}
	if params.PreviousResultID != nil && *params.PreviousResultID == id {
		return &protocol.RelatedUnchangedDocumentDiagnosticReport{
			UnchangedDocumentDiagnosticReport: protocol.UnchangedDocumentDiagnosticReport{Kind: "unchanged", ResultID: id},
			RelatedDocuments:                  related,
		}, nil
	}
	return &protocol.RelatedFullDocumentDiagnosticReport{
		FullDocumentDiagnosticReport: protocol.FullDocumentDiagnosticReport{Kind: "full", ResultID: &id, Items: found[path]},
		RelatedDocuments:             related,
	}, nil
}

// pulledFiles remembers the files of each folder that a client was last told about.
type pulledFiles struct{ byFolder sync.Map }

// toReport returns a folder's files, and those that have gone since the last report, whose diagnostics must be cleared.
func (p *pulledFiles) toReport(dir string, files []string) []string {
	last, _ := p.byFolder.Swap(dir, files)
	before, _ := last.([]string)
	return slices.Concat(files, before)
}
