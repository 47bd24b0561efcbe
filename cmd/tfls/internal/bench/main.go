//go:build linux

// Command bench measures tfls against its peers and at scale, and prints the tables of docs/performance.md.
// Run it from within the repository, on a quiet machine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

type bench struct {
	tfls, terraform, terraformLS string
	terragrunt, release          string
	repositories                 []string
	vpc, pluginDir               string
	work                         string
	runs                         int
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var b bench
	flag.StringVar(&b.tfls, "tfls", "", "the `program` to measure (default: built from this repository)")
	flag.StringVar(&b.terraform, "terraform", "terraform", "the peer `program` for the batch check")
	flag.StringVar(&b.terraformLS, "terraform-ls", "terraform-ls", "the peer `program` for the server")
	flag.StringVar(&b.terragrunt, "terragrunt", "terragrunt", "the peer `program` for the terragrunt table")
	flag.StringVar(&b.release, "release", "", "an earlier tfls `program`, for the release table; the arguments are more repositories for it")
	flag.StringVar(&b.vpc, "vpc", "", "a clone of terraform-aws-vpc, which is copied and not changed")
	flag.StringVar(&b.pluginDir, "plugin-dir", "", "a provider mirror for terraform init (default: its registry)")
	flag.StringVar(&b.work, "keep", "", "a `folder` in which to keep the inputs, for profiling")
	flag.IntVar(&b.runs, "runs", 5, "how often to start each program")
	tables := flag.String("tables", "release,peers,terragrunt,check,server,root,generated,extremes", "the tables to measure")
	parse := flag.String("parse", "", "only parse the files under a `folder` with hclsyntax, which is the baseline at scale")
	flag.Parse()
	b.repositories = flag.Args()
	if *parse != "" {
		return parseAll(*parse)
	}
	measures := map[string]func(*table) error{
		"peers": b.againstPeers, "check": b.checkAtScale, "server": b.serverAtScale, "root": b.largeRoots, "generated": b.generatedFile,
		"terragrunt": b.againstTerragrunt, "release": b.againstRelease, "extremes": b.extremes,
	}
	names := strings.Split(*tables, ",")
	switch {
	case slices.ContainsFunc(names, func(name string) bool { return measures[name] == nil }):
		return errors.New("-tables takes release, peers, terragrunt, check, server, root, generated and extremes, with commas between them")
	case slices.Contains(names, "peers") && b.vpc == "":
		return errors.New("the peers table needs -vpc")
	case slices.Contains(names, "release") && (b.vpc == "" || b.release == ""):
		return errors.New("the release table needs -vpc and -release")
	case b.runs < 1:
		return errors.New("-runs must be at least 1")
	}
	temporary, err := os.MkdirTemp("", "tfls-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temporary)
	if err := b.prepare(temporary); err != nil {
		return err
	}
	fmt.Printf(
		"%s, %d cores, %s; load average %s at the start.\n",
		procField("/proc/cpuinfo", "model name"),
		runtime.NumCPU(),
		runtime.Version(),
		loadAverage(),
	)
	for _, name := range names {
		var t table
		if err := measures[name](&t); err != nil {
			return err
		}
		fmt.Print("\n", t.String())
	}
	return nil
}

// prepare builds tfls as a release does, and keeps the user's schema cache out of the measurements.
func (b *bench) prepare(temporary string) (err error) {
	if b.work == "" {
		b.work = temporary
	}
	b.work, err = filepath.Abs(b.work)
	if err != nil {
		return err
	}
	if b.tfls == "" {
		b.tfls = filepath.Join(temporary, "tfls")
		build := exec.Command("go", "build", "-o", b.tfls, "tfls/cmd/tfls")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if _, err := measure(build); err != nil {
			return err
		}
	}
	b.tfls, err = locate(b.tfls)
	if err != nil {
		return err
	}
	return errors.Join(os.Setenv("TFLS_CACHE_DIR", filepath.Join(temporary, "cache")), os.Setenv("CHECKPOINT_DISABLE", "1"))
}

// locate gives a program a path that holds in any working folder.
func locate(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// input returns a folder that write has filled, in this run or in one that kept it.
func (b *bench) input(name string, write func(dir string) error) (string, error) {
	dir := filepath.Join(b.work, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := write(dir); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}
