package server

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestFormatting(t *testing.T) {
	e := open(t, "locals {\na=\"😀\"\n  long   =  [\"😀\",1]\n}\n")
	edits := call[[]protocol.TextEdit](e, protocol.MethodTextDocumentFormatting, &protocol.DocumentFormattingParams{TextDocument: e.document("main.tf")})
	if got, want := e.apply("main.tf", edits), "locals {\n  a    = \"😀\"\n  long = [\"😀\", 1]\n}\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRangeFormattingKeepsToItsLines(t *testing.T) {
	e := open(t, "locals {\na=1\nb«=2\n»c=3\n}\n")
	edits := call[[]protocol.TextEdit](e, protocol.MethodTextDocumentRangeFormatting,
		&protocol.DocumentRangeFormattingParams{TextDocument: e.document("main.tf"), Range: e.selection()})
	if got, want := e.apply("main.tf", edits), "locals {\na=1\n  b = 2\nc=3\n}\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFormattingLeavesAlone(t *testing.T) {
	for name, archive := range map[string]string{
		"broken text":   "locals {\na=\n}\n",
		"JSON":          "-- main.tf.json --\n{\"locals\":{\"a\":1}}\n",
		"a template":    "-- a.tftpl --\na=1\n",
		"Jinjaform":     "-- main.tf --\nlocals {\na=\"{{ x }}\"\n}\n-- .jinjaformrc --\n",
		"Jinja":         "-- main.tf.j2 --\nlocals {\na=\"${ {{ x }} }\"\nb=1\n}\n",
		"an alien file": "-- notes.txt --\na=1\n",
	} {
		e := open(t, archive)
		if edits := call[[]protocol.TextEdit](e, protocol.MethodTextDocumentFormatting, &protocol.DocumentFormattingParams{TextDocument: e.document(e.file)}); len(edits) > 0 {
			t.Errorf("%s: %v", name, edits)
		}
	}
}

func TestJinjaWithoutTagsIsFormatted(t *testing.T) {
	e := open(t, "-- main.tf --\nlocals {\na=1\n}\n-- .jinjaformrc --\n")
	edits := call[[]protocol.TextEdit](e, protocol.MethodTextDocumentFormatting, &protocol.DocumentFormattingParams{TextDocument: e.document("main.tf")})
	if got := e.apply("main.tf", edits); got != "locals {\n  a = 1\n}\n" {
		t.Error(got)
	}
}
