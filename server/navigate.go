package server

import (
	"context"
	"encoding/json"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, _ client) {
			c.DefinitionProvider = protocol.Boolean(true)
			c.DeclarationProvider = protocol.Boolean(true)
			c.ReferencesProvider = protocol.Boolean(true)
			c.DocumentHighlightProvider = protocol.Boolean(true)
			c.DocumentLinkProvider = &protocol.DocumentLinkOptions{}
			c.CodeLensProvider = &protocol.CodeLensOptions{}
		},
		requests: requests{
			protocol.MethodTextDocumentDefinition:        definitions("textDocument.definition.linkSupport"),
			protocol.MethodTextDocumentDeclaration:       definitions("textDocument.declaration.linkSupport"),
			protocol.MethodTextDocumentReferences:        handle(references),
			protocol.MethodTextDocumentDocumentHighlight: handle(highlights),
			protocol.MethodTextDocumentDocumentLink:      handle(documentLinks),
			protocol.MethodTextDocumentCodeLens:          handle(codeLenses),
		},
	})
}

// definitions answers with links if the client has the capability, and else with locations.
func definitions(linkSupport string) requestHandler {
	return handle(func(ctx context.Context, r *request, params *protocol.DefinitionParams) (any, error) {
		path, offset := r.cursor(params.TextDocumentPositionParams)
		found, err := r.snapshot.Definitions(ctx, path, offset)
		locations, links := make([]protocol.Location, len(found)), make([]protocol.LocationLink, len(found))
		for i, d := range found {
			locations[i] = r.location(d.Location)
			links[i] = protocol.LocationLink{
				OriginSelectionRange: new(r.rangeOf(path, d.Origin)),
				TargetURI:            locations[i].URI, TargetRange: r.rangeOf(d.Path, d.Whole), TargetSelectionRange: locations[i].Range,
			}
		}
		if r.client.has(linkSupport) {
			return links, err
		}
		return locations, err
	})
}

func references(ctx context.Context, r *request, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	snapshot, err := r.indexed(ctx)
	if err != nil {
		return nil, err
	}
	path, offset := r.cursor(params.TextDocumentPositionParams)
	found, err := snapshot.References(ctx, path, offset)
	locations := []protocol.Location{}
	for _, reference := range found {
		if !reference.Declares || params.Context.IncludeDeclaration {
			locations = append(locations, r.location(reference.Location))
		}
	}
	return locations, err
}

func highlights(ctx context.Context, r *request, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	path, offset := r.cursor(params.TextDocumentPositionParams)
	found, err := r.snapshot.Highlights(ctx, path, offset)
	converted := make([]protocol.DocumentHighlight, len(found))
	for i, reference := range found {
		converted[i] = protocol.DocumentHighlight{Range: r.rangeOf(path, reference.Span), Kind: protocol.DocumentHighlightKindRead}
		if reference.Declares || reference.Sets {
			converted[i].Kind = protocol.DocumentHighlightKindWrite
		}
	}
	return converted, err
}

func documentLinks(ctx context.Context, r *request, params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	path := r.path(params.TextDocument.URI)
	found, err := r.snapshot.Links(ctx, path)
	converted := make([]protocol.DocumentLink, len(found))
	for i, link := range found {
		target := uri.URI(link.URL)
		if link.URL == "" {
			target = r.uri(link.Path)
		}
		converted[i] = protocol.DocumentLink{Range: r.rangeOf(path, link.Span), Target: &target}
	}
	return converted, err
}

func codeLenses(ctx context.Context, r *request, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	snapshot, err := r.indexedOrRefreshed(ctx)
	if err != nil {
		return nil, err
	}
	path := r.path(params.TextDocument.URI)
	found, err := snapshot.Lenses(ctx, path)
	if err != nil {
		return nil, err
	}
	// The protocol has no command that shows references, so a lens is only a label unless the client names one.
	command, _ := r.client.value("experimental.showReferencesCommandId").(string)
	document, _ := json.Marshal(string(params.TextDocument.URI)) // a string always encodes
	lenses := make([]protocol.CodeLens, len(found))
	for i, lens := range found {
		at, title := r.rangeOf(path, lens.Span), fmt.Sprintf("%d references", lens.References)
		if lens.References == 1 {
			title = "1 reference"
		}
		lenses[i] = protocol.CodeLens{Range: at, Command: protocol.Command{Title: title, Command: command}}
		if command != "" {
			position := fmt.Appendf(nil, `{"line":%d,"character":%d}`, at.Start.Line, at.Start.Character)
			lenses[i].Command.Arguments = []protocol.LSPAny{document, position}
		}
	}
	return lenses, nil
}
