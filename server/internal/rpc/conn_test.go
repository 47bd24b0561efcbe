package rpc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
)

type faulty struct{}

func (faulty) Notification(string, []byte) error { panic("in a notification") }

func (faulty) Request(method string, _ []byte) (Work, error) {
	if method == "early" {
		panic("before the work")
	}
	return func(ctx context.Context) (any, error) {
		switch method {
		case "late":
			panic("in the work")
		case "fail":
			return nil, errors.New("no")
		case "wait":
			<-ctx.Done()
			return "partial", nil
		}
		return (*struct{})(nil), nil
	}, nil
}

type output struct {
	sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.text.Write(data)
}

func converse(ctx context.Context, in io.Reader) string {
	ctx, end := context.WithCancelCause(ctx)
	var out output
	New(ctx, in, &out, end).Start(faulty{})
	<-ctx.Done()
	out.Lock()
	defer out.Unlock()
	return out.text.String()
}

func frames(members ...string) string {
	var text string
	for _, member := range members {
		body := `{"jsonrpc":"2.0",` + member + `}`
		text += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return text
}

func expect(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in\n%s", want, got)
		}
	}
}

func TestFailuresAreContained(t *testing.T) {
	got := converse(t.Context(), strings.NewReader(frames(
		`"method":"note"`, `"id":1,"method":"early"`, `"id":2,"method":"late"`, `"id":3,"method":"fail"`,
		`"id":"w","method":"wait"`, `"method":"$/cancelRequest","params":{"id":"w"}`, `"id":4,"method":"fine"`,
	)))
	expect(t, got, PanicPrefix+"note", PanicPrefix+"early", PanicPrefix+"late", "conn_test.go",
		`"id":1,"error":{"code":-32603`, `"id":2,"error":{"code":-32603`, `"id":3,"error":{"code":-32803,"message":"no"`,
		`"id":"w","error":{"code":-32800`, `"id":4,"result":null`)
}

type zeros struct{}

func (zeros) Read(data []byte) (int, error) { return len(data), nil }

func TestOversizedMessageIsSkipped(t *testing.T) {
	got := converse(t.Context(), io.MultiReader(
		strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", MaxMessage+1)),
		io.LimitReader(zeros{}, MaxMessage+1),
		strings.NewReader(frames(`"id":1,"method":"fine"`)),
	))
	expect(t, got, "larger than the limit of 128 MiB", `"id":1,"result":null`)
}

func FuzzFrames(f *testing.F) {
	f.Add(frames(`"id":1,"method":"fine"`))
	f.Add("Content-Length: 2\r\n\r\n[]Content-Length: -1\n\nx")
	f.Add(frames(`"id":{},"method":7`, `"id":1,"result":1`))
	f.Fuzz(func(t *testing.T, text string) {
		if got := converse(t.Context(), strings.NewReader(text)); got != "" && !strings.HasPrefix(got, "Content-Length: ") {
			t.Errorf("the answer %q is not framed", got)
		}
	})
}
