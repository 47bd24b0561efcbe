//go:build linux

package main

import (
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
	if b.terraform, err = locate(b.terraform); err != nil {
		return err
	}
	if b.terraformLS, err = locate(b.terraformLS); err != nil {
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

	var peaks [2]megabytes
	for _, typed := range [][2]string{{"var", "cidr"}, {"aws_vpc.this[0]", "arn"}} {
		var samples [2]latencies
		for run := range b.runs {
			for i, server := range []string{b.terraformLS, b.tfls} {
				s := session{[]string{server, "serve"}, dir, filepath.Join(dir, "main.tf"), typed[0], typed[1]}
				if err := s.with(func(c *client.Client, p *client.Probe, start time.Duration) error {
					if samples[i].start = append(samples[i].start, start); run > 0 {
						return nil
					}
					if err := samples[i].edits(p, 20, keystroke); err != nil {
						return err
					}
					peak, err := memory(c.PID(), peakResident)
					peaks[i] = max(peaks[i], peak)
					return err
				}); err != nil {
					return fmt.Errorf("%s: %w", server, err)
				}
			}
		}
		peer, own, of := samples[0], samples[1], fmt.Sprintf("`%s.%s`", typed[0], typed[1])
		atLeast(t, 100, "Start to first completion of "+of, median(peer.start), median(own.start))
		atLeast(t, 100, "Edit to completion of "+of, median(peer.completion), median(own.completion))
		atLeast(t, 100, "Edit to diagnostics, after "+of, median(peer.diagnostics), median(own.diagnostics))
	}
	atLeast(t, 10, "Server's peak memory", peaks[0], peaks[1])
	return nil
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
