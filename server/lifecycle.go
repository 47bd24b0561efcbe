package server

import (
	"encoding/json"

	"go.lsp.dev/protocol"

	"tfls/server/internal/position"
	"tfls/server/internal/rpc"
)

func init() {
	register(feature{notifications: notifications{protocol.MethodInitialized: (*server).initialized}})
}

type initializeParams struct {
	ProcessID             int             `json:"processId"`
	RootURI               string          `json:"rootUri"`
	WorkspaceFolders      []folderParams  `json:"workspaceFolders"`
	Capabilities          any             `json:"capabilities"`
	InitializationOptions json.RawMessage `json:"initializationOptions"`
}

func (s *server) initialize(raw []byte) (*protocol.InitializeResult, error) {
	var params initializeParams
	if err := rpc.Decode(raw, &params); err != nil {
		return nil, err
	}
	first := &state{client: client{params.Capabilities}}
	result := &protocol.InitializeResult{
		ServerInfo:   protocol.ServerInfo{Name: "tfls", Version: protocol.NewOptional(s.options.Version)},
		Capabilities: protocol.ServerCapabilities{PositionEncoding: protocol.PositionEncodingKindUTF16},
	}
	if first.client.lists("general.positionEncodings", string(protocol.PositionEncodingKindUTF8)) {
		first.encoding, result.Capabilities.PositionEncoding = position.UTF8, protocol.PositionEncodingKindUTF8
	}
	if len(params.WorkspaceFolders) == 0 {
		params.WorkspaceFolders = []folderParams{{params.RootURI}}
	}
	first.addFolders(params.WorkspaceFolders)
	s.configurer.initial = params.InitializationOptions
	first.configuration = s.configure(first, nil)
	first.isPulling = first.client.has("textDocument.diagnostic") && first.settings.Diagnostics != "push"
	first.takeSnapshot()
	if first.isPulling {
		result.Capabilities.DiagnosticProvider = &protocol.DiagnosticOptions{InterFileDependencies: true}
	}
	for _, f := range registry.features {
		if f.advertise != nil {
			f.advertise(&result.Capabilities, first.client)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.phase, s.current = serving, first
	s.reindex(first)
	s.endWithProcess(params.ProcessID)
	return result, nil
}

// initialized starts the work that calls the client.
func (s *server) initialized([]byte) error {
	s.fetchSettings()
	s.background("watching", s.askClientToWatch)
	return nil
}

func (s *server) shutdown() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.phase = shutDown
	s.stop()
}
