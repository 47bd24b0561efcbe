package engine_test

import (
	"os"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
)

func TestBrokenLinkNamesItsTarget(t *testing.T) {
	for _, name := range []string{"shared.tf", "shared.auto.tfvars"} {
		p := analysistest.Write(t, "-- main.tf --\n")
		if err := os.Symlink("absent", p.Path(name)); err != nil {
			t.Fatal(err)
		}
		report, err := p.Snapshot().Check(t.Context(), p.Dir)
		if err != nil {
			t.Fatal(err)
		}
		if found := report.Diagnostics; len(found) != 1 || found[0].Severity != diag.Error || !strings.Contains(found[0].Summary, "links to absent") {
			t.Errorf("%s: got %v, want one error that names the link's target", name, found)
		}
	}
}
