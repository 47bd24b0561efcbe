package server

import (
	"os"
	"testing"

	"go.lsp.dev/protocol"
)

func TestPullClearsADeletedFile(t *testing.T) {
	e := open(t, "-- main.tf --\n-- other.tf --\noutput \"o\" { value = var.absent }\n",
		capability("textDocument.diagnostic.relatedDocumentSupport", true))
	type report struct {
		RelatedDocuments map[string]struct {
			Items []any `json:"items"`
		} `json:"relatedDocuments"`
	}
	other := string(e.uri("other.tf"))
	for _, want := range []int{1, 0} {
		found := call[report](e, protocol.MethodTextDocumentDiagnostic, map[string]any{"textDocument": e.document("main.tf")})
		if related, isListed := found.RelatedDocuments[other]; !isListed || len(related.Items) != want {
			t.Errorf("got %v, want %d diagnostics in other.tf", found, want)
		}
		e.must(os.RemoveAll(e.path("other.tf")))
		e.report("other.tf")
	}
}
