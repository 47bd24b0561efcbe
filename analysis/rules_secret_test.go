package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
)

func TestARefusedSecretIsNotShown(t *testing.T) {
	const key = "resource \"tls_private_key\" \"k\" {\n algorithm = %s\n}\n"
	for _, archive := range []string{
		fmt.Sprintf(key, `sensitive("ED2551")`),
		fmt.Sprintf(key, `sensitive({ a = "ED2551" }).a`),
		"resource \"aws_lambda_function\" \"f\" {\n architectures = sensitive([\"ED2551\"])\n}\n",
		"-- key/main.tf --\nvariable \"kind\" { sensitive = true }\n" + fmt.Sprintf(key, "var.kind") +
			"-- main.tf --\nmodule \"key\" {\n source = \"./key\"\n kind = \"ED2551\"\n}\n",
	} {
		project := analysistest.Write(t, archive)
		report, err := project.Snapshot().Check(t.Context(), project.Dir)
		if err != nil {
			t.Fatal(err)
		}
		refusals := 0
		for _, d := range report.Diagnostics {
			if d.Code == diag.RefusedValue || d.Code == diag.ModuleFault {
				refusals++
			}
			if text := fmt.Sprint(d.Summary, d.Detail, d.Related, d.Fixes); strings.Contains(text, `"ED2551"`) || strings.Contains(text, "did you") {
				t.Errorf("%s\n%s", archive, text)
			}
		}
		if refusals != 1 {
			t.Errorf("%s\nhas %d refusals", archive, refusals)
		}
	}
}
