package server

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"go.lsp.dev/protocol"

	"tfls/schema"
	"tfls/schema/manual"
	"tfls/schema/modcache"
)

func TestGetIsOfferedOnTheNotice(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	e := open(t, "module \"net\" {\n  source = \"acme/‸net/aws\"\n}\n", capability("textDocument.codeAction.codeActionLiteralSupport", true))
	at := e.at()
	actions := call[[]protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction,
		&protocol.CodeActionParams{TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position}})
	if len(actions) == 0 || actions[len(actions)-1].Command.Command != commandGet {
		t.Fatalf("got %+v", actions)
	}
	command := actions[len(actions)-1].Command
	e.must(e.try(protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments}, nil))
	e.eventually("the failure is shown", func() bool {
		return strings.Contains(fmt.Sprint(e.messages()), "cannot get module acme/net/aws: neither terraform nor tofu is on PATH")
	})
}

func TestACachedModuleIsCheckedButNeverEdited(t *testing.T) {
	e := connect(t, "module \"net\" {\n  source = \"acme/net/aws\"\n  si‸ze   = []\n}\n")
	source, _ := modcache.ParseSource("acme/net/aws")
	download := modcache.Download{Dir: t.TempDir(), Subdir: "."}
	e.must(os.WriteFile(filepath.Join(download.Dir, "main.tf"), []byte(`variable "size" { type = number }`), 0o644))
	_, err := modcache.Cache{Dir: e.server.options.Analysis.CacheDir}.Store(source, "", download)
	e.must(err)
	e.initialize()
	e.open("main.tf")
	if codes := fmt.Sprint(e.codes()); !strings.Contains(codes, "type-mismatch") {
		t.Errorf("got %s", codes)
	}
	err = e.try(protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: e.at(), NewName: "b"}, nil)
	if err == nil || !strings.Contains(err.Error(), "never edits") {
		t.Errorf("rename gave %v", err)
	}
}

const securityGroupPage = "# Resource: aws_security_group\n\nA *firewall*.\n\n## Argument Reference\n\n" +
	"* `name` - (Optional) Its [name](https://example.com/a), [never](command:run) <img src=x>.\n\n" +
	"### ingress\n\n* `from_port` - (Required) First port in.\n\n### egress\n\n* `from_port` - (Required) First port out.\n\n" +
	"## Attribute Reference\n\n* `owner_id` - The account.\n"

func TestTheProvidersManualIsShown(t *testing.T) {
	const group = "resource \"aws_security_group\" \"a\" {\n"
	for _, c := range []struct{ text, completed, want string }{
		{`resource "aws_secu‸rity_group" "a" {}`, "", "A *firewall*."},
		{group + "  na‸me = \"a\"\n}\n", "", "Its [name](https://example.com/a), never"},
		{group + "  dynamic \"ingress\" {\n    for_each = []\n    content {\n      from_‸port = 1\n    }\n  }\n}\n", "", "First port in."},
		{group + "  egress {\n    from_‸port = 1\n  }\n}\n", "", "First port out."},
		{group + "}\noutput \"o\" { value = aws_security_group.a.own‸er_id }\n", "", "The account."},
		{`resource "aws_security_gro‸"`, "aws_security_group", "A *firewall*."},
		{group + "  ‸\n}\n", "name", "Its [name](https://example.com/a), never"},
		{group + "}\noutput \"o\" { value = aws_security_group.a.‸ }\n", "owner_id", "The account."},
	} {
		markdown := []string{"markdown"}
		e := open(t, c.text, capability("textDocument.hover.contentFormat", markdown), capability(completionItem+"documentationFormat", markdown))
		path := manual.Path(e.server.options.Analysis.CacheDir, schema.Address{Namespace: "hashicorp", Name: "aws"}, "6.0.0")
		archive, err := manual.Archive(fstest.MapFS{"website/docs/r/security_group.html.markdown": {Data: []byte(securityGroupPage)}})
		e.must(err)
		e.must(os.MkdirAll(filepath.Dir(path), 0o755))
		e.must(os.WriteFile(path, archive, 0o644))
		if got := shownFor(e, c.completed); !strings.Contains(got, c.want) || strings.Contains(got, "command:") || strings.Contains(got, "<img") {
			t.Errorf("%s\nshows %s", c.text, got)
		}
	}
}

// shownFor returns the documentation of a completion item, or with no label the hover.
func shownFor(e *editor, label string) string {
	if label == "" {
		content, _ := hoverOf(e)
		return content.Value
	}
	params := &protocol.CompletionParams{TextDocumentPositionParams: e.at()}
	for _, item := range call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, params).Items {
		if item.Label == label {
			return fmt.Sprint(call[protocol.CompletionItem](e, protocol.MethodCompletionItemResolve, &item).Documentation)
		}
	}
	return ""
}
