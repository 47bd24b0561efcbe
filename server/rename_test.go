package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func renameTo(e *editor, name string) {
	e.applyAll(call[*protocol.WorkspaceEdit](e, protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: e.at(), NewName: name}))
}

func TestRenameReachesCallersAndValues(t *testing.T) {
	e := open(t, `-- modules/net/main.tf --
variable "ci‸dr" {}
output "o" { value = "😀${var.cidr}" }
-- modules/net/terraform.tfvars --
cidr = 1
-- live/main.tf --
module "net" {
  source = "../modules/net"
  cidr   = 1
}
`)
	renameTo(e, "range")
	for name, want := range map[string]string{
		"modules/net/main.tf":          "variable \"range\" {}\noutput \"o\" { value = \"😀${var.range}\" }\n",
		"modules/net/terraform.tfvars": "range = 1\n",
		"live/main.tf":                 "module \"net\" {\n  source = \"../modules/net\"\n  range  = 1\n}\n",
	} {
		if got := e.text(name); got != want {
			t.Errorf("%s is\n%s", name, got)
		}
	}
}

func TestRenameAddsAMovedBlock(t *testing.T) {
	e := open(t, "resource \"random_pet\" \"‸a\" {}\n", capability("workspace.workspaceEdit.documentChanges", false))
	renameTo(e, "b")
	if got := e.text("main.tf"); got != "resource \"random_pet\" \"b\" {}\n\nmoved {\n  from = random_pet.a\n  to   = random_pet.b\n}\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestRenameInAnUnsavedFile(t *testing.T) {
	const name = "untitled:Untitled-1"
	e := open(t, `variable "b" {}`)
	e.openText(name, "variable \"a\" {}\nlocals { x = var.a }\n")
	e.cursor.Path, e.cursor.Span.Start = name, len(`variable "`)
	renameTo(e, "b")
	if got := e.text(name); got != "variable \"b\" {}\nlocals { x = var.b }\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestRenameRefusesAClash(t *testing.T) {
	e := open(t, "variable \"‸a\" {}\nvariable \"b\" {}\n")
	err := e.try(protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: e.at(), NewName: "b"}, nil)
	if err == nil || !strings.Contains(err.Error(), "var.b is already declared") {
		t.Errorf("got %v", err)
	}
}

func TestPrepareRename(t *testing.T) {
	e := open(t, "variable \"size\" {}\noutput \"o\" { value = va‸r.«size» }\n", capability("textDocument.rename.prepareSupport", true))
	if options, ok := e.capabilities.RenameProvider.(*protocol.RenameOptions); !ok || !*options.PrepareProvider {
		t.Errorf("announced %v", e.capabilities.RenameProvider)
	}
	got := call[protocol.PrepareRenamePlaceholder](e, protocol.MethodTextDocumentPrepareRename, &protocol.PrepareRenameParams{TextDocumentPositionParams: e.at()})
	if got.Placeholder != "size" || got.Range != e.selection() {
		t.Errorf("got %+v", got)
	}
}
