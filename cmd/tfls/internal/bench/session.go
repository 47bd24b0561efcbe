//go:build linux

package main

import (
	"fmt"
	"time"

	"tfls/cmd/tfls/internal/bench/client"
)

// session is a server, and what is typed in one file of its workspace.
type session struct {
	command              []string
	root, file           string
	reference, attribute string
}

// with starts the server, opens the file, and calls work once the first completion has come.
func (s session) with(work func(c *client.Client, p *client.Probe, start time.Duration) error) error {
	c, err := client.Start(s.root, s.command...)
	if err != nil {
		return err
	}
	defer c.Close()
	p, err := c.Open(s.file, s.reference, s.attribute)
	if err != nil {
		return err
	}
	offered, err := p.Offered()
	if err != nil {
		return fmt.Errorf("%s: %w", s.command[0], err)
	}
	return work(c, p, offered.Sub(c.Started))
}

// latencies are the samples of any number of sessions.
type latencies struct{ diagnostics, completion []time.Duration }

// keystroke is the pause before an edit.
const keystroke = 50 * time.Millisecond

// edit adds a sample of each kind of edit.
func (l *latencies) edit(p *client.Probe, pause time.Duration) error {
	time.Sleep(pause)
	diagnostics, err := p.EditToDiagnostics()
	if err != nil {
		return err
	}
	time.Sleep(pause)
	completion, err := p.EditToCompletion()
	l.diagnostics, l.completion = append(l.diagnostics, diagnostics), append(l.completion, completion)
	return err
}

func (l *latencies) edits(p *client.Probe, pairs int, pause time.Duration) error {
	for range pairs {
		if err := l.edit(p, pause); err != nil {
			return err
		}
	}
	return nil
}
