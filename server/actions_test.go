package server

import (
	"slices"
	"testing"

	"go.lsp.dev/protocol"
)

var takesActions = capability("textDocument.codeAction.codeActionLiteralSupport.codeActionKind.valueSet", []string{"quickfix"})

func (e *editor) codeActions(only ...protocol.CodeActionKind) []protocol.CodeAction {
	return call[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction,
		&protocol.CodeActionParams{TextDocument: e.document(e.file), Range: e.selection(), Context: protocol.CodeActionContext{Only: only}})
}

func (e *editor) codeAction(title string) protocol.CodeAction {
	e.t.Helper()
	actions := e.codeActions()
	i := slices.IndexFunc(actions, func(action protocol.CodeAction) bool { return action.Title == title })
	if i < 0 {
		e.t.Fatalf("no %q in %+v", title, actions)
	}
	return actions[i]
}

func TestQuickFixEditsAnotherFile(t *testing.T) {
	e := open(t, "-- main.tf --\nresource \"random_pet\" \"a\" {\n  length = /* 😀 */ var.‸n\n}\n-- variables.tf --\n# 😀\n",
		takesActions, capability("textDocument.codeAction.isPreferredSupport", true))
	action := e.codeAction(`Declare variable "n" as number in variables.tf`)
	if *action.Kind != protocol.CodeActionKindQuickFix || action.IsPreferred == nil ||
		len(action.Diagnostics) != 1 || e.textAt("main.tf", action.Diagnostics[0].Range) != "var.n" {
		t.Errorf("got %+v", action)
	}
	e.applyAll(action.Edit)
	if got, want := e.text("variables.tf"), "# 😀\n\nvariable \"n\" {\n  type = number\n}\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if left := e.published()["main.tf"]; len(left) > 0 {
		t.Errorf("afterwards: %v", left)
	}
}

func TestCodeActionsOfOneKind(t *testing.T) {
	e := open(t, "resource \"random_pet\" \"a\" {\n  for_each = «[\"😀\"]»\n}\n", takesActions)
	for kind, want := range map[protocol.CodeActionKind]string{"refactor": "Extract to local.a_for_each", "source.fixAll": "Apply all safe fixes"} {
		if actions := e.codeActions(kind); len(actions) != 1 || actions[0].Title != want || actions[0].Edit == nil {
			t.Errorf("%s: got %+v", kind, actions)
		}
	}
}

func TestCostlyActionIsResolved(t *testing.T) {
	e := open(t, "‸locals {}\n", takesActions, capability("textDocument.codeAction.resolveSupport.properties", []string{"edit"}),
		capability("workspace.workspaceEdit.resourceOperations", []string{"create", "rename"}))
	action := e.codeAction("Convert this file to JSON")
	if action.Edit != nil {
		t.Fatal("the edit was worked out before it was asked for")
	}
	changes := call[protocol.CodeAction](e, protocol.MethodCodeActionResolve, &action).Edit.DocumentChanges
	if rename, ok := changes[len(changes)-1].(*protocol.RenameFile); !ok || len(changes) != 2 || e.nameOf(rename.NewURI) != "main.tf.json" {
		t.Errorf("got %+v", changes)
	}
	e.replace("main.tf", "}", "")
	if e.try(protocol.MethodCodeActionResolve, &action, nil) == nil {
		t.Error("an action that no longer applies was resolved")
	}
}

func TestActionsKeepToTheClient(t *testing.T) {
	if e := open(t, "locals {}\n"); e.capabilities.CodeActionProvider != nil {
		t.Error("a client that takes only commands is offered actions")
	}
	if actions := open(t, "‸locals {}\n", takesActions).codeActions(); len(actions) > 0 {
		t.Errorf("a client that cannot rename files is offered %+v", actions)
	}
}

func TestQuickFixInATemplate(t *testing.T) {
	e := open(t, "-- a.tftpl --\né ${na‸mee}\n-- main.tf --\noutput \"o\" { value = templatefile(\"${path.module}/a.tftpl\", { name = 1 }) }\n", takesActions)
	if actions := e.codeActions(); len(actions) != 1 {
		t.Errorf("got %+v", actions)
	}
	e.applyAll(e.codeAction(`Change to "name"`).Edit)
	e.expectCodes()
	if e.text("a.tftpl") != "é ${name}\n" {
		t.Errorf("got %q", e.text("a.tftpl"))
	}
}
