//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"tfls/cmd/tfls/internal/bench/client"
)

// againstPeers measures the root module of terraform-aws-vpc, initialised.
func (b *bench) againstPeers(t *table) (err error) {
	b.terraform, err = locate(b.terraform)
	if err != nil {
		return err
	}
	b.terraformLS, err = locate(b.terraformLS)
	if err != nil {
		return err
	}
	// terraform-ls gets its schemas from the terraform that it finds.
	if err := os.Setenv("PATH", filepath.Dir(b.terraform)+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	dir, err := b.input("vpc", b.initialiseVPC)
	if err != nil {
		return err
	}
	t.header("Work", fmt.Sprintf("terraform %s, terraform-ls %s", versionOf(b.terraform), versionOf(b.terraformLS)), "tfls", "Ratio")
	used, err := compare(b.runs, job{dir, []string{b.terraform, "validate"}}, job{dir, []string{b.tfls, "check", "main.tf"}})
	if err != nil {
		return err
	}
	atLeast(t, 100, "`terraform validate`, `tfls check main.tf`", used[0].wall, used[1].wall)

	typing := func(server, reference, attribute string) *contender {
		return &contender{session: session{[]string{server, "serve"}, dir, filepath.Join(dir, "main.tf"), reference, attribute}}
	}
	// terraform-ls never offers the attributes of a counted resource, so its times for a variable stand for both.
	peer, own := typing(b.terraformLS, "var", "cidr"), []*contender{typing(b.tfls, "var", "cidr"), typing(b.tfls, "aws_vpc.this[0]", "arn")}
	for range b.runs {
		if err := errors.Join(peer.run(), own[0].run(), own[1].run()); err != nil {
			return err
		}
	}
	for _, c := range own {
		typed := fmt.Sprintf(", typing `%s.%s`", c.reference, c.attribute)
		atLeast(t, 100, "Edit to diagnostics"+typed, median(peer.diagnostics), median(c.diagnostics))
		atLeast(t, 100, "Edit to completion"+typed, median(peer.completion), median(c.completion))
		atLeast(t, 100, "Start to first completion"+typed, median(peer.start), median(c.start))
	}
	atLeast(t, 10, "Server's peak memory", peer.peak, max(own[0].peak, own[1].peak))
	return nil
}

// contender is a session and what has been measured of it.
type contender struct {
	session
	latencies
	start []time.Duration
	peak  megabytes
}

// run times one start. The first run also makes the edits.
func (c *contender) run() error {
	return c.with(func(server *client.Client, p *client.Probe, start time.Duration) (err error) {
		c.start = append(c.start, start)
		if len(c.start) > 1 {
			return nil
		}
		if err := c.edits(p, 20, keystroke); err != nil {
			return err
		}
		c.peak, err = memory(server.PID(), peakResident)
		return err
	})
}

func (b *bench) initialiseVPC(dir string) error {
	if err := os.CopyFS(dir, os.DirFS(b.vpc)); err != nil {
		return err
	}
	line := []string{b.terraform, "init", "-backend=false", "-input=false"}
	if b.pluginDir != "" {
		mirror, err := filepath.Abs(b.pluginDir)
		if err != nil {
			return err
		}
		line = append(line, "-plugin-dir", mirror)
	}
	_, err := job{dir, line}.run()
	return err
}

func versionOf(program string) []byte {
	output, _ := exec.Command(program, "version").Output() // the table does without it
	return regexp.MustCompile(`\d+\.\d+\.\d+`).Find(output)
}
