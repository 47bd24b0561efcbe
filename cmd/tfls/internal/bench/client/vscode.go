package client

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
)

// vscodeCapabilities are those of VS Code that change what a server does after a keystroke.
var vscodeCapabilities = json.RawMessage(`{
	"textDocument": {
		"completion": {"completionItem": {"snippetSupport": true}},
		"publishDiagnostics": {"versionSupport": true, "relatedInformation": true},
		"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
		"semanticTokens": {"requests": {"full": true, "range": true}},
		"codeAction": {"codeActionLiteralSupport": {}, "resolveSupport": {"properties": ["edit"]}}
	},
	"workspace": {"workspaceFolders": true, "codeLens": {"refreshSupport": true}, "workspaceEdit": {"documentChanges": true}},
	"experimental": {"showReferencesCommandId": "showReferences"}
}`)

// StartAsVSCode is Start with the capabilities of VS Code.
func StartAsVSCode(root string, command ...string) (*Client, error) {
	return start(root, vscodeCapabilities, command)
}

// OpenUnchanged opens a file as it is on the disk.
func (c *Client) OpenUnchanged(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return c.open(path, string(text))
}

// OpenAt opens a file as it is, and takes the first place where a reference is written as the probe.
func (c *Client) OpenAt(path, reference, attribute string) (*Probe, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := &Probe{client: c, document: Object{"uri": uri(path)}, typed: reference + "." + attribute, reference: reference, attribute: attribute}
	head, _, found := strings.Cut(string(text), p.typed)
	if !found {
		return nil, fmt.Errorf("%s has no %s", path, p.typed)
	}
	p.line, p.lead = strings.Count(head, "\n"), head[strings.LastIndexByte(head, '\n')+1:]
	return p, c.open(path, string(text))
}

// AskAsVSCode sends at once all that VS Code may ask after a keystroke, and waits for the answers.
// It returns the size of the largest.
func (p *Probe) AskAsVSCode() (largest int, err error) {
	const screenLines, automatic = 60, 2
	cursor := p.after(p.typed)
	screen := Object{
		"start": Object{"line": max(p.line-screenLines/2, 0), "character": 0},
		"end":   Object{"line": p.line + screenLines/2, "character": 0},
	}
	requests := map[string]Object{
		"completion":           {"position": cursor},
		"documentHighlight":    {"position": cursor},
		"codeAction":           {"range": Object{"start": cursor, "end": cursor}, "context": Object{"triggerKind": automatic}},
		"inlayHint":            {"range": screen},
		"semanticTokens/range": {"range": screen},
		"semanticTokens/full":  {},
		"documentSymbol":       {},
		"foldingRange":         {},
		"codeLens":             {},
		"documentLink":         {},
	}
	for method, params := range requests {
		params["textDocument"] = p.document
		p.client.serial++
		if err := p.client.send(Object{"id": p.client.serial, "method": "textDocument/" + method, "params": params}); err != nil {
			return 0, err
		}
	}
	for range requests {
		answer, err := p.client.Await(func(m *Message) bool { return m.Method == "" })
		if err != nil {
			return 0, err
		}
		if answer.Error != nil {
			return 0, fmt.Errorf("a request failed: %s", answer.Error)
		}
		largest = max(largest, len(answer.Result))
	}
	return largest, nil
}

// Keystroke times an edit's diagnostics, and then asks as VS Code does.
func (p *Probe) Keystroke() (diagnostics time.Duration, largestAnswer int, err error) {
	diagnostics, err = p.EditToDiagnostics()
	if err != nil {
		return 0, 0, err
	}
	largestAnswer, err = p.AskAsVSCode()
	return diagnostics, largestAnswer, err
}
