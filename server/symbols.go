package server

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/analysis/syntax"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.DocumentSymbolProvider = protocol.Boolean(true)
			c.WorkspaceSymbolProvider = protocol.Boolean(true)
		},
		requests: requests{
			protocol.MethodTextDocumentDocumentSymbol: handle(documentSymbols),
			protocol.MethodWorkspaceSymbol:            handle(workspaceSymbols),
		},
	})
}

// symbolKinds keeps to the kinds of the protocol's first version, which every client knows.
var symbolKinds = map[analysis.SymbolKind]protocol.SymbolKind{
	analysis.BlockSymbol:    protocol.SymbolKindNamespace,
	analysis.ArgumentSymbol: protocol.SymbolKindProperty,
	analysis.VariableSymbol: protocol.SymbolKindVariable,
	analysis.LocalSymbol:    protocol.SymbolKindConstant,
	analysis.OutputSymbol:   protocol.SymbolKindField,
	analysis.ModuleSymbol:   protocol.SymbolKindModule,
	analysis.ResourceSymbol: protocol.SymbolKindClass,
	analysis.DataSymbol:     protocol.SymbolKindInterface,
	analysis.ProviderSymbol: protocol.SymbolKindPackage,
}

func documentSymbols(ctx context.Context, r *request, params *protocol.DocumentSymbolParams) (any, error) {
	path := r.path(params.TextDocument.URI)
	symbols, err := r.snapshot.Outline(ctx, path)
	if r.client.has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport") {
		return nestedSymbols(symbols, r.mapper(path)), err
	}
	return r.flatSymbols([]protocol.SymbolInformation{}, symbols, ""), err
}

func (r *request) flatSymbols(flat []protocol.SymbolInformation, symbols []analysis.Symbol, container string) []protocol.SymbolInformation {
	for _, s := range symbols {
		converted := protocol.SymbolInformation{Location: r.location(syntax.Location{Path: s.Path, Span: s.Span})}
		converted.Name, converted.Kind = s.Name, symbolKinds[s.Kind]
		if container != "" {
			converted.ContainerName = &container
		}
		flat = r.flatSymbols(append(flat, converted), s.Children, s.Name)
	}
	return flat
}

func workspaceSymbols(ctx context.Context, r *request, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	snapshot, err := r.indexed(ctx)
	if err != nil {
		return nil, err
	}
	var dirs []string // of open files, which may lie outside the workspace
	for path := range r.byPath {
		dirs = append(dirs, filepath.Dir(path))
	}
	symbols, err := snapshot.SearchSymbols(ctx, params.Query, dirs)
	flat := []protocol.SymbolInformation{}
	for i, s := range symbols {
		flat = r.flatSymbols(flat, symbols[i:i+1], filepath.Base(filepath.Dir(s.Path)))
	}
	return flat, err
}
