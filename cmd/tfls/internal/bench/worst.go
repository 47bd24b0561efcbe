//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tfls/cmd/tfls/internal/bench/client"
	"tfls/cmd/tfls/internal/bench/monorepo"
)

// largeRoots measures the largest workspace that people really edit.
func (b *bench) largeRoots(t *table) error {
	t.header("A root of 20,000 lines", "Measured")
	return errors.Join(b.largeRoot(t, "In files of 2,000 lines", 2000), b.largeRoot(t, "In one file", 20_000))
}

func (b *bench) largeRoot(t *table, layout string, fileLines int) error {
	top, err := b.input(fmt.Sprint("initialised", fileLines), func(dir string) error {
		return errors.Join(monorepo.WriteInitialised(dir, fileLines, 1), backdate(dir))
	})
	if err != nil {
		return err
	}
	c, err := client.StartAsVSCode(top, b.tfls, "serve")
	if err != nil {
		return err
	}
	defer c.Close()
	if err := errors.Join(awaitIndex(c), openEveryModule(c, top)); err != nil {
		return err
	}
	p, err := c.Open(filepath.Join(top, monorepo.LargeRoot, "main.tf"), "var", "name")
	if err != nil {
		return err
	}
	const keystrokes = 20
	var waits []time.Duration
	alone, err := cpuOfEach(c, keystrokes, func() error {
		_, err := p.EditToDiagnostics()
		return err
	})
	if err != nil {
		return err
	}
	withRequests, err := cpuOfEach(c, keystrokes, func() error {
		wait, _, err := p.Keystroke()
		waits = append(waits, wait)
		return err
	})
	if err != nil {
		return err
	}
	peak, err := memory(c.PID(), peakResident)
	name := layout + ": "
	below(t, 16*time.Millisecond, name+"keystroke to diagnostics", median(waits))
	below(t, 16*time.Millisecond, name+"CPU time of that", alone)
	below(t, 50*time.Millisecond, name+"CPU time with all that VS Code asks", withRequests)
	below(t, 300, name+"peak memory", peak)
	return err
}

// openEveryModule opens a file in each module but the large root and those installed for it.
func openEveryModule(c *client.Client, top string) error {
	return filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Base(path) != "main.tf" || strings.HasPrefix(path, filepath.Join(top, monorepo.LargeRoot)) {
			return err
		}
		return c.OpenUnchanged(path)
	})
}

// cpuOfEach returns the server's mean CPU time for some work, which it first does once uncounted.
func cpuOfEach(c *client.Client, times int, work func() error) (time.Duration, error) {
	if err := work(); err != nil {
		return 0, err
	}
	before, err := cpuAtRest(c)
	for i := 0; i < times && err == nil; i++ {
		time.Sleep(keystroke)
		err = work()
	}
	after, restErr := cpuAtRest(c)
	return (after - before) / time.Duration(times), errors.Join(err, restErr)
}

// cpuAtRest returns the server's CPU time once that has stopped rising.
func cpuAtRest(c *client.Client) (time.Duration, error) {
	for last := time.Duration(-1); ; time.Sleep(time.Second) {
		now, err := cpuTime(c.PID())
		if err != nil || now == last {
			return now, err
		}
		last = now
	}
}

func (b *bench) generatedFile(t *table) error {
	t.header("A generated `.tf.json` of 50 MB", "Measured")
	top, err := b.input("generated", func(dir string) error { return monorepo.WriteGenerated(dir, 50<<20) })
	if err != nil {
		return err
	}
	c, err := client.StartAsVSCode(top, b.tfls, "serve")
	if err != nil {
		return err
	}
	defer c.Close()
	p, err := c.OpenAt(filepath.Join(top, monorepo.GeneratedFile), "var", "name")
	if err != nil {
		return err
	}
	largest, err := p.AskAsVSCode()
	if err != nil {
		return err
	}
	each, err := cpuOfEach(c, 2, func() error {
		_, size, err := p.Keystroke()
		largest = max(largest, size)
		return err
	})
	if err != nil {
		return err
	}
	peak, err := memory(c.PID(), peakResident)
	below(t, 1000, "Peak memory, to open it and make three edits", peak)
	below(t, 5, "Largest answer", megabytes(largest)/(1<<20))
	fmt.Fprintf(t, "| CPU time of a keystroke, with all that VS Code asks | %s | none |\n", show(each))
	return err
}

// backdate makes files look saved an hour ago. The server reads one that has just been written again at each look.
func backdate(top string) error {
	earlier := time.Now().Add(-time.Hour)
	return filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, earlier, earlier))
	})
}
