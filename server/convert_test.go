package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

var canRename = capability("workspace.workspaceEdit.resourceOperations", []string{"create", "rename"})

// editsByTitle returns the edit of each code action at the cursor.
func (e *editor) editsByTitle() map[string]*protocol.WorkspaceEdit {
	at := e.at()
	params := protocol.CodeActionParams{TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position}}
	edits := map[string]*protocol.WorkspaceEdit{}
	for _, action := range call[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction, params) {
		edits[action.Title] = action.Edit
	}
	return edits
}

func TestConversionActions(t *testing.T) {
	const misnamed = "-- main.tf --\n{\"locals\":‸ {\"a\": \"${1}\"}}\n"
	for _, c := range []struct{ files, title, name, text string }{
		{"-- main.tf --\n‸locals {}\n", "Convert this file to JSON", "main.tf.json", "{\n  \"locals\": {}\n}\n"},
		{"-- a.tfvars.json --\n‸{\"a\": \"${b}\"}\n", "Convert this file to HCL", "a.tfvars", "a = \"$${b}\"\n"},
		{"-- a.tf.json --\n‸{\"data\": {\"acme_x\": {\"d\": {\"k\": {}}}}}\n", "Convert this file to HCL", "a.tf", "# Check after conversion: no schema"},
		{misnamed, "Rename this file to main.tf.json", "main.tf.json", `{"locals":`},
		{misnamed, "Convert the content to HCL", "main.tf", "locals {\n  a = 1\n}\n"},
		{"-- main.tf.json --\n‸locals {}\n", "Rename this file to main.tf", "main.tf", "locals {}"},
	} {
		t.Run(c.title, func(t *testing.T) {
			e := open(t, c.files, canRename)
			edit := e.editsByTitle()[c.title]
			if edit == nil {
				t.Fatalf("not among %v", e.editsByTitle())
			}
			name := e.file
			if rename, ok := edit.DocumentChanges[len(edit.DocumentChanges)-1].(*protocol.RenameFile); ok && e.nameOf(rename.OldURI) == name {
				name, edit.DocumentChanges = e.nameOf(rename.NewURI), edit.DocumentChanges[:len(edit.DocumentChanges)-1]
			}
			e.applyAll(edit)
			if name != c.name || !strings.HasPrefix(e.text(e.file), c.text) {
				t.Errorf("%s holds\n%s", name, e.text(e.file))
			}
		})
	}
}

func TestConversionIsNotOfferedWhereItWouldLoseText(t *testing.T) {
	for _, files := range []string{
		"-- main.tf --\n‸locals {}\n-- main.tf.json --\n{}\n",
		"-- main.tf --\n‸locals {\n",
		"-- main.tf --\n‸{\"locals\": \n-- main.tf.json --\n{}\n",
	} {
		for title := range open(t, files, canRename).editsByTitle() {
			if strings.HasPrefix(title, "Convert") || strings.HasPrefix(title, "Rename") {
				t.Errorf("%q is offered for\n%s", title, files)
			}
		}
	}
}
