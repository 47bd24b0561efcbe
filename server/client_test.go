package server

import "testing"

func TestTheFirstFormatThatAClientListsWins(t *testing.T) {
	for _, c := range []struct {
		formats []any
		want    bool
	}{
		{[]any{"markdown", "plaintext"}, true},
		{[]any{"plaintext", "markdown"}, false},
		{[]any{"html", "markdown"}, true},
		{nil, false},
	} {
		if got := (client{map[string]any{"formats": c.formats}}).prefersMarkdown("formats"); got != c.want {
			t.Errorf("%v: got %t", c.formats, got)
		}
	}
}
