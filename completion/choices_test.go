package completion_test

import (
	"strings"
	"testing"
)

const keyModule = `
-- key/main.tf --
variable "curve" {}
variable "keys" {}
variable "other" {}
locals { curve = coalesce(var.curve, "P256") }
resource "tls_private_key" "k" {
  for_each    = var.keys
  algorithm   = each.value.algorithm
  ecdsa_curve = local.curve
}
`

func inKeyCall(input string) string {
	return "-- main.tf --\nmodule \"key\" {\n  source = \"./key\"\n  " + input + "\n}" + keyModule
}

func TestAllowedValues(t *testing.T) {
	offers(t, [][2]string{
		{inResource(`tenancy = "‸"`), "= default dedicated host"},
		{inResource(`tenancy = ‸`), "dedicated var.region"},
		{inResource(`tenancy = var.on ? "ded‸" : null`), "= dedicated"},
		{inResource(`tenancy = upper("‸")`), "="},
		{inResource("dynamic \"root_block_device\" {\n for_each = [1]\n content { volume_type = \"‸\" }\n}"), "gp3 io2"},
		{`resource "aws_lambda_function" "f" { architectures = ["‸"] }`, "= arm64 x86_64"},
		{`resource "aws_cloudwatch_log_group" "g" { retention_in_days = ‸ }`, "30 365"},
		{inJSONResource(`"tenancy": "ded‸"`), "dedicated"},
		{inKeyCall(`curve = "‸"`), "= P224 P256 P384 P521"},
		{inKeyCall(`keys = { web = { algorithm = "‸" } }`), "= RSA ECDSA ED25519"},
		{inKeyCall(`keys = { web = { name = "‸" } }`), "="},
		{inKeyCall(`other = "‸"`), "="},
		{"-- key/terraform.tfvars --\ncurve = \"‸\"" + keyModule, "= P224 P256 P384 P521"},
	})
}

func TestAnAllowedValueIsQuotedOnce(t *testing.T) {
	for _, archive := range []string{inResource(`tenancy = ‸`), inResource(`tenancy = "de‸"`)} {
		if text := complete(t, archive).accept("dedicated"); !strings.Contains(text, `tenancy = "dedicated"`+"\n") {
			t.Error(text)
		}
	}
}
