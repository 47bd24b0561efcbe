package server

import (
	"encoding/json"

	"go.lsp.dev/protocol"

	"tfls/server/internal/position"
	"tfls/server/internal/rpc"
)

type initializeParams struct {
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
	s.configure(first, params.InitializationOptions)
	first.takeSnapshot()
	for _, f := range registry.features {
		if f.advertise != nil {
			f.advertise(&result.Capabilities, first.client)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.phase, s.current = serving, first
	return result, nil
}

func (s *server) shutdown() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.phase = shutDown
}
