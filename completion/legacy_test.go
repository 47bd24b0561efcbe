package completion_test

import (
	"slices"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/completion"
)

func TestEditorQueriesInTerraform011(t *testing.T) {
	p := analysistest.Write(t, `terraform { required_version = "< 0.12" }
variable "«zones»" { type = "list", default = [] }
resource "random_pet" "a" {
  keepers { "all" = "${join(",", var.«zones»)}", next = "${var.‸}" }
}
`)
	snapshot, use := p.Snapshot(), p.Ranges[1]
	list, err := completion.At(t.Context(), snapshot, p.Cursor.Path, p.Cursor.Span.Start)
	if err != nil || !slices.ContainsFunc(list.Candidates, func(c completion.Candidate) bool { return c.Label == "zones" }) {
		t.Errorf("completion gave %v, %v", list, err)
	}
	if hover, err := snapshot.Hover(t.Context(), use.Path, use.Span.Start); err != nil || hover == nil {
		t.Errorf("hover gave %v, %v", hover, err)
	}
	if definitions, err := snapshot.Definitions(t.Context(), use.Path, use.Span.Start); err != nil || len(definitions) != 1 {
		t.Errorf("definition gave %v, %v", definitions, err)
	}
}
