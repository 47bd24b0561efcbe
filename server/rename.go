package server

import (
	"context"

	"go.lsp.dev/protocol"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, client client) {
			c.RenameProvider = protocol.Boolean(true)
			if client.has("textDocument.rename.prepareSupport") {
				c.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
			}
		},
		requests: requests{
			protocol.MethodTextDocumentPrepareRename: handle(prepareRename),
			protocol.MethodTextDocumentRename:        handle(rename),
		},
	})
}

func prepareRename(ctx context.Context, r *request, params *protocol.PrepareRenameParams) (*protocol.PrepareRenamePlaceholder, error) {
	path, offset := r.cursor(params.TextDocumentPositionParams)
	name, err := r.snapshot.PrepareRename(ctx, path, offset)
	if err != nil {
		return nil, err
	}
	return &protocol.PrepareRenamePlaceholder{Range: r.rangeOf(path, name.Span), Placeholder: name.Name}, nil
}

func rename(ctx context.Context, r *request, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	snapshot, err := r.indexedAnew(ctx)
	if err != nil {
		return nil, err
	}
	path, offset := r.cursor(params.TextDocumentPositionParams)
	edits, err := snapshot.Rename(ctx, path, offset, params.NewName)
	if err != nil {
		return nil, err
	}
	return r.workspaceEdit(edits), nil
}
