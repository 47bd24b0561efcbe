// Package client drives any language server over standard input and output, as an editor does.
package client

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// Object is a JSON object.
type Object = map[string]any

// Message is one that the server sent.
type Message struct {
	ID      json.RawMessage
	Method  string
	Params  json.RawMessage
	Result  json.RawMessage
	Error   json.RawMessage
	Arrived time.Time `json:"-"` // before it was decoded
}

type frame struct {
	body    []byte
	arrived time.Time
}

// Client is a running server. It is not safe for concurrent use.
type Client struct {
	Started time.Time
	// Heard holds the time at which the server first sent each method.
	Heard map[string]time.Time

	process *exec.Cmd
	in      io.WriteCloser
	inbox   chan frame
	serial  int
}

// Patience is how long any one answer may take.
const Patience = 5 * time.Minute

var capabilities = json.RawMessage(`{
	"textDocument": {"completion": {"completionItem": {"snippetSupport": true}}, "publishDiagnostics": {"versionSupport": true}},
	"workspace": {"workspaceFolders": true, "codeLens": {"refreshSupport": true}}
}`)

// Start runs a server and initialises it for a folder.
func Start(root string, command ...string) (*Client, error) {
	return start(root, capabilities, command)
}

func start(root string, capabilities json.RawMessage, command []string) (*Client, error) {
	c := &Client{Heard: map[string]time.Time{}, process: exec.Command(command[0], command[1:]...), inbox: make(chan frame, 1024)}
	c.process.Dir = root
	out, err := c.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.in, err = c.process.StdinPipe()
	if err != nil {
		return nil, err
	}
	c.Started = time.Now()
	if err := c.process.Start(); err != nil {
		return nil, err
	}
	go c.read(bufio.NewReader(out))
	if _, err = c.Request("initialize", Object{
		"processId": os.Getpid(), "rootUri": uri(root), "capabilities": capabilities,
		"workspaceFolders": []Object{{"uri": uri(root), "name": "root"}},
	}); err == nil {
		err = c.notify("initialized", Object{})
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func uri(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// PID is the server's process ID.
func (c *Client) PID() int { return c.process.Process.Pid }

// Close ends the server, by force if it lingers.
func (c *Client) Close() {
	// A server that has gone needs no farewell, so no error matters here.
	force := time.AfterFunc(5*time.Second, func() { _ = c.process.Process.Kill() })
	defer force.Stop()
	_, _ = c.Request("shutdown", nil)
	_ = c.notify("exit", nil)
	c.in.Close()
	_ = c.process.Wait()
}

func (c *Client) read(out *bufio.Reader) {
	defer close(c.inbox)
	for {
		header, err := textproto.NewReader(out).ReadMIMEHeader()
		if err != nil {
			return
		}
		length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 30)
		if err != nil {
			return
		}
		body := make([]byte, length)
		if _, err := io.ReadFull(out, body); err != nil {
			return
		}
		c.inbox <- frame{body, time.Now()}
	}
}

func (c *Client) send(message Object) error {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}

func (c *Client) notify(method string, params any) error {
	return c.send(Object{"method": method, "params": params})
}

func (c *Client) open(path, text string) error {
	return c.notify("textDocument/didOpen", Object{"textDocument": Object{
		"uri": uri(path), "languageId": "terraform", "version": 0, "text": text,
	}})
}

// Request returns the answer, whose result is empty if the server refused.
func (c *Client) Request(method string, params any) (*Message, error) {
	c.serial++
	id := strconv.Itoa(c.serial)
	if err := c.send(Object{"id": c.serial, "method": method, "params": params}); err != nil {
		return nil, err
	}
	return c.Await(func(m *Message) bool { return m.Method == "" && string(m.ID) == id })
}

// Await returns the next wanted message, and answers the server's requests meanwhile.
func (c *Client) Await(wanted func(*Message) bool) (*Message, error) {
	for deadline := time.After(Patience); ; {
		select {
		case <-deadline:
			return nil, fmt.Errorf("no answer in %v", Patience)
		case f, isOpen := <-c.inbox:
			if !isOpen {
				return nil, errors.New("the server has exited")
			}
			if m, err := c.receive(f); err != nil || wanted(m) {
				return m, err
			}
		}
	}
}

func (c *Client) receive(f frame) (*Message, error) {
	m := &Message{Arrived: f.arrived}
	if err := json.Unmarshal(f.body, m); err != nil {
		return nil, err
	}
	if c.Heard[m.Method].IsZero() {
		c.Heard[m.Method] = m.Arrived
	}
	if m.Method != "" && m.ID != nil {
		return m, c.send(Object{"id": m.ID, "result": nil})
	}
	return m, nil
}
