package server

import (
	"slices"
	"testing"

	"go.lsp.dev/protocol"
)

func TestFoldingRanges(t *testing.T) {
	e := open(t, "# a\n# b\nlocals {\n  a = [\n    1,\n  ]\n}\n")
	got := call[[]protocol.FoldingRange](e, protocol.MethodTextDocumentFoldingRange, &protocol.FoldingRangeParams{TextDocument: e.document("main.tf")})
	want := []protocol.FoldingRange{{EndLine: 1, Kind: protocol.FoldingRangeKindComment}, {StartLine: 2, EndLine: 5}, {StartLine: 3, EndLine: 4}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSelectionRanges(t *testing.T) {
	e := open(t, "-- a.tfvars --\na = [\"😀\", 1‸2]\n")
	ranges := call[[]*protocol.SelectionRange](e, protocol.MethodTextDocumentSelectionRange,
		&protocol.SelectionRangeParams{TextDocument: e.document("a.tfvars"), Positions: []protocol.Position{e.at().Position}})
	var got []string
	for r := ranges[0]; r != nil; r = r.Parent {
		got = append(got, e.textAt("a.tfvars", r.Range))
	}
	if want := []string{"12", `["😀", 12]`, `a = ["😀", 12]`, e.text("a.tfvars")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
