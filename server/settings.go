package server

import (
	"encoding/json"

	"tfls/analysis"
)

// settings are the editor's section "tfls".
type settings struct {
	InlayHints string `json:"inlayHints"`
}

func (s *server) configure(next *state, raw json.RawMessage) {
	_ = json.Unmarshal(raw, &next.settings)
	next.workspace, _ = analysis.NewWorkspace(s.options.Analysis)
}
