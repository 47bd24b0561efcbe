package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const callerAndChild = `-- main.tf --
module "a" { source = "./a" }
output "o" { value = module.a.o‸ut }
-- a/main.tf --
output "«out»" { value = 1 }
`

func TestDefinition(t *testing.T) {
	for _, method := range []string{protocol.MethodTextDocumentDefinition, protocol.MethodTextDocumentDeclaration} {
		e := open(t, callerAndChild)
		e.expectMarked(call[[]protocol.Location](e, method, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()}))
	}
}

func TestDefinitionAsLinks(t *testing.T) {
	e := open(t, callerAndChild, capability("textDocument.definition.linkSupport", true))
	link := call[[]protocol.LocationLink](e, protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()})[0]
	e.expectMarked([]protocol.Location{{URI: link.TargetURI, Range: link.TargetSelectionRange}})
	if whole := e.textAt("a/main.tf", link.TargetRange); whole != `output "out" { value = 1 }` {
		t.Errorf("the target is %q", whole)
	}
}

func TestReferences(t *testing.T) {
	e := open(t, `-- a/main.tf --
variable "si‸ze" {}
locals { x = var.«size» }
-- live/main.tf --
module "a" {
  source = "../a"
  «size» = 1
}
`)
	params := &protocol.ReferenceParams{TextDocumentPositionParams: e.at()}
	e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentReferences, params))
	params.Context.IncludeDeclaration = true
	if all := call[[]protocol.Location](e, protocol.MethodTextDocumentReferences, params); len(all) != 3 {
		t.Errorf("with the declaration: %v", all)
	}
}

func TestHighlights(t *testing.T) {
	e := open(t, "locals {\n  a = 1\n  b = local.‸a\n}\n")
	got := call[[]protocol.DocumentHighlight](e, protocol.MethodTextDocumentDocumentHighlight, &protocol.DocumentHighlightParams{TextDocumentPositionParams: e.at()})
	if len(got) != 2 || got[0].Kind != protocol.DocumentHighlightKindWrite || got[1].Kind != protocol.DocumentHighlightKindRead || got[1].Range.Start.Line != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestDocumentLinks(t *testing.T) {
	e := open(t, callerAndChild+"-- b.tf --\nresource \"random_pet\" \"a\" {}\n")
	links := func(name string) []protocol.DocumentLink {
		return call[[]protocol.DocumentLink](e, protocol.MethodTextDocumentDocumentLink, &protocol.DocumentLinkParams{TextDocument: e.document(name)})
	}
	if got := links("main.tf"); len(got) != 1 || *got[0].Target != e.uri("a/main.tf") || e.textAt("main.tf", got[0].Range) != "./a" {
		t.Errorf("got %+v", got)
	}
	if got := links("b.tf"); len(got) != 1 || !strings.HasSuffix(string(*got[0].Target), "/docs/resources/pet") {
		t.Errorf("got %+v", got)
	}
}

func TestCodeLenses(t *testing.T) {
	for _, command := range []string{"", "tfls.showReferences"} {
		e := open(t, "variable \"a\" {}\nlocals { b = [var.a, var.a] }\noutput \"c\" { value = local.b }\n", capability("experimental.showReferencesCommandId", command))
		var got []string
		for _, lens := range call[[]protocol.CodeLens](e, protocol.MethodTextDocumentCodeLens, &protocol.CodeLensParams{TextDocument: e.document("main.tf")}) {
			got = append(got, e.textAt("main.tf", lens.Range)+": "+lens.Command.Title)
			if lens.Command.Command != command || (len(lens.Command.Arguments) == 2) != (command != "") {
				t.Errorf("got %+v", lens.Command)
			}
		}
		if want := []string{"a: 2 references", "b: 1 reference", "c: 0 references"}; !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
}

func TestCodeLensesDoNotWaitForTheIndex(t *testing.T) {
	e := open(t, "variable \"a\" {}\n", capability(lensRefresh, true))
	e.settle()
	if len(e.received["workspace/codeLens/refresh"]) == 0 {
		t.Error("the finished index refreshes no lens")
	}
	e.server.update(func(next *state) { next.index = &index{done: make(chan struct{})} })
	if got := call[[]protocol.CodeLens](e, protocol.MethodTextDocumentCodeLens, &protocol.CodeLensParams{TextDocument: e.document("main.tf")}); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestDocumentSymbols(t *testing.T) {
	const text = "resource \"random_pet\" \"a\" {\n  length = 1\n}\n"
	e := open(t, text, capability("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport", true))
	nested := call[[]protocol.DocumentSymbol](e, protocol.MethodTextDocumentDocumentSymbol, &protocol.DocumentSymbolParams{TextDocument: e.document("main.tf")})
	if len(nested) != 1 || nested[0].Name != `resource "random_pet" "a"` || nested[0].Children[0].Name != "length" || e.textAt("main.tf", nested[0].SelectionRange) != "a" {
		t.Errorf("got %+v", nested)
	}
	e = open(t, text)
	flat := call[[]protocol.SymbolInformation](e, protocol.MethodTextDocumentDocumentSymbol, &protocol.DocumentSymbolParams{TextDocument: e.document("main.tf")})
	if len(flat) != 2 || *flat[1].ContainerName != flat[0].Name {
		t.Errorf("got %+v", flat)
	}
}

func TestWorkspaceSymbols(t *testing.T) {
	e := open(t, "-- a/main.tf --\nvariable \"other\" {}\n-- b/main.tf --\n«variable \"size\" {}»\n-- c/main.tf --\n‸")
	found := call[[]protocol.SymbolInformation](e, protocol.MethodWorkspaceSymbol, &protocol.WorkspaceSymbolParams{Query: "size"})
	if len(found) != 1 || found[0].Name != "var.size" {
		t.Fatalf("got %+v", found)
	}
	e.expectMarked([]protocol.Location{found[0].Location})
}

func TestCallHierarchy(t *testing.T) {
	e := open(t, "variable \"a\" {}\nlocals { b = [var.a, var.a] }\noutput \"c\" { value = local.‸b }\n")
	item := call[[]protocol.CallHierarchyItem](e, protocol.MethodTextDocumentPrepareCallHierarchy, &protocol.CallHierarchyPrepareParams{TextDocumentPositionParams: e.at()})[0]
	got := []string{item.Name}
	for _, c := range call[[]protocol.CallHierarchyIncomingCall](e, protocol.MethodCallHierarchyIncomingCalls, &protocol.CallHierarchyIncomingCallsParams{Item: item}) {
		got = append(got, fmt.Sprintf("read by %s at %s", c.From.Name, e.textAt("main.tf", c.FromRanges[0])))
	}
	for _, c := range call[[]protocol.CallHierarchyOutgoingCall](e, protocol.MethodCallHierarchyOutgoingCalls, &protocol.CallHierarchyOutgoingCallsParams{Item: item}) {
		got = append(got, fmt.Sprintf("reads %s %d times", c.To.Name, len(c.FromRanges)))
	}
	if want := []string{"local.b", "read by output.c at local.b", "reads var.a 2 times"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
