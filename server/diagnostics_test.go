package server

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const twoFiles = `
-- main.tf --
variable "a" {}
-- outputs.tf --
output "o" { value = var.a }
`

const childWithOutput = `
-- main.tf --
module "child" { source = "./child" }
output "o" { value = module.child.name }
-- child/main.tf --
output "name" { value = "x" }
`

func (e *editor) publications() []protocol.PublishDiagnosticsParams {
	e.settle()
	return received[protocol.PublishDiagnosticsParams](e, protocol.MethodTextDocumentPublishDiagnostics)
}

func TestEditUpdatesTheWholeModule(t *testing.T) {
	e := open(t, twoFiles)
	e.expectCodes()
	e.replace("main.tf", `"a"`, `"b"`)
	e.expectCodes("outputs.tf undeclared-name")
	e.replace("main.tf", `"b"`, `"a"`)
	e.expectCodes()
}

func TestEditOfChildUpdatesOpenCaller(t *testing.T) {
	e := open(t, childWithOutput)
	e.replace("child/main.tf", "name", "id")
	e.expectCodes("main.tf unknown-attribute")
	e.close("child/main.tf") // unsaved
	e.expectCodes()
}

func TestEditOfChildUpdatesClosedCaller(t *testing.T) {
	e := open(t, `-- child/main.tf --
output "name" { value = 1 }
-- live/main.tf --
module "c" { source = "../child" }
locals { unused = module.c.name }
`)
	e.expectCodes()
	e.replace("child/main.tf", "name", "id")
	e.expectCodes("live/main.tf unknown-attribute")
	if len(e.published()["live/main.tf"]) != 1 {
		t.Errorf("a closed caller shows only its faults: %v", e.published())
	}
	e.replace("child/main.tf", "id", "name")
	e.expectCodes()
	e.replace("child/main.tf", `output "name" { value = 1 }`, "")
	e.expectCodes("live/main.tf unknown-attribute")
	e.close("child/main.tf")
	e.expectCodes()
}

func TestClosingTheLastFileClearsItsModule(t *testing.T) {
	e := open(t, twoFiles)
	e.replace("main.tf", `"a"`, `"b"`)
	e.settle()
	e.write("main.tf", "")
	e.close("main.tf")
	if shown := e.published(); len(shown) > 0 {
		t.Error(shown)
	}
}

func TestDiagnosticsAreNotRepeated(t *testing.T) {
	e := open(t, "output \"o\" { value = var.a }\n# one\n")
	e.settle()
	e.replace("main.tf", "one", "two")
	e.save("main.tf")
	if all := e.publications(); len(all) != 1 {
		t.Errorf("%d publications: %v", len(all), all)
	}
}

func TestDiagnosticHasWhatTheClientCanShow(t *testing.T) {
	const text = "variable «\"a\"» {}\nvariable \"a\" {}\nvariable \"idle\" {}\n"
	find := func(e *editor, code string) protocol.Diagnostic {
		all := e.published()["main.tf"]
		return all[slices.IndexFunc(all, func(d protocol.Diagnostic) bool { return d.Code == protocol.String(code) })]
	}
	rich := open(t, text, capability("textDocument.publishDiagnostics.tagSupport.valueSet", []int{1, 2}),
		capability("textDocument.publishDiagnostics.versionSupport", true))
	if related := find(rich, "duplicate-declaration").RelatedInformation; len(related) != 1 || related[0].Location.Range.Start.Line != 0 {
		t.Errorf("related: %v", related)
	}
	if tags := find(rich, "unused").Tags.Slice(); !slices.Equal(tags, []protocol.DiagnosticTag{protocol.DiagnosticTagUnnecessary}) {
		t.Errorf("tags: %v", tags)
	}
	if version, _ := rich.publications()[0].Version.Get(); version != rich.version {
		t.Errorf("version %d", version)
	}
	poor := open(t, text, capability("textDocument", false))
	if find(poor, "duplicate-declaration").RelatedInformation != nil || find(poor, "unused").Tags.Len() > 0 || !poor.publications()[0].Version.IsZero() {
		t.Error("the client got what it did not announce")
	}
}

