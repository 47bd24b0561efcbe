package server

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

// twoRoots takes the name of the output where it is declared, and where it is read.
func twoRoots(declared, read string) string {
	return fmt.Sprintf(`-- net/main.tf --
terraform {
  backend "gcs" {
    bucket = "state"
    prefix = "net"
  }
}
output "%s" { value = ["a"] }
-- app/main.tf --
data "terraform_remote_state" "net" {
  backend = "gcs"
  config  = { bucket = "state", prefix = "net/" }
}
locals { net = data.terraform_remote_state.net.outputs }
output "o" { value = local.net.%s }
`, declared, read)
}

func TestRemoteStateCompletes(t *testing.T) {
	e := open(t, twoRoots("subnets", "‸"))
	e.settle()
	list := call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, &protocol.CompletionParams{TextDocumentPositionParams: e.at()})
	if len(list.Items) != 1 || list.Items[0].Label != "subnets" {
		t.Errorf("got %+v", list.Items)
	}
}

func TestRemoteStateDefinition(t *testing.T) {
	e := open(t, twoRoots("«subnets»", "sub‸nets"))
	e.settle()
	e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()}))
}

func TestRemoteStateReferences(t *testing.T) {
	e := open(t, twoRoots("sub‸nets", "«subnets»"))
	e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentReferences, &protocol.ReferenceParams{TextDocumentPositionParams: e.at()}))
	lenses := call[[]protocol.CodeLens](e, protocol.MethodTextDocumentCodeLens, &protocol.CodeLensParams{TextDocument: e.document("net/main.tf")})
	if len(lenses) != 1 || lenses[0].Command.Title != "1 reference" {
		t.Errorf("the lenses are %+v", lenses)
	}
}

func TestRemoteStateRenamesFromEitherSide(t *testing.T) {
	for _, archive := range []string{twoRoots("sub‸nets", "subnets"), twoRoots("subnets", "sub‸nets")} {
		e := open(t, archive)
		renameTo(e, "ranges")
		if both := e.text("net/main.tf") + e.text("app/main.tf"); strings.Count(both, "ranges") != 2 {
			t.Errorf("got\n%s", both)
		}
	}
}

func TestRemoteStateFollowsEditsOfTheWriter(t *testing.T) {
	e := open(t, twoRoots("subnets", "sub‸nets"))
	e.open("net/main.tf")
	e.replace("net/main.tf", `"subnets"`, `"ranges"`)
	e.eventually("a warning", func() bool { return strings.Contains(fmt.Sprint(e.codes()), "unknown-attribute") })
	e.replace("net/main.tf", `prefix = "net"`, `prefix = "other"`)
	e.eventually("no warning", func() bool { return !strings.Contains(fmt.Sprint(e.codes()), "unknown-attribute") })
}

func TestEditOfTheWriterUpdatesClosedReader(t *testing.T) {
	e := open(t, twoRoots("sub‸nets", "subnets"))
	e.expectCodes()
	e.replace("net/main.tf", `"subnets"`, `"ranges"`)
	e.expectCodes("app/main.tf unknown-attribute")
	e.replace("net/main.tf", `"ranges"`, `"subnets"`)
	e.expectCodes()
}
