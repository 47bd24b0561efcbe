package server

import (
	"testing"

	"go.lsp.dev/protocol"
)

func TestInlayHintsFollowTheSetting(t *testing.T) {
	for level, count := range map[string]int{"": 1, "off": 0, "quiet": 1, "all": 2} {
		e := open(t, "locals {\n«  /* 😀 */ a‸ = upper(1)\n  b = 1\n»  outside = upper(1)\n}\n", setting("inlayHints", level))
		hints := call[[]protocol.InlayHint](e, protocol.MethodTextDocumentInlayHint, &protocol.InlayHintParams{TextDocument: e.document("main.tf"), Range: e.selection()})
		if len(hints) != count || count > 0 && (hints[0].Position != e.at().Position || hints[0].Label != protocol.String(": string")) {
			t.Errorf("level %q: got %+v", level, hints)
		}
	}
}
