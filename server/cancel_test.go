package server

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"go.lsp.dev/protocol"
)

// fuse is a context that ends when it has been asked a number of times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// Work that is cancelled at any step must neither panic nor leave a half result in the caches.
func TestCancellingAtEveryStep(t *testing.T) {
	e := open(t, everyKind, richClient...)
	e.settle()
	params, err := json.Marshal(anyParams(e.uri("main.tf"), e.mapper("main.tf").Position(strings.Index(e.text("main.tf"), "m.o,")+2)))
	e.must(err)
	_, settled := e.server.now()
	run := func(ctx context.Context, st *state, method string) string {
		work, err := registry.requests[method](e.server.newRequest(st), params)
		if err != nil {
			return err.Error()
		}
		result, _ := work(ctx)
		encoded, _ := protocol.Marshal(result)
		return string(encoded)
	}
	want := run(t.Context(), settled, protocol.MethodTextDocumentDiagnostic)
	for method := range registry.requests {
		for steps := int64(0); ; steps += 1 + steps/16 {
			cold, ctx := *settled, &fuse{Context: t.Context()}
			cold.workspace = e.server.newWorkspace(cold.options)
			cold.takeSnapshot()
			ctx.left.Store(steps)
			run(ctx, &cold, method)
			if ctx.left.Load() >= 0 {
				break
			}
			if got := run(t.Context(), &cold, protocol.MethodTextDocumentDiagnostic); got != want {
				t.Fatalf("after %s was cancelled at step %d:\n%s\nwant\n%s", method, steps, got, want)
			}
		}
	}
}
