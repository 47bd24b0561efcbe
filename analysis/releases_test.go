package analysis_test

import (
	"path/filepath"
	"testing"

	"tfls/analysis"
	"tfls/analysis/analysistest"
)

func TestQueriesUseTheReleaseThatCallersAllow(t *testing.T) {
	files := analysistest.Write(t, `
-- main.tf --
terraform {
  required_providers { aws = "~> 5.0" }
}
module "child" { source = "./child" }
-- child/main.tf --
resource "aws_eip" "a" {}
`)
	workspace, err := analysis.NewWorkspace(files.Options)
	if err != nil {
		t.Fatal(err)
	}
	snapshot := workspace.Snapshot(nil)
	project, err := snapshot.FindProject(t.Context(), []string{files.Dir})
	if err != nil {
		t.Fatal(err)
	}
	// Release 6 has no such attribute.
	value, _, err := snapshot.WithProject(project).TypeOf(t.Context(), filepath.Join(files.Dir, "child"), "aws_eip.a.vpc")
	if err != nil || value.Brief() != "bool" {
		t.Errorf("got %v, %v", value, err)
	}
}
