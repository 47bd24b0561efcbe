package completion_test

import (
	"slices"
	"testing"
)

func TestKeysOfADataFileComplete(t *testing.T) {
	got := completeAlone(t, `-- main.tf --
variable "stage" {}
locals { stages = yamldecode(file("${path.module}/stages.yaml")) }
output "a" { value = local.stages[var.stage].‸ }
-- stages.yaml --
dev: {host: a}
live: {host: b, port: 1}
`).labels()
	slices.Sort(got)
	if !slices.Equal(got, []string{"host", "port"}) {
		t.Errorf("got %q", got)
	}
}

func TestKeysOfEachEnvironmentsFileComplete(t *testing.T) {
	got := completeAlone(t, `-- main.tf --
locals {
  text     = file("${path.module}/${terraform.workspace}.yaml")
  settings = yamldecode(local.text)
}
output "a" { value = local.settings.‸ }
-- .tfls.hcl --
workspaces = ["dev", "live"]
-- dev.yaml --
host: a
-- live.yaml --
port: 1
`).labels()
	slices.Sort(got)
	if !slices.Equal(got, []string{"host", "port"}) {
		t.Errorf("got %q", got)
	}
}
