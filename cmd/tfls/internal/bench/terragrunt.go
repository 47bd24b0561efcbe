//go:build linux

package main

import (
	"os"

	"tfls/cmd/tfls/internal/bench/monorepo"
)

// againstTerragrunt measures 1,000 units that share one root file.
func (b *bench) againstTerragrunt(t *table) error {
	terragrunt, err := locate(b.terragrunt)
	if err != nil {
		return err
	}
	dir, err := b.sized("environments", 1000/monorepo.EnvironmentSize, monorepo.WriteUnits)
	if err != nil {
		return err
	}
	if err := os.Setenv("TG_TF_PATH", b.terraform); err != nil {
		return err
	}
	used, err := compare(b.runs, job{dir, []string{terragrunt, "hcl", "validate"}}, job{dir, []string{b.tfls, "check", "--fail-on", "warning"}})
	if err != nil {
		return err
	}
	t.header("1,000 units", "terragrunt", "tfls", "Ratio")
	atLeast(t, 10, "`terragrunt hcl validate`, `tfls check`", used[0].wall, used[1].wall)
	atLeast(t, 10, "The same, in CPU time", used[0].cpu, used[1].cpu)
	return nil
}
