package analysis_test

import (
	"path/filepath"
	"strings"
	"testing"

	"tfls/analysis"
)

// TestFaultsInPolicyFilesLeadToTheirPlace covers files as people save them, which an archive cannot hold.
func TestFaultsInPolicyFilesLeadToTheirPlace(t *testing.T) {
	const policy = "{\"Statement\": {\n\t\"Resource\": \"arn:aws:s3:::cafe\u0301\",\n\t\"Effect\": \"Allow\", \"Action\": \"s3:GetObjet\"}}\n"
	const read, render = `file("${path.module}/p.json")`, `templatefile("${path.module}/p.json", {})`
	for name, c := range map[string]struct{ call, text, code, at string }{
		"plain":            {read, policy, "misspelt-name", "s3:GetObjet"},
		"CRLF":             {read, strings.ReplaceAll(policy, "\n", "\r\n"), "misspelt-name", "s3:GetObjet"},
		"template, CRLF":   {render, strings.ReplaceAll(policy, "\n", "\r\n"), "misspelt-name", "s3:GetObjet"},
		"template, BOM":    {render, "\ufeff" + policy, "misspelt-name", "s3:GetObjet"},
		"missing comma":    {read, strings.Replace(policy, `"Allow",`, `"Allow"`, 1), "refused-value", `" "Action"`},
		"BOM, which stays": {read, "\ufeff" + policy, "refused-value", "\ufeff"},
	} {
		t.Run(name, func(t *testing.T) {
			workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			report, err := workspace.Snapshot(map[string]string{
				filepath.Join(dir, "main.tf"): `resource "aws_iam_policy" "a" { policy = ` + c.call + " }",
				filepath.Join(dir, "p.json"):  c.text,
			}).Check(t.Context(), dir)
			if err != nil {
				t.Fatal(err)
			}
			if len(report.Diagnostics) != 1 || report.Diagnostics[0].Code.Name != c.code || len(report.Diagnostics[0].Related) != 1 {
				t.Fatalf("got %+v", report.Diagnostics)
			}
			if place := report.Diagnostics[0].Related[0]; !strings.HasPrefix(c.text[place.Span.Start:], c.at) {
				t.Errorf("it leads to %q", c.text[place.Span.Start:])
			}
		})
	}
}
