//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/sync/errgroup"

	"tfls/cmd/tfls/internal/bench/monorepo"
)

// The monorepo has 2,000 modules and 1,000,000 lines.
const (
	teams       = 2000 / monorepo.TeamSize
	moduleLines = 500
	seed        = 1
)

func writeMonorepo(dir string, teams int) error { return monorepo.Write(dir, teams, moduleLines, seed) }

func (b *bench) sized(name string, size int, write func(dir string, size int) error) (string, error) {
	return b.input(fmt.Sprint(name, "-", size), func(dir string) error { return write(dir, size) })
}

func (b *bench) checkAtScale(t *table) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := b.sized("teams", teams, writeMonorepo)
	if err != nil {
		return err
	}
	check := []string{b.tfls, "check", "--fail-on", "warning"}
	used, err := compare(b.runs, job{dir, []string{self, "-parse", "."}}, job{dir, check})
	if err != nil {
		return err
	}
	t.header("`tfls check`", "Baseline", "Measured", "Ratio")
	atMost(t, 2, "The monorepo, against parsing it with hclsyntax", used[0].wall, used[1].wall)
	busy := float64(used[1].cpu) / float64(used[1].wall)
	t.row(fmt.Sprint("all ", runtime.NumCPU()), busy > 0.85*float64(runtime.NumCPU()), "Cores busy", "", fmt.Sprintf("%.2f", busy), "")
	t.under(500, "Peak memory", used[1].peak)

	writeModule := func(dir string, lines int) error { return monorepo.WriteModule(dir, lines, seed) }
	for _, c := range []struct {
		work, name string
		size       int
		write      func(dir string, size int) error
	}{
		{"200 modules, then 2,000", "teams", teams / 10, writeMonorepo},
		{"One module of 500 lines, then 5,000", "lines", moduleLines, writeModule},
		{"One module of 5,000 lines, then 50,000", "lines", 10 * moduleLines, writeModule},
		{"1,000 locals that each hold the last twice, then 10,000", "locals", 1000, monorepo.WriteLocalChain},
		{"15 modules that each call the next twice, then 150", "calls", 15, monorepo.WriteCallChain},
	} {
		small, smallErr := b.sized(c.name, c.size, c.write)
		large, largeErr := b.sized(c.name, 10*c.size, c.write)
		if err := errors.Join(smallErr, largeErr); err != nil {
			return err
		}
		used, err = compare(b.runs, job{small, check}, job{large, check})
		if err != nil {
			return err
		}
		atMost(t, 12, c.work, used[0].wall, used[1].wall)
	}
	return nil
}

// parseAll reads and parses every .tf file on all cores, and keeps nothing.
func parseAll(top string) error {
	debug.SetGCPercent(1600) // with so small a heap, the default would slow the baseline unfairly
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".tf" {
			group.Go(func() error { return parseFile(path) })
		}
		return err
	})
	return errors.Join(err, group.Wait())
}

func parseFile(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if _, faults := hclsyntax.ParseConfig(text, path, hcl.InitialPos); faults.HasErrors() {
		return faults
	}
	return nil
}
