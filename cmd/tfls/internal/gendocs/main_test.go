package main

import (
	"os"
	"strings"
	"testing"

	"tfls/analysis/diag"
)

func TestReferenceIsCurrent(t *testing.T) {
	text, err := os.ReadFile(page)
	if err != nil || strings.ReplaceAll(string(text), "\r\n", "\n") != reference(diag.Codes()) {
		t.Fatal("docs/diagnostics.md is stale: run `go generate ./cmd/...` and commit it")
	}
}

func TestEscape(t *testing.T) {
	if got, want := escape("a[*].for_each <b> `x|y` _z"), "a[\\*].for_each \\<b> `x|y` \\_z"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
