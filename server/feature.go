package server

import (
	"context"
	"maps"

	"go.lsp.dev/protocol"

	"tfls/server/internal/rpc"
)

// feature is what one file adds to the server.
type feature struct {
	// advertise adds the feature to the answer to initialize.
	advertise     func(capabilities *protocol.ServerCapabilities, client client)
	requests      requests
	notifications notifications
}

type (
	requests      map[string]requestHandler
	notifications map[string]notificationHandler

	requestHandler      func(r *request, params []byte) (rpc.Work, error)
	notificationHandler func(s *server, params []byte) error
)

// registry is written only by init functions.
var registry = struct {
	features      []feature
	requests      requests
	notifications notifications
}{requests: requests{}, notifications: notifications{}}

func register(f feature) {
	registry.features = append(registry.features, f)
	maps.Copy(registry.requests, f.requests)
	maps.Copy(registry.notifications, f.notifications)
}

// handle adapts a request's handler, which runs concurrently with others and may be cancelled.
func handle[Params, Result any](handler func(context.Context, *request, *Params) (Result, error)) requestHandler {
	return func(r *request, raw []byte) (rpc.Work, error) {
		params := new(Params)
		if err := rpc.Decode(raw, params); err != nil {
			return nil, err
		}
		return func(ctx context.Context) (any, error) { return handler(ctx, r, params) }, nil
	}
}

// observe adapts a notification's handler, which holds up all later messages until it returns.
func observe[Params any](handler func(*server, *Params) error) notificationHandler {
	return func(s *server, raw []byte) error {
		params := new(Params)
		if err := rpc.Decode(raw, params); err != nil {
			return err
		}
		return handler(s, params)
	}
}
