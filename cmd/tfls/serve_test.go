package main

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestServeExitStatus(t *testing.T) {
	t.Setenv("TFLS_CACHE_DIR", t.TempDir())
	const initialize, shutdown, exit = `"id":1,"method":"initialize","params":{}`, `"id":2,"method":"shutdown"`, `"method":"exit"`
	for want, messages := range [][]string{{initialize, shutdown, exit}, {initialize, exit}} {
		var in, stderr strings.Builder
		for _, message := range messages {
			body := `{"jsonrpc":"2.0",` + message + "}"
			fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body)
		}
		if got := run(t.Context(), []string{"serve", "--stdio"}, strings.NewReader(in.String()), io.Discard, &stderr); got != want || stderr.Len() > 0 {
			t.Errorf("%q: status %d, %s", messages, got, &stderr)
		}
	}
}
