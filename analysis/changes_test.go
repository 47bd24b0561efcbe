package analysis_test

import (
	"testing"

	"tfls/analysis"
)

func TestUntitledName(t *testing.T) {
	for language, suffix := range map[string]string{
		"": ".tf", "terraform": ".tf", "terraform-json": ".tf.json", "terraform-jinja": ".tf.j2", "terraform-vars": ".tfvars",
		"terraform-test": ".tftest.hcl", "terraform-mock": ".tfmock.hcl", "terraform-template": ".tftpl",
		"terraform-stack": ".tfcomponent.hcl", "terraform-deploy": ".tfdeploy.hcl", "terraform-search": ".tfquery.hcl",
	} {
		if got := analysis.UntitledName(language); got != "untitled"+suffix {
			t.Errorf("%q gives %s, want the suffix %s", language, got, suffix)
		}
	}
}
