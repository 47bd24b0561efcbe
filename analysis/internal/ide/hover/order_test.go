package hover_test

import (
	"strings"
	"testing"

	"tfls/analysis/analysistest"
)

func TestResourceLeadsWithWhatPeopleSet(t *testing.T) {
	p := analysistest.Write(t, `
resource "aws_‸instance" "a" {
  monitoring = true
  dynamic "ebs_block_device" {}
}
resource "aws_instance" "b" { tenancy = "host" }
`)
	hover, err := p.Snapshot().Hover(t.Context(), p.Cursor.Path, p.Cursor.Span.Start)
	if err != nil {
		t.Fatal(err)
	}
	rest := hover.Signature
	for _, name := range []string{"monitoring", "ebs_block_device", "tenancy", "instance_type", "id"} {
		var found bool
		_, rest, found = strings.Cut(rest, "\n  "+name+" = ")
		if !found {
			t.Fatalf("%s is missing or too early in:\n%s", name, hover.Signature)
		}
	}
}