func TestPositionsFollowTheEncoding(t *testing.T) {
	for encoding, column := range map[string]uint32{"utf-16": 28, "utf-8": 30} {
		e := open(t, "output \"o\" { value = [\"😀\", 1] }\r\n", capability("general.positionEncodings", []string{encoding}))
		e.replace("main.tf", "1", "var.a")
		if got := e.published()["main.tf"]; len(got) != 1 || got[0].Range.End.Character != column+5 {
			t.Errorf("%s: %v", encoding, got)
		}
	}
}

func TestNoticeIsShownOnce(t *testing.T) {
	e := open(t, "-- a/main.tf --\nresource \"acme_x\" \"a\" {}\nresource \"acme_x\" \"b\" {}\n-- b/main.tf --\nresource \"acme_x\" \"a\" {}\n")
	e.open("b/main.tf")
	e.expectCodes("a/main.tf no-schema")
	e.close("a/main.tf")
	e.expectCodes("b/main.tf no-schema")
}

func TestFilesThatAreNotSaved(t *testing.T) {
	e := open(t, twoFiles)
	const text = "output \"p\" { value = var.a }\n"
	e.openText("new.tf", text)
	e.openText("nowhere/yet/new.tf", text)
	e.openText("untitled:Untitled-1", text)
	e.openText("untitled:Untitled-2", "variable \"a\" {}\n"+text)
	e.expectCodes("nowhere/yet/new.tf undeclared-name", "untitled:Untitled-1 undeclared-name")
}

func TestLoneFile(t *testing.T) {
	e := open(t, twoFiles, func(e *editor) { delete(e.params, "rootUri") })
	e.replace("main.tf", `"a"`, `"b"`)
	e.expectCodes("outputs.tf undeclared-name")
}

func TestTemplateIsCheckedByItsModule(t *testing.T) {
	e := open(t, "-- t/a.tftpl --\n${name}\n-- main.tf --\noutput \"o\" { value = templatefile(\"${path.module}/t/a.tftpl\", { name = [1] }) }\n")
	e.replace("t/a.tftpl", "name", "name.x")
	e.expectCodes("main.tf template-fault", "t/a.tftpl template-fault")
	e.replace("t/a.tftpl", "name.x", "name +")
	e.expectCodes("main.tf template-fault", "t/a.tftpl syntax")
}

func TestLinkedWorkspaceKeepsTheClientsSpelling(t *testing.T) {
	e := connect(t, twoFiles)
	link := t.TempDir() + "/a link+@"
	e.must(os.Symlink(e.dir, link))
	e.dir = link
	e.initialize()
	e.replace("main.tf", `"a"`, `"b"`)
	e.expectCodes("outputs.tf undeclared-name")
}

func TestChildTakesTheLockOfARootInAnAddedFolder(t *testing.T) {
	e := open(t, `
-- child/main.tf --
resource "random_pet" "p" {}
-- root/main.tf --
module "child" { source = "../child" }
-- root/.terraform.lock.hcl --
provider "registry.terraform.io/hashicorp/random" { version = "2.0.0" }
`, func(e *editor) { e.params["rootUri"] = e.uri("child") })
	e.expectCodes()
	root := []protocol.WorkspaceFolder{{URI: e.uri("root")}}
	e.conn.Notify(protocol.MethodWorkspaceDidChangeWorkspaceFolders, &protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{Added: root}})
	e.expectCodes("child/main.tf inexact-schema")
	e.replace("root/main.tf", "../child", "../../elsewhere")
	e.settle()
	if codes := e.codes(); slices.Contains(codes, "child/main.tf inexact-schema") {
		t.Error(codes)
	}
	e.close("root/main.tf")
	e.expectCodes("child/main.tf inexact-schema")
	e.conn.Notify(protocol.MethodWorkspaceDidChangeWorkspaceFolders, &protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{Removed: root}})
	e.expectCodes()
}

type pulled struct {
	Kind             string                `json:"kind"`
	ResultID         string                `json:"resultId"`
	Items            []protocol.Diagnostic `json:"items"`
	RelatedDocuments map[string]pulled     `json:"relatedDocuments"`
}

