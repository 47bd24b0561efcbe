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

func TestLowerBoundHintFollowsEdits(t *testing.T) {
	files := analysistest.Write(t, "-- main.tf --\n")
	workspace, err := analysis.NewWorkspace(files.Options)
	if err != nil {
		t.Fatal(err)
	}
	const queue = "resource \"aws_sqs_queue\" \"a\" {\n  region = \"eu-west-1\"\n}\n"
	for i, step := range []struct {
		bound string
		hints int
	}{{"6.0", 0}, {"5.0", 1}, {"5.1", 1}, {"6.0", 0}} {
		text := "terraform {\n  required_providers { aws = \">= " + step.bound + "\" }\n}\n" + queue
		report, err := workspace.Snapshot(map[string]string{filepath.Join(files.Dir, "main.tf"): text}).Check(t.Context(), files.Dir)
		if err != nil || len(report.Diagnostics) != step.hints {
			t.Fatalf("step %d: got %+v, %v", i, report, err)
		}
	}
}
