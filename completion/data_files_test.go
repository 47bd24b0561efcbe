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
