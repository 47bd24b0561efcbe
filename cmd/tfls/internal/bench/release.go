//go:build linux

package main

import (
	"path/filepath"
	"strings"
)

// againstRelease sets the batch check beside that of an earlier build, on public repositories.
func (b *bench) againstRelease(t *table) error {
	release, err := locate(b.release)
	if err != nil {
		return err
	}
	side := func(dir string, args ...string) ([]usage, error) {
		const foundFaults = 1
		before, now := job{dir, append([]string{release}, args...)}, job{dir, append([]string{b.tfls}, args...)}
		return compareAllowing([]int{foundFaults}, b.runs, before, now)
	}
	t.header("Work", "Earlier release", "Now", "Ratio")
	for _, c := range []struct{ work, line string }{
		{"Start-up", "version"},
		{"terraform-aws-vpc, top module", "check main.tf"},
		{"terraform-aws-vpc", "check"},
	} {
		used, err := side(b.vpc, strings.Fields(c.line)...)
		if err != nil {
			return err
		}
		atMost(t, 1.2, c.work+": time", used[0].wall, used[1].wall)
		atMost(t, 1.2, c.work+": CPU time", used[0].cpu, used[1].cpu)
		atMost(t, 1.2, c.work+": peak memory", used[0].peak, used[1].peak)
	}
	for _, dir := range b.repositories {
		used, err := side(dir, "check")
		if err != nil {
			return err
		}
		atMost(t, 1.5, filepath.Base(dir)+": time", used[0].wall, used[1].wall)
		atMost(t, 1.5, filepath.Base(dir)+": CPU time", used[0].cpu, used[1].cpu)
	}
	return nil
}
