package hover_test

import (
	"strings"
	"testing"
)

const environments = `
-- .tfls.hcl --
workspaces = ["prod"]
-- dev.tfvars --
size = 1
pin = "hunter2"
db = { host = "a", password = "hunter2" }
keys = [{ token = "hunter2" }]
-- test.tfvars --
size = 1
-- prod.tfvars --
size = 3
-- variables.tf --
variable "size" { type = number }
variable "pin" { sensitive = true }
variable "db" {}
variable "keys" { type = set(map(string)) }
variable "unset" { default = 1 }
-- app.yaml --
db: {host: a, admin_password: hunter2}
secrets: [{value: hunter2}]
-- secrets.json --
{"db": "hunter2"}
-- main.tf --
`

func TestHoverShowsEachEnvironment(t *testing.T) {
	for text, want := range map[string]string{
		"locals { a = var.‸size }":                             "var.size: number\n# dev.tfvars, test.tfvars\n= 1\n# prod.tfvars\n= 3|",
		"locals { ‸a = var.size * 2 }":                         "local.a: number\n# dev.tfvars, test.tfvars\n= 2\n# prod.tfvars\n= 6|",
		"locals {\n a = { n = var.size }\n b = local.a.‸n\n}":  "local.a.n: number\n# dev.tfvars, test.tfvars\n= 1\n# prod.tfvars\n= 3|",
		`locals { ‸a = "x-${terraform.workspace}" }`:           "local.a: string\n# prod.tfvars\n= \"x-prod\"|",
		"locals { ‸a = var.db.host }":                          "local.a: any\n# dev.tfvars\n= \"a\"|",
		`locals { ‸a = yamldecode(file("app.yaml")).db.host }`: `local.a: string = "a"|`,
		"locals { ‸a = 1 }":                                    "local.a: number = 1|",
		"locals { ‸a = var.unset }":                            "local.a: any|",
	} {
		if got := hoverText(t, environments+text); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestHoverHidesSecretsOfEnvironments(t *testing.T) {
	for _, text := range []string{
		"var.‸pin", "var.‸db", "var.db.‸password", "[var.pin, var.db]", "lower(var.db.password)", `"x${var.pin}"`,
		"values(var.db)", "jsonencode(var.db)", "{ for k, v in var.db : v => k }", "var.‸keys", "one(var.keys)[var.unset]",
		`yamldecode(file("app.yaml")).db`, `yamldecode(file("app.yaml")).secrets[0].value`, `jsondecode(file("secrets.json")).db`,
	} {
		name := "‸a"
		if strings.Contains(text, "‸") {
			name = "a"
		}
		if got := hoverText(t, environments+"locals { "+name+" = "+text+" }"); got == "" || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestHoverHidesSecretInputs(t *testing.T) {
	const variables = `variable "pin" {
  type      = string
  sensitive = true
}
variable "db_password" { type = string }
variable "size" { type = string }
`
	for _, form := range []string{
		"-- main.tf --\n" + variables + "-- terragrunt.hcl --\n%s\n",
		"-- a.tfcomponent.hcl --\n" + variables + "-- a.tfdeploy.hcl --\ndeployment \"a\" {\n%s\n}\n",
	} {
		for _, text := range []string{`in‸puts = { pin = "hunter2" }`, `inputs = { pin = low‸er("hunter2") }`, `inputs = { db_password = low‸er("hunter2") }`} {
			if got := hoverText(t, strings.Replace(form, "%s", text, 1)); got == "" || strings.Contains(got, "hunter2") {
				t.Errorf("%s: got %q", text, got)
			}
		}
		if got := hoverText(t, strings.Replace(form, "%s", `inputs = { pin = "a", size = low‸er("BIG") }`, 1)); !strings.Contains(got, `"big"`) {
			t.Errorf("an input that is no secret: got %q", got)
		}
	}
}
