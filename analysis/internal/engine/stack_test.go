package engine_test

import (
	"fmt"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/internal/limit"
)

func TestDeploymentsPastTheLimitOnlyHaveTheirInputsTyped(t *testing.T) {
	archive := `-- main.tfcomponent.hcl --
variable "tier" { type = string }
variable "size" { type = number }
output "cores" {
  type  = number
  value = { small = 1 }[var.tier] * var.size
}
-- all.tfdeploy.hcl --
`
	const count = limit.Deployments + 3
	for i := range count {
		archive += fmt.Sprintf("deployment \"d%d\" {\n  inputs = { tier = \"huge\", size = [] }\n}\n", i)
	}
	p := analysistest.Write(t, archive)
	report, err := snapshotOf(t, p).Check(t.Context(), p.Path("."))
	if err != nil {
		t.Fatal(err)
	}
	found := map[*diag.Code]int{}
	for _, d := range report.Diagnostics {
		found[d.Code]++
	}
	if found[diag.ModuleFault] != limit.Deployments || found[diag.TypeMismatch] != count {
		t.Errorf("got %d faults of the stack and %d mismatches", found[diag.ModuleFault], found[diag.TypeMismatch])
	}
}
