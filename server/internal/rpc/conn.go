// Package rpc is the JSON-RPC connection of a language server. Notifications run
// in order, requests run concurrently and can be cancelled, and nothing that the
// peer sends, nor any panic, ends the connection.
package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// PanicPrefix starts the log message about a contained panic.
const PanicPrefix = "panic in "

// Work computes the answer to a request.
type Work func(ctx context.Context) (any, error)

// Handler receives messages one at a time, in the order sent. It must not wait for the peer.
type Handler interface {
	// Notification handles a message that has no answer.
	Notification(method string, params []byte) error
	// Request captures what the answer depends on, and returns the rest of the work.
	Request(method string, params []byte) (Work, error)
}

// Conn is one end of a connection.
type Conn struct {
	ctx    context.Context
	frames *stream
	conn   jsonrpc2.Conn

	mu      sync.Mutex
	running map[jsonrpc2.ID]context.CancelFunc
}

// New makes a connection that lasts as long as ctx. It calls end when reading or writing fails.
func New(ctx context.Context, in io.Reader, out io.Writer, end func(error)) *Conn {
	frames := &stream{in: bufio.NewReaderSize(in, 64<<10), out: out, end: end}
	return &Conn{
		ctx:     ctx,
		frames:  frames,
		conn:    jsonrpc2.NewConn(frames, jsonrpc2.WithCodec(codec{})),
		running: map[jsonrpc2.ID]context.CancelFunc{},
	}
}

// Start reads messages in the background.
func (c *Conn) Start(handler Handler) {
	c.conn.Go(c.ctx, func(pooled context.Context, request *jsonrpc2.Request) (any, error) {
		if request.IsCall() {
			return c.answer(pooled, handler, request)
		}
		// The library closes the connection on any error from a notification.
		if err := c.deliver(handler, request.Method(), request.Params()); err != nil {
			c.Log(protocol.MessageTypeWarning, "%s: %v", request.Method(), err)
		}
		return nil, nil
	})
}

// Drain waits, for a second at most, until every request has its answer.
func (c *Conn) Drain() { c.frames.drain() }

func (c *Conn) deliver(handler Handler, method string, params []byte) error {
	if method != protocol.MethodCancelRequest {
		return c.Guard(method, func() error { return handler.Notification(method, params) })
	}
	var named struct{ ID any }
	if err := json.Unmarshal(params, &named); err != nil {
		return err
	}
	var id jsonrpc2.ID
	switch value := named.ID.(type) {
	case float64:
		id = jsonrpc2.NewNumberID(int64(value))
	case string:
		id = jsonrpc2.NewStringID(value)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.running[id]; cancel != nil {
		cancel()
	}
	return nil
}

// answer derives nothing from the pooled context, which the library recycles.
func (c *Conn) answer(pooled context.Context, handler Handler, request *jsonrpc2.Request) (any, error) {
	id, method := request.ID(), request.Method()
	var work Work
	if err := c.Guard(method, func() (err error) {
		work, err = handler.Request(method, request.Params())
		return err
	}); err != nil {
		return nil, withCode(err)
	}
	ctx, cancel := context.WithCancel(c.ctx)
	c.mu.Lock()
	c.running[id] = cancel
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		delete(c.running, id)
		c.mu.Unlock()
		cancel()
	}()

	jsonrpc2.Async(pooled)
	var encoded jsonrpc2.RawMessage
	err := c.Guard(method, func() error {
		result, err := work(ctx)
		if err == nil {
			encoded, err = codec{}.Marshal(result)
		}
		return err
	})
	switch {
	case ctx.Err() != nil: // an interrupted result may be incomplete
		return nil, protocol.ErrRequestCancelled
	case err != nil:
		return nil, withCode(err)
	}
	return encoded, nil
}

func withCode(err error) error {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

// Guard runs a task, and turns its panic into a log message and an error.
func (c *Conn) Guard(name string, task func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Log(protocol.MessageTypeError, "%s%s: %v\n%s", PanicPrefix, name, cause, debug.Stack())
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "a bug in tfls stopped %s: %v", name, cause)
		}
	}()
	return task()
}

// Notify sends a notification. A failed write ends the connection, so there is no error to handle.
func (c *Conn) Notify(method string, params any) {
	_ = c.conn.Notify(c.ctx, method, params)
}

// Call sends a request and waits for its result. A Handler's own methods must not use it.
func (c *Conn) Call(ctx context.Context, method string, params, result any) error {
	_, err := c.conn.Call(ctx, method, params, result)
	return err
}

// Log writes to the client's log.
func (c *Conn) Log(level protocol.MessageType, format string, args ...any) {
	c.Notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: level, Message: fmt.Sprintf(format, args...)})
}

// Decode reads the parameters of a message.
func Decode(params []byte, into any) error {
	if len(params) == 0 {
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, "the parameters are missing")
	}
	if err := protocol.Unmarshal(params, into); err != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid parameters: %v", err)
	}
	return nil
}

// codec knows the protocol's unions. The library does not export its own.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	if raw, ok := value.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	if reflected := reflect.ValueOf(value); reflected.Kind() == reflect.Pointer && reflected.IsNil() {
		value = nil
	}
	return protocol.Marshal(value)
}

func (codec) Unmarshal(data []byte, into any) error { return protocol.Unmarshal(data, into) }
