package client

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Probe is a local value, in the middle of an open file, that is retyped and never saved.
// A timing ends only when the answer is right.
type Probe struct {
	client               *Client
	document             Object
	line                 int
	lead, typed          string // what stands before it on its line, and its own text
	reference, attribute string
	version              int
}

const probeLead = "  bench_probe = "

// Open opens a file with a probe in which an attribute of a reference is half typed.
func (c *Client) Open(path, reference, attribute string) (*Probe, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	const blockEnd = "\n}\n"
	n := bytes.Index(text[len(text)/2:], []byte(blockEnd))
	if n < 0 {
		return nil, fmt.Errorf("no block ends in the second half of %s", path)
	}
	split := len(text)/2 + n + len(blockEnd)
	head := string(text[:split]) + "locals {\n" + probeLead
	p := &Probe{client: c, document: Object{"uri": uri(path)}, line: strings.Count(head, "\n"), reference: reference, attribute: attribute}
	p.lead, p.typed = probeLead, p.halfTyped()
	return p, c.open(path, head+p.typed+blockEnd+string(text[split:]))
}

func (p *Probe) halfTyped() string { return p.reference + "." + p.attribute[:1] }

func (p *Probe) after(text string) Object {
	return Object{"line": p.line, "character": len(p.lead + text)}
}

func (p *Probe) retype(text string) error {
	change := Object{"range": Object{"start": p.after(""), "end": p.after(p.typed)}, "text": text}
	p.typed = text
	p.version++
	return p.client.notify("textDocument/didChange", Object{
		"textDocument": Object{"uri": p.document["uri"], "version": p.version}, "contentChanges": []Object{change},
	})
}

// Offered asks for completion until the attribute is offered, and returns when that answer came.
func (p *Probe) Offered() (time.Time, error) {
	type item struct{ Label string }
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		answer, err := p.client.Request("textDocument/completion", Object{"textDocument": p.document, "position": p.after(p.typed)})
		if err != nil {
			return time.Time{}, err
		}
		var list struct{ Items []item }
		if json.Unmarshal(answer.Result, &list) == nil && slices.ContainsFunc(list.Items, func(i item) bool {
			return strings.HasSuffix("."+i.Label, "."+p.attribute)
		}) {
			return answer.Arrived, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s was never offered after %s", p.attribute, p.reference)
}

// EditToCompletion types the half-typed reference again, and times the offer of its attribute.
func (p *Probe) EditToCompletion() (time.Duration, error) {
	sent := time.Now()
	if err := p.retype(p.halfTyped()); err != nil {
		return 0, err
	}
	arrived, err := p.Offered()
	return arrived.Sub(sent), err
}

// EditToDiagnostics types a new undeclared name, and times the diagnostic that names it.
func (p *Probe) EditToDiagnostics() (time.Duration, error) {
	name, sent := fmt.Sprintf("absent_%d_x", p.version), time.Now()
	if err := p.retype("var." + name); err != nil {
		return 0, err
	}
	report, err := p.client.Await(func(m *Message) bool {
		return m.Method == "textDocument/publishDiagnostics" && bytes.Contains(m.Params, []byte(name))
	})
	if err != nil {
		return 0, err
	}
	return report.Arrived.Sub(sent), nil
}
