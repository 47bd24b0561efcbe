package server

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
)

func init() {
	register(feature{notifications: notifications{protocol.MethodWindowWorkDoneProgressCancel: observe(cancelProgress)}})
}

// show puts a message before the user.
func (s *server) show(level protocol.MessageType, message string) {
	s.conn.Notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: level, Message: plain(message)})
}

// showOnce does not repeat a message within a session.
func (s *server) showOnce(level protocol.MessageType, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if _, isRepeat := s.said.LoadOrStore(message, true); !isRepeat {
		s.show(level, message)
	}
}

// plain defuses links: VS Code makes them of [text](command:…) in a message, which may quote a file's text.
func plain(message string) string { return strings.ReplaceAll(message, "](", "] (") }

// refresh asks the client to request something again, if it has the capability.
func (s *server) refresh(c client, capability, method string) {
	if c.has(capability) {
		s.background(method, func() { _ = s.conn.Call(s.ctx, method, nil, nil) })
	}
}

// progress shows that a task runs. For a client that cannot show it, it is nil.
type progress struct {
	server *server
	token  string
}

var (
	progressSerial atomic.Uint64
	cancellations  sync.Map // token → context.CancelFunc
)

// progressParams spares a second encoding of the value.
type progressParams struct {
	Token string `json:"token"`
	Value any    `json:"value,omitzero"`
}

// beginProgress offers the user to cancel, unless cancel is nil.
func (s *server) beginProgress(title string, cancel context.CancelFunc) *progress {
	p := &progress{s, fmt.Sprint("tfls/", progressSerial.Add(1))}
	ctx, release := context.WithTimeout(s.ctx, time.Second) // the task goes on if the client is silent
	defer release()
	if _, current := s.now(); !current.client.has("window.workDoneProgress") ||
		s.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &progressParams{Token: p.token}, nil) != nil {
		return nil
	}
	if cancel != nil {
		cancellations.Store(p.token, cancel)
	}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(cancel != nil)})
	return p
}

func (p *progress) report(message string) {
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: new(plain(message))})
}

func (p *progress) finish() {
	if p != nil {
		cancellations.Delete(p.token)
		p.send(&protocol.WorkDoneProgressEnd{Kind: "end"})
	}
}

func (p *progress) send(value any) {
	if p != nil {
		p.server.conn.Notify(protocol.MethodProgress, &progressParams{p.token, value})
	}
}

func cancelProgress(_ *server, params *progressParams) error {
	if cancel, ok := cancellations.Load(params.Token); ok {
		cancel.(context.CancelFunc)()
	}
	return nil
}
