//go:build linux

package main

import (
	"errors"
	"path/filepath"
	"time"

	"tfls/cmd/tfls/internal/bench/client"
	"tfls/cmd/tfls/internal/bench/monorepo"
)

// indexed is the request that tfls sends when it has indexed its workspace.
const indexed = "workspace/codeLens/refresh"

func awaitIndex(c *client.Client) (err error) {
	if c.Heard[indexed].IsZero() {
		_, err = c.Await(func(m *client.Message) bool { return m.Method == indexed })
	}
	return err
}

// serverAtScale compares a module in the monorepo with the same module as a workspace of its own.
func (b *bench) serverAtScale(t *table) error {
	top, err := b.sized("teams", teams, writeMonorepo)
	if err != nil {
		return err
	}
	open := func(root, module string) session {
		return session{[]string{b.tfls, "serve"}, root, filepath.Join(top, module, "main.tf"), "var", "name"}
	}
	t.header("`tfls serve` in the monorepo", "Baseline", "Measured", "Ratio")
	for _, c := range []struct {
		when, module string
		sample       func(*latencies, session) error
	}{
		{"while indexing", monorepo.Service, (*latencies).whileIndexing},
		{"once indexed", monorepo.Service, (*latencies).onceIndexed},
		{"in a module with 700 callers", monorepo.MostShared, (*latencies).onceIndexed},
	} {
		var small, large latencies
		for range b.runs {
			if err := errors.Join(
				small.onceIndexed(open(filepath.Join(top, c.module), c.module)),
				c.sample(&large, open(top, c.module)),
			); err != nil {
				return err
			}
		}
		if len(large.completion) == 0 {
			return errors.New("indexing ended before the first edit")
		}
		asQuick(t, "Edit to completion "+c.when, small.completion, large.completion)
		asQuick(t, "Edit to diagnostics "+c.when, small.diagnostics, large.diagnostics)
	}
	return open(top, monorepo.Service).with(func(c *client.Client, p *client.Probe, _ time.Duration) error {
		return errors.Join(awaitIndex(c), atRest(t, c), growth(t, c, p), afterSearch(t, c))
	})
}

// asQuick allows a millisecond, which no one can notice and the scheduler can add.
func asQuick(t *table, work string, small, large []time.Duration) {
	baseline, measured := median(small), median(large)
	t.row("within 1 ms", measured <= baseline+time.Millisecond, work, baseline, measured, "")
}

// hurried is the pause between edits that fits enough of them into the time of indexing.
const hurried = 10 * time.Millisecond

func (l *latencies) whileIndexing(s session) error {
	return s.with(func(c *client.Client, p *client.Probe, _ time.Duration) error {
		for deadline := time.Now().Add(client.Patience); time.Now().Before(deadline); {
			before := *l
			if err := l.edit(p, hurried); err != nil || !c.Heard[indexed].IsZero() {
				*l = before // part of that pair came too late
				return err
			}
		}
		return errors.New("indexing never ended")
	})
}

func (l *latencies) onceIndexed(s session) error {
	return s.with(func(c *client.Client, p *client.Probe, _ time.Duration) error {
		return errors.Join(awaitIndex(c), l.edits(p, 20, hurried))
	})
}

func atRest(t *table, c *client.Client) error {
	time.Sleep(2 * time.Second)
	before, beforeErr := cpuTime(c.PID())
	time.Sleep(10 * time.Second)
	after, afterErr := cpuTime(c.PID())
	held, err := memory(c.PID(), resident)
	t.under(300, "Memory once indexed", held)
	t.row("none", after == before, "CPU time in 10 idle seconds", "", after-before, "")
	return errors.Join(beforeErr, afterErr, err)
}

// growth compares medians, since memory rises and falls with each garbage collection.
func growth(t *table, c *client.Client, p *client.Probe) error {
	var held []megabytes
	for range 100 {
		if err := new(latencies).edits(p, 50, 0); err != nil {
			return err
		}
		now, err := memory(c.PID(), resident)
		if err != nil {
			return err
		}
		held = append(held, now)
	}
	atMost(t, 1.1, "Memory in the second thousand of 10,000 edits, then the last", median(held[10:20]), median(held[90:]))
	return nil
}

func afterSearch(t *table, c *client.Client) error {
	answer, err := c.Request("workspace/symbol", client.Object{"query": "bucket"})
	if err != nil {
		return err
	}
	if len(answer.Result) <= len("null") {
		return errors.New("the search for symbols found none")
	}
	peak, err := memory(c.PID(), peakResident)
	t.under(300, "Peak memory, after a search of every module's symbols", peak)
	return err
}
