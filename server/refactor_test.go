package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

var (
	resolvesEdits = capability("textDocument.codeAction.resolveSupport.properties", []string{"edit"})
	createsFiles  = capability("workspace.workspaceEdit.resourceOperations", []string{"create"})
)

func TestMoveToANewModuleCreatesItsFiles(t *testing.T) {
	e := open(t, "resource \"random_pet\" \"‸this\" {}\n", takesActions, resolvesEdits, createsFiles)
	action := e.codeAction("Move to a new module in ./modules/pet")
	var created []string
	for _, change := range call[protocol.CodeAction](e, protocol.MethodCodeActionResolve, &action).Edit.DocumentChanges {
		if file, ok := change.(*protocol.CreateFile); ok {
			created = append(created, e.nameOf(file.URI))
		}
	}
	if got, want := strings.Join(created, " "), "modules/pet/versions.tf modules/pet/main.tf"; got != want {
		t.Errorf("created %s, want %s", got, want)
	}
}

func TestARefusalSaysWhy(t *testing.T) {
	const text = "variable \"n\" {}\nresource \"random_pet\" \"‸a\" { count = var.n }\n"
	const title, reason = "Turn count into for_each", "depends on values from outside"
	e := open(t, text, takesActions, resolvesEdits)
	action := e.codeAction(title)
	if err := e.try(protocol.MethodCodeActionResolve, &action, new(protocol.CodeAction)); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("resolving gave %v", err)
	}
	e = open(t, text, takesActions, capability("textDocument.codeAction.disabledSupport", true))
	if action := e.codeAction(title); action.Edit != nil || !strings.Contains(action.Disabled.Reason, reason) {
		t.Errorf("got %+v", action)
	}
}

func TestRenamingAFolderUpdatesSources(t *testing.T) {
	e := open(t, "-- main.tf --\n‸module \"m\" { source = \"./old\" }\n-- old/main.tf --\noutput \"o\" { value = path.module }\n")
	params := &protocol.RenameFilesParams{Files: []protocol.FileRename{{OldURI: string(e.uri("old")), NewURI: string(e.uri("lib/new"))}}}
	e.applyAll(call[*protocol.WorkspaceEdit](e, protocol.MethodWorkspaceWillRenameFiles, params))
	if got, want := e.text("main.tf"), "module \"m\" { source = \"./lib/new\" }\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	e.settle()
	if got := strings.Join(e.messages(), "\n"); !strings.Contains(got, "old/main.tf:1: path.module will have another value") {
		t.Errorf("messages: %s", got)
	}
}
