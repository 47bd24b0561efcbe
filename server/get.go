package server

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"tfls/analysis/diag"
	"tfls/schema/get"
)

const commandGet = "tfls.get"

func init() {
	register(feature{advertise: func(c *protocol.ServerCapabilities, _ client) {
		c.ExecuteCommandProvider.Commands = append(c.ExecuteCommandProvider.Commands, commandGet)
	}})
}

// getActions offers the command on a notice that a download may end.
func (r *request) getActions(ctx context.Context, params *protocol.CodeActionParams) []protocol.CodeAction {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil
	}
	path, span := r.selection(params.TextDocument.URI, params.Range)
	report, err := r.snapshot.Check(ctx, filepath.Dir(path))
	if err != nil {
		return nil
	}
	for _, d := range report.Diagnostics {
		if d.Path == path && d.Span.Start <= span.End && span.Start <= d.Span.End && d.Gap != nil && d.Gap.Command == diag.GetCommand {
			const title = "Download modules and providers (tfls get)"
			document, _ := json.Marshal(string(params.TextDocument.URI)) // a string always encodes
			return []protocol.CodeAction{{
				Title:       title,
				Kind:        new(protocol.CodeActionKindQuickFix),
				Diagnostics: []protocol.Diagnostic{r.diagnostic(d)},
				Command:     protocol.Command{Title: title, Command: commandGet, Arguments: []protocol.LSPAny{document}},
			}}
		}
	}
	return nil
}

// get downloads what the roots of some folders need, and ends with a message.
func (s *server) get(dirs []string) {
	s.syncer.running.Lock()
	defer s.syncer.running.Unlock()
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	shown := s.beginProgress("Downloading modules and providers", cancel)
	defer shown.finish()
	var downloaded, cached int
	var missed string
	options := get.Options{CacheDir: s.options.Analysis.CacheDir, Docs: true, Update: true, Started: shown.report}
	options.Finished = func(outcome get.Outcome) {
		switch {
		case outcome.Err != nil && outcome.Optional:
			missed += fmt.Sprintf(" Could not get %s: %v", outcome.Name, outcome.Err)
		case outcome.AlreadyCached:
			cached++
		case outcome.Err == nil:
			downloaded++
		}
	}
	err := get.Run(ctx, func() (get.Needs, error) {
		s.update(func(*state) {}) // a new snapshot sees what the last round brought
		_, current := s.now()
		return current.snapshot.Needs(ctx, dirs)
	}, options)
	s.update(func(*state) {})
	_, current := s.now()
	s.refreshHints(current.client)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.show(protocol.MessageTypeError, fmt.Sprintf("tfls could not download everything: %v", err))
	default:
		s.show(protocol.MessageTypeInfo, fmt.Sprintf("tfls has finished: %d downloaded, %d already cached.%s", downloaded, cached, missed))
	}
}
