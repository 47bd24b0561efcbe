// Package server speaks the Language Server Protocol. It holds no language knowledge:
// it keeps the editor's state, and converts between the protocol and package analysis.
//
// Each feature is one file that registers its capability and methods; format.go is the shortest.
package server

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/server/internal/rpc"
)

// Options configure a server. The editor's settings override those of Analysis.
type Options struct {
	Version  string
	Analysis analysis.Options
}

// ErrNoShutdown is returned when the client leaves without asking for a shutdown.
var ErrNoShutdown = errors.New("the client left without a shutdown request")

// Serve answers one client until it leaves or ctx ends. No process that it started outlives it.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return start(ctx, in, out, options).wait()
}

type phase uint8

const (
	uninitialized phase = iota
	serving
	shutDown
)

type server struct {
	session context.Context
	end     context.CancelFunc
	ctx     context.Context // of work in the background, which ends at shutdown
	stop    context.CancelFunc
	conn    *rpc.Conn
	options Options
	tasks   tasks

	largeTurn chan struct{} // full while a request about a large document runs
	pulled    pulledFiles
	completed lastCompletion
	said      sync.Map // messages that were shown

	configurer configurer
	indexer    indexer
	publisher  publisher
	watcher    watcher
	syncer     syncer

	mu      sync.Mutex // guards the rest
	phase   phase
	current *state
}

func start(ctx context.Context, in io.Reader, out io.Writer, options Options) *server {
	s := &server{options: options, largeTurn: make(chan struct{}, 1)}
	s.publisher.pause = typingPause
	s.session, s.end = context.WithCancel(ctx)
	s.ctx, s.stop = context.WithCancel(s.session)
	s.conn = rpc.New(s.session, in, out, func(error) { s.end() })
	s.conn.Start(s)
	return s
}

func (s *server) wait() error {
	<-s.session.Done()
	s.tasks.finish()
	if phase, _ := s.now(); phase != shutDown {
		return ErrNoShutdown
	}
	return nil
}

func (s *server) now() (phase, *state) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.phase, s.current
}

// Request implements rpc.Handler. A request is answered from the state in which it arrived.
func (s *server) Request(method string, params []byte) (rpc.Work, error) {
	phase, current := s.now()
	switch {
	case phase == uninitialized && method == protocol.MethodInitialize:
		result, err := s.initialize(params)
		return func(context.Context) (any, error) { return result, nil }, err
	case phase == uninitialized:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "send initialize first")
	case phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	case method == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case method == protocol.MethodShutdown:
		s.shutdown()
		return func(context.Context) (any, error) { return nil, nil }, nil
	}
	handler := registry.requests[method]
	if handler == nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "tfls has no method %s", method)
	}
	work, err := handler(s.newRequest(current), params)
	return s.boundWork(current, method, params, work), err
}

// Notification implements rpc.Handler.
func (s *server) Notification(method string, params []byte) error {
	phase, _ := s.now()
	switch handler := registry.notifications[method]; {
	case method == protocol.MethodExit:
		s.conn.Drain()
		s.end()
	case phase == serving && handler != nil:
		return handler(s, params)
	}
	return nil
}
