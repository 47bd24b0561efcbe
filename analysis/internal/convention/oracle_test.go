//go:build oracle

package convention_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfls/analysis/analysistest"
	"tfls/analysis/internal/convention"
)

// allRules names one rule that the preset leaves out.
const allRules = `-- all.hcl --
plugin "terraform" {
  enabled = true
  preset  = "all"
}
rule "terraform_module_shallow_clone" { enabled = true }
`

// TestTFLintAgrees needs tflint on PATH. Both tools must report the same rules on the same lines of the fixtures.
func TestTFLintAgrees(t *testing.T) {
	archive, err := os.ReadFile("../../../testdata/check/conventions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := analysistest.Write(t, regexp.MustCompile(` #@.*`).ReplaceAllString(string(archive), "")+allRules)
	theirs := runTFLint(t, p)
	snapshot := p.Snapshot()
	project, err := snapshot.FindProject(t.Context(), []string{p.Dir})
	if err != nil {
		t.Fatal(err)
	}
	var ours []string
	for _, dir := range project.Dirs() {
		report, err := snapshot.Check(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range report.Diagnostics {
			if rule := convention.TFLintRules()[d.Code.Name]; rule != "" {
				text, _ := snapshot.Text(d.Path)
				ours = append(ours, describe(rule, d.Path, strings.Count(text[:d.Span.Start], "\n")+1))
			}
		}
	}
	slices.Sort(ours)
	if difference := cmp.Diff(theirs, ours); difference != "" {
		t.Errorf("-tflint +tfls:\n%s", difference)
	}
	for _, rule := range convention.TFLintRules() {
		if !slices.ContainsFunc(theirs, func(finding string) bool { return strings.HasPrefix(finding, rule+" ") }) {
			t.Errorf("no fixture makes tflint report %s", rule)
		}
	}
}

func describe(rule, path string, line int) string {
	return fmt.Sprintf("%s %s/%s:%d", rule, filepath.Base(filepath.Dir(path)), filepath.Base(path), line)
}

func runTFLint(t *testing.T, p *analysistest.Project) (findings []string) {
	command := exec.CommandContext(t.Context(), "tflint",
		"--recursive", "--force", "--call-module-type=none", "--format=json", "--config="+p.Path("all.hcl"))
	command.Dir = p.Dir
	output, err := command.Output()
	if err != nil {
		t.Fatalf("tflint: %v\n%s", err, output)
	}
	var report struct {
		Issues []struct {
			Rule  struct{ Name string }
			Range struct {
				Filename string
				Start    struct{ Line int }
			}
		}
	}
	err = json.Unmarshal(output, &report)
	if err != nil {
		t.Fatal(err)
	}
	for _, issue := range report.Issues {
		findings = append(findings, describe(issue.Rule.Name, issue.Range.Filename, issue.Range.Start.Line))
	}
	slices.Sort(findings)
	return findings
}
