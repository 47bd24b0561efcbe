package completion_test

import "testing"

func TestDestroyProvisionerIsOfferedOnlyItsOwnResource(t *testing.T) {
	provisioner := func(when, command string) string {
		return inResource("for_each = var.rules\n  provisioner \"local-exec\" {\n    when = " + when + "\n    command = " + command + "\n  }")
	}
	offers(t, [][2]string{
		{provisioner("destroy", "var.re‸"), "="},
		{provisioner("create", "var.re‸"), "region"},
		{provisioner("destroy", "each.‸"), "= key"},
		{provisioner("destroy", "‸"), "self each.key -each.value -var.region -local.tags -aws_vpc.main"},
	})
}

func TestTerraform011IsOfferedOnlyWhatItHas(t *testing.T) {
	for text, words := range map[string]string{
		`output "o" { value = "${yamlen‸}" }`:         "-yamlencode",
		`output "o" { value = "${jsonen‸}" }`:         "jsonencode",
		`output "o" { value = "${terraform.‸}" }`:     "= env workspace",
		"variable \"v\" {\n  d‸\n}":                   "default -deprecated",
		"resource \"null_resource\" \"n\" {\n  f‸\n}": "-for_each",
	} {
		t.Run(text, func(t *testing.T) {
			completeAlone(t, "terraform { required_version = \"< 0.12\" }\n"+text).expect(words)
		})
	}
}
