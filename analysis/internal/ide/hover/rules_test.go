package hover_test

import (
	"strings"
	"testing"
)

func TestHoverGivesTheProvidersRules(t *testing.T) {
	const key = "-- key/main.tf --\nvariable \"kind\" {}\nresource \"tls_private_key\" \"k\" { algorithm = var.kind }\n"
	for archive, want := range map[string]string{
		`resource "tls_private_key" "k" { algo‸rithm = "RSA" }`:                           `It must be "RSA", "ECDSA" or "ED25519".`,
		`resource "aws_lb_target_group" "g" { na‸me = "g" }`:                              "It must have from 1 to 32 characters. It cannot be set together with name_prefix.",
		"resource \"aws_lb_target_group\" \"g\" {\n health_check { inter‸val = 9 }\n}":    "It must be from 5 to 300.",
		`resource "aws_lambda_function" "f" { s3_‸key = "k" }`:                            "It needs s3_bucket.",
		"resource \"aws_db_instance\" \"d\" {\n s3_‸import {}\n}":                         "cannot be set together with backup_target",
		key + "-- main.tf --\nmodule \"key\" {\n source = \"./key\"\n ki‸nd = \"RSA\"\n}": `It must be "RSA", "ECDSA" or "ED25519".`,
		key + "-- key/terraform.tfvars --\nki‸nd = \"RSA\"":                               `It must be "RSA", "ECDSA" or "ED25519".`,
	} {
		if got := hoverText(t, archive); !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", archive, got, want)
		}
	}
}