func TestPull(t *testing.T) {
	e := open(t, twoFiles, capability("textDocument.diagnostic.relatedDocumentSupport", true), capability("workspace.diagnostics.refreshSupport", true))
	pull := func(name, previous string) pulled {
		return call[pulled](e, protocol.MethodTextDocumentDiagnostic, &protocol.DocumentDiagnosticParams{TextDocument: e.document(name), PreviousResultID: &previous})
	}
	clean := pull("outputs.tf", "")
	if clean.Kind != "full" || clean.Items == nil || len(clean.Items) > 0 || pull("outputs.tf", clean.ResultID).Kind != "unchanged" {
		t.Errorf("%+v", clean)
	}
	e.replace("main.tf", `"a"`, `"b"`)
	if got := pull("outputs.tf", clean.ResultID); len(got.Items) != 1 {
		t.Errorf("%+v", got)
	}
	if got := pull("main.tf", "").RelatedDocuments[string(e.uri("outputs.tf"))]; len(got.Items) != 1 {
		t.Errorf("related: %+v", got)
	}
	e.settle()
	if e.capabilities.DiagnosticProvider == nil || len(e.publications()) > 0 || len(e.received[protocol.MethodWorkspaceDiagnosticRefresh]) == 0 {
		t.Error("a client that pulls must be asked to pull again, and be sent nothing")
	}
}

func TestPushCanBeChosen(t *testing.T) {
	e := open(t, "output \"o\" { value = var.a }\n", capability("textDocument.diagnostic", struct{}{}), setting("diagnostics", "push"))
	e.expectCodes("main.tf undeclared-name")
	if e.capabilities.DiagnosticProvider != nil {
		t.Error("pulling is offered too")
	}
}

func TestNothingIsKeptOfClosedFiles(t *testing.T) {
	e := open(t, twoFiles)
	for n := range 20 {
		name := "untitled:" + strings.Repeat("x", n+1)
		e.openText(name, "locals { a = var.a }")
		e.settle()
		e.close(name)
	}
	e.settle()
	_, current := e.server.now()
	if p := &e.server.publisher; len(p.shown) != 1 || len(p.findings) != 1 || len(current.documents) != 1 {
		t.Errorf("%d shown, %d findings, %d documents", len(p.shown), len(p.findings), len(current.documents))
	}
}

func TestUntitledDocumentIsReadAsItsLanguage(t *testing.T) {
	e := open(t, "")
	for language, text := range map[string]string{
		"terraform-vars": "a = 1\n", "terraform-test": "run \"a\" {}\n", "terraform-mock": "mock_resource \"random_pet\" {}\n",
		"terraform-template": "hi ${a}\n", "terraform-stack": "required_providers {}\n", "terraform-jinja": "{% if true %}{% endif %}\n",
	} {
		e.conn.Notify(protocol.MethodTextDocumentDidOpen, &protocol.DidOpenTextDocumentParams{
			TextDocument: protocol.TextDocumentItem{URI: e.uri("untitled:" + language), LanguageID: protocol.LanguageKind(language), Text: text},
		})
	}
	e.expectCodes()
}

func TestClosedCallerKeepsItsErrorWhileTheModuleHasAFileOpen(t *testing.T) {
	e := open(t, `-- child/main.tf --
output "name" { value = 1 }
-- child/other.tf --
-- live/main.tf --
module "c" { source = "../child" }
output "o" { value = module.c.name }
`)
	e.open("child/other.tf")
	e.replace("child/main.tf", "name", "id")
	e.save("child/main.tf")
	e.close("child/main.tf")
	e.expectCodes("live/main.tf unknown-attribute")
	e.close("child/other.tf")
	e.expectCodes()
}

func TestEditChecksOnlyTheFoldersThatReadIt(t *testing.T) {
	e := open(t, childWithOutput+"-- apart/main.tf --\n")
	e.open("apart/main.tf")
	e.open("child/main.tf")
	e.settle()
	before := maps.Clone(e.server.publisher.findings)
	e.replace("child/main.tf", "name", "id")
	e.expectCodes("main.tf unknown-attribute")
	if dir := e.path("apart"); before[dir] == nil || e.server.publisher.findings[dir] != before[dir] {
		t.Error("a folder that does not read the edited one was checked again")
	}
}
