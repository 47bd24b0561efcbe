package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"tfls/analysis"
	"tfls/server/internal/rpc"
)

func init() {
	register(feature{
		advertise: func(c *protocol.ServerCapabilities, client client) {
			// A client that takes only commands has no way to be given an edit.
			if client.has("textDocument.codeAction.codeActionLiteralSupport") {
				options := &protocol.CodeActionOptions{ResolveProvider: new(true)}
				for _, kind := range analysis.ActionKinds() {
					options.CodeActionKinds = append(options.CodeActionKinds, protocol.CodeActionKind(kind))
				}
				c.CodeActionProvider = options
			}
		},
		requests: requests{
			protocol.MethodTextDocumentCodeAction: handle(codeActions),
			protocol.MethodCodeActionResolve:      handle(resolveCodeAction),
		},
	})
}

func (r *request) actions(ctx context.Context, params *protocol.CodeActionParams) ([]analysis.Action, error) {
	var only []analysis.ActionKind
	for _, kind := range params.Context.Only {
		only = append(only, analysis.ActionKind(kind))
	}
	path, span := r.selection(params.TextDocument.URI, params.Range)
	return r.snapshot.Actions(ctx, path, span, only...)
}

func codeActions(ctx context.Context, r *request, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	// For a client that cannot resolve an action, refactorings are worked out here, and they must see every caller.
	if !r.resolvesEdits() && params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic {
		if _, err := r.indexedAnew(ctx); err != nil {
			return nil, err
		}
	}
	actions, err := r.actions(ctx, params)
	if err != nil {
		return nil, err
	}
	// Resolving asks again, which needs none of the client's diagnostics.
	params.Context.Diagnostics = nil
	converted := []protocol.CodeAction{}
	for _, action := range actions {
		one := r.codeAction(action)
		switch {
		case action.Later != nil && r.resolvesEdits():
			one.Data, err = json.Marshal(params)
		case action.Later != nil && params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic:
			continue
		default:
			one.Edit, err = r.editOf(ctx, action)
		}
		if err != nil && r.client.has("textDocument.codeAction.disabledSupport") {
			one.Disabled.Reason, err = err.Error(), nil
		}
		if err == nil {
			converted = append(converted, one)
		}
	}
	return append(converted, r.getActions(ctx, params)...), ctx.Err()
}

func (r *request) resolvesEdits() bool {
	return r.client.lists("textDocument.codeAction.resolveSupport.properties", "edit")
}

// codeAction converts all of an action but its edit.
func (r *request) codeAction(action analysis.Action) protocol.CodeAction {
	converted := protocol.CodeAction{Title: action.Title, Kind: new(protocol.CodeActionKind(action.Kind))}
	if action.Preferred && r.client.has("textDocument.codeAction.isPreferredSupport") {
		converted.IsPreferred = new(true)
	}
	for _, d := range action.Diagnostics {
		converted.Diagnostics = append(converted.Diagnostics, r.diagnostic(d))
	}
	return converted
}

func resolveCodeAction(ctx context.Context, r *request, unresolved *protocol.CodeAction) (*protocol.CodeAction, error) {
	if unresolved.Edit != nil || len(unresolved.Data) == 0 {
		return unresolved, nil
	}
	var params protocol.CodeActionParams
	if err := rpc.Decode(unresolved.Data, &params); err != nil {
		return nil, err
	}
	// A refactoring must see every caller of the module.
	if unresolved.Kind != nil && strings.HasPrefix(string(*unresolved.Kind), string(protocol.CodeActionKindRefactor)) {
		if _, err := r.indexedAnew(ctx); err != nil {
			return nil, err
		}
	}
	actions, err := r.actions(ctx, &params)
	if err != nil {
		return nil, err
	}
	for _, action := range actions {
		if action.Title == unresolved.Title {
			unresolved.Edit, err = r.editOf(ctx, action)
			return unresolved, err
		}
	}
	return nil, fmt.Errorf("%q no longer applies, as the files have changed", unresolved.Title)
}

var errNoFileOperations = errors.New("this editor cannot create, rename and delete files for a language server: use the tfls command")

// editOf works out an action's change, and fails if the client could make only a part of it.
func (r *request) editOf(ctx context.Context, action analysis.Action) (_ *protocol.WorkspaceEdit, err error) {
	change := action.Change
	if action.Later != nil {
		change, err = action.Later(ctx)
		if err != nil {
			return nil, err
		}
	}
	edit := r.workspaceEdit(change.Edits)
	for _, file := range change.Files {
		kind, steps := r.fileOperation(file)
		if !r.client.has("workspace.workspaceEdit.documentChanges") || !r.client.lists("workspace.workspaceEdit.resourceOperations", kind) {
			return nil, errNoFileOperations
		}
		edit.DocumentChanges = append(edit.DocumentChanges, steps...)
	}
	return edit, nil
}

func (r *request) fileOperation(file analysis.FileOperation) (kind string, steps []protocol.DocumentChange) {
	target := r.uri(file.Path)
	switch {
	case file.Delete:
		return "delete", []protocol.DocumentChange{&protocol.DeleteFile{Kind: "delete", URI: target}}
	case file.From != "":
		return "rename", []protocol.DocumentChange{&protocol.RenameFile{Kind: "rename", OldURI: r.uri(file.From), NewURI: target}}
	}
	fill := &protocol.TextDocumentEdit{Edits: []protocol.TextDocumentEditElement{&protocol.TextEdit{NewText: file.Text}}}
	fill.TextDocument.URI = target
	return "create", []protocol.DocumentChange{&protocol.CreateFile{Kind: "create", URI: target}, fill}
}
