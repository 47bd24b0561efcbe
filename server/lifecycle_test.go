package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"tfls/server/internal/rpc"
)

func (e *editor) expectRefusal(method string, params any, code jsonrpc2.Code) {
	e.t.Helper()
	if refusal, ok := errors.AsType[*jsonrpc2.Error](e.try(method, params, nil)); !ok || refusal.Code != code {
		e.t.Errorf("%s: got %v, want code %d", method, refusal, code)
	}
}

func (e *editor) sendRaw(text string) {
	e.settle() // so that no frame of the editor's is cut in two
	_, err := io.WriteString(e.toServer, text)
	e.must(err)
}

func TestLifecycle(t *testing.T) {
	e := connect(t, twoFiles)
	e.open("main.tf") // dropped
	e.expectRefusal(protocol.MethodShutdown, nil, -32002)
	e.initialize()
	e.expectRefusal(protocol.MethodInitialize, e.params, jsonrpc2.InvalidRequest)
	e.expectRefusal("no/such", nil, jsonrpc2.MethodNotFound)
	e.must(e.try(protocol.MethodShutdown, nil, nil))
	e.expectRefusal(methodSchemas, nil, jsonrpc2.InvalidRequest)
	e.conn.Notify(protocol.MethodExit, nil)
	e.must(<-e.ended)
}

func TestLeavingWithoutShutdown(t *testing.T) {
	for name, leave := range map[string]func(*editor){
		"exit":      func(e *editor) { e.conn.Notify(protocol.MethodExit, nil) },
		"vanishing": func(e *editor) { _ = e.toServer.Close() },
		"mid-frame": func(e *editor) { e.sendRaw("Content-Length: 50\r\n\r\n{"); _ = e.toServer.Close() },
	} {
		e := open(t, twoFiles)
		leave(e)
		if !errors.Is(<-e.ended, ErrNoShutdown) {
			t.Error(name)
		}
	}
}

// expectWorking checks that a server on twoFiles still follows edits.
func (e *editor) expectWorking() {
	e.t.Helper()
	e.openText("main.tf", "")
	e.expectCodes("outputs.tf undeclared-name")
}

func TestMalformedFrames(t *testing.T) {
	e := open(t, twoFiles)
	for _, frame := range []string{"Content-Length: 3\r\n\r\n{{{", "Content-Length: x\r\n\r\n", "hello\r\n\r\n", "Content-Length: 2\r\n\r\n[]", "Content-Length: 0\r\n\r\n"} {
		e.sendRaw(frame)
	}
	e.expectWorking()
}

func TestOversizedMessage(t *testing.T) {
	e := open(t, twoFiles)
	e.sendRaw(fmt.Sprintf("Content-Length: %d\r\n\r\n", rpc.MaxMessage+1<<20))
	chunk := make([]byte, 1<<20)
	for range rpc.MaxMessage>>20 + 1 {
		_, err := e.toServer.Write(chunk)
		e.must(err)
	}
	e.expectWorking()
}

func TestMalformedParameters(t *testing.T) {
	e := open(t, twoFiles)
	document := fmt.Sprintf(`"textDocument":{"uri":%q}`, e.uri("main.tf"))
	for _, params := range []string{
		`null`, `{}`, `[]`, `{"textDocument":7}`, `{"textDocument":{"uri":"%"}}`, `{"textDocument":{"uri":"file:///\u0000"}}`,
		`{"textDocument":{"uri":"file:///"}}`, `{"data":7,"item":{"data":[]},"changes":[{}],"event":{"added":[{}]},"settings":7}`,
		`{` + document + `,"position":{"line":-1,"character":0}}`,
		`{` + document + `,"position":{"line":4294967295,"character":4294967295},"positions":[{"line":99}],"range":{"start":{"line":9},"end":{}}}`,
	} {
		for method := range registry.requests {
			_ = e.try(method, jsonrpc2.RawMessage(params), nil) // a panic or a hang is what fails
		}
		for method := range registry.notifications {
			e.conn.Notify(method, jsonrpc2.RawMessage(params))
		}
	}
	e.expectRefusal(protocol.MethodTextDocumentFormatting, jsonrpc2.RawMessage(`{"textDocument":7}`), jsonrpc2.InvalidParams)
	e.expectWorking()
}

func TestOddEdits(t *testing.T) {
	for changes, want := range map[string]string{
		`{"range":{"start":{"line":7,"character":7},"end":{"line":9,"character":0}},"text":"!"}`:                           "ab\nc😀\n!",
		`{"range":{"start":{"line":0,"character":99},"end":{"line":0,"character":99}},"text":"!"}`:                         "ab!\nc😀\n",
		`{"range":{"start":{"line":1,"character":0},"end":{"line":0,"character":1}},"text":""}`:                            "ac😀\n",
		`{"range":{"start":{"line":1,"character":2},"end":{"line":1,"character":2}},"text":"!"}`:                           "ab\nc!😀\n",
		`{"range":null,"text":"x"},{"range":{"start":{"line":0,"character":1},"end":{"line":0,"character":1}},"text":"y"}`: "xy",
		`{"text":"half \ud83d"}`: "half \ufffd",
	} {
		e := open(t, "ab\nc😀\n")
		e.conn.Notify(protocol.MethodTextDocumentDidChange, jsonrpc2.RawMessage(fmt.Sprintf(`{"textDocument":{"uri":%q,"version":2},"contentChanges":[%s]}`, e.uri("main.tf"), changes)))
		e.settle()
		if _, current := e.server.now(); current.byPath[e.path("main.tf")].text != want {
			t.Errorf("%s: got %q, want %q", changes, current.byPath[e.path("main.tf")].text, want)
		}
	}
}

func TestCancelStorm(t *testing.T) {
	e := open(t, twoFiles)
	var storm strings.Builder
	for id := range 500 {
		for _, body := range []string{
			fmt.Sprintf(`{"jsonrpc":"2.0","id":"s%d","method":"textDocument/diagnostic","params":{"textDocument":{"uri":%q}}}`, id, e.uri("main.tf")),
			fmt.Sprintf(`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":"s%d"}}`, id),
			fmt.Sprintf(`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":%d}}`, -id-1),
		} {
			fmt.Fprintf(&storm, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}
	}
	e.sendRaw(storm.String())
	e.expectWorking()
}

func TestPanicInTheBackgroundIsLogged(t *testing.T) {
	in, _ := io.Pipe()
	defer in.Close()
	var out strings.Builder
	s := start(context.Background(), in, &out, Options{})
	defer s.end()
	var j job
	for range 2 {
		s.schedule(&j, "a job", func() { panic("oops") })
		<-s.tasks.idle()
	}
	if strings.Count(out.String(), rpc.PanicPrefix+"a job: oops") != 2 {
		t.Error(out.String())
	}
}
