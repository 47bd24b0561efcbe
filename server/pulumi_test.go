package server

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const (
	pulumiHeader  = "-- Pulumi.yaml --\nname: app\nruntime: yaml\n"
	pulumiService = "resources:\n  web:\n    type: harbor:Service\n    properties:\n      image: nginx\n"
	pulumiSecond  = pulumiService + "  api:\n    type: harbor:Service\n    properties:\n      image: nginx\n"
)

func harborSchema(t *testing.T) string {
	text, err := os.ReadFile("../testdata/pulumi/schemas/harbor.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// openPulumi opens a program, after which more files may follow.
func openPulumi(t *testing.T, program string) *editor {
	return open(t, pulumiHeader+program+"\n-- .tfls.hcl --\nschemas = [\"harbor.json\"]\n-- harbor.json --\n"+harborSchema(t), takesActions)
}

func (e *editor) offered() []protocol.CompletionItem {
	return call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, protocol.CompletionParams{TextDocumentPositionParams: e.at()}).Items
}

func (e *editor) expectText(name, part string) {
	e.t.Helper()
	if !strings.Contains(e.text(name), part) {
		e.t.Errorf("%q is not in\n%s", part, e.text(name))
	}
}

func TestPulumiCompletesTheBestFirst(t *testing.T) {
	for _, c := range []struct{ program, want string }{
		{"resour‸", "resources:"},
		{"resources:\n  web:\n    type: harbor:Ser‸", "type: harbor:Service"},
		{"resources:\n  web:\n    type: harbor:Service\n    properties:\n      ‸", "      image:"},
		{pulumiService + "      tier: P‸", "tier: Paid"},
		{pulumiSecond + "      replicas: ${web.‸}", "replicas: ${web.revision}"},
		{pulumiSecond + "      public: ${‸", "public: ${web.ready}"},
		{pulumiService + "outputs:\n  o: \"😀 ${web.url‸} x\"", `"😀 ${web.url} x"`},
		{"outputs:\n  o:\n    fn::toJ‸", "fn::toJSON:"},
		{"outputs:\n  o:\n    fn::‸", "fn::invoke:"},
	} {
		e := openPulumi(t, c.program)
		if items := e.offered(); len(items) == 0 {
			t.Errorf("nothing is offered in\n%s", c.program)
		} else {
			e.apply(e.file, []protocol.TextEdit{*items[0].TextEdit.(*protocol.TextEdit)})
			e.expectText(e.file, c.want)
		}
	}
}

func TestOnlyTheBraceOfAnInterpolationTriggersCompletion(t *testing.T) {
	for value, want := range map[string]bool{"${‸}": true, "{‸}": false} {
		e := openPulumi(t, pulumiService+"outputs:\n  o: "+value)
		params := protocol.CompletionParams{TextDocumentPositionParams: e.at(), Context: protocol.CompletionContext{
			TriggerKind: protocol.CompletionTriggerKindTriggerCharacter, TriggerCharacter: new("{"),
		}}
		if items := call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, params).Items; len(items) > 0 != want {
			t.Errorf("%s: %d items", value, len(items))
		}
	}
}

func TestPulumiHover(t *testing.T) {
	content, text := hoverOf(openPulumi(t, pulumiService+"outputs:\n  o: 😀 ${web.u‸rl}"))
	if text != "url" || !strings.Contains(content.Value, "url: string") || !strings.Contains(content.Value, "Where it is served.") {
		t.Errorf("got %q on %q", content.Value, text)
	}
}

func TestPulumiDefinition(t *testing.T) {
	e := openPulumi(t, "outputs:\n  o: ${si‸ze}\n-- Pulumi.dev.yaml --\nconfig:\n  app:«size»: 1")
	e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()}))
}

const pulumiConfig = "config:\n  «size»: {type: integer}\noutputs:\n  a: ${«si‸ze»}\n  b: >\n    😀\n    ${«size»}\n-- Pulumi.dev.yaml --\nconfig:\n  app:«size»: 1"

func TestPulumiReferencesAndHighlights(t *testing.T) {
	e := openPulumi(t, pulumiConfig)
	params := &protocol.ReferenceParams{TextDocumentPositionParams: e.at(), Context: protocol.ReferenceContext{IncludeDeclaration: true}}
	e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentReferences, params))
	var kinds []protocol.DocumentHighlightKind
	for _, highlight := range call[[]protocol.DocumentHighlight](e, protocol.MethodTextDocumentDocumentHighlight, params) {
		kinds = append(kinds, highlight.Kind)
	}
	if read := protocol.DocumentHighlightKindRead; !slices.Equal(kinds, []protocol.DocumentHighlightKind{protocol.DocumentHighlightKindWrite, read, read}) {
		t.Errorf("highlights: %v", kinds)
	}
}

func TestPulumiSymbols(t *testing.T) {
	e := openPulumi(t, "variables:\n  port: 1\n"+pulumiService+"outputs:\n  webUrl: ${web.url}")
	names := func(method string, params any) (names []string) {
		for _, symbol := range call[[]protocol.SymbolInformation](e, method, params) {
			names = append(names, symbol.Name)
		}
		return names
	}
	if got := names(protocol.MethodTextDocumentDocumentSymbol, &protocol.DocumentSymbolParams{TextDocument: e.document(e.file)}); !slices.Equal(got, []string{"port", "web", "webUrl"}) {
		t.Errorf("in the document: %q", got)
	}
	if got := names(protocol.MethodWorkspaceSymbol, &protocol.WorkspaceSymbolParams{Query: "web"}); !slices.Equal(got, []string{"web", "webUrl"}) {
		t.Errorf("in the workspace: %q", got)
	}
}

func TestPulumiRename(t *testing.T) {
	e := openPulumi(t, pulumiConfig)
	renameTo(e, "count")
	e.expectText("Pulumi.dev.yaml", "app:count: 1")
	e.expectText(e.file, "  count: {type: integer}\noutputs:\n  a: ${count}\n  b: >\n    😀\n    ${count}")

	e = openPulumi(t, pulumiService+"outputs:\n  o: ${w‸eb.url}")
	renameTo(e, "site")
	e.expectText(e.file, "  site:\n    name: web\n    type: harbor:Service")
	e.expectCodes()
}

func TestPulumiQuickFixes(t *testing.T) {
	for _, c := range []struct{ program, code, title, want string }{
		{pulumiSecond + "      env:\n        N: ${web.rev‸ision}", "unconverted-value", "fn::toJSON", "fn::toJSON: ${web.revision}"},
		{pulumiService + `      replicas: "‸2"`, "type-mismatch", "quotes", "replicas: 2\n"},
		{"outputs:\n  o: |\n    a\n    ${no‸ne}\n-- Pulumi.dev.yaml --\nconfig: {}", "undeclared-name", "here", "  # tfls:ignore undeclared-name\n  o: |"},
	} {
		e := openPulumi(t, c.program)
		e.expectCodes("Pulumi.yaml " + c.code)
		actions := e.codeActions()
		i := slices.IndexFunc(actions, func(action protocol.CodeAction) bool { return strings.Contains(action.Title, c.title) })
		if i < 0 {
			t.Errorf("no %q in %+v", c.title, actions)
			continue
		}
		e.applyAll(actions[i].Edit)
		e.expectText(e.file, c.want)
		e.expectCodes()
	}
}

func TestPulumiFollowsAStackFile(t *testing.T) {
	e := openPulumi(t, pulumiService+"      replicas: ${size}\n-- Pulumi.dev.yaml --\nconfig:\n  app:size: 1")
	e.expectCodes()
	e.replace("Pulumi.dev.yaml", "1", "big")
	e.expectCodes("Pulumi.yaml type-mismatch")
}

func TestOtherYAMLIsLeftAlone(t *testing.T) {
	for _, archive := range []string{"-- Pulumi.yaml --\nruntime: go\nx:   ${upper(‸)}\n: [", "-- Main.yaml --\nx:   ${upper(‸)}\n: ["} {
		e := open(t, archive, richClient...)
		e.expectCodes()
		for _, method := range []string{
			protocol.MethodTextDocumentHover, protocol.MethodTextDocumentSignatureHelp, protocol.MethodTextDocumentFormatting,
			protocol.MethodTextDocumentCodeAction, protocol.MethodTextDocumentDocumentSymbol, protocol.MethodTextDocumentDefinition,
		} {
			answer := call[any](e, method, anyParams(e.uri(e.file), e.at().Position))
			if list, isList := answer.([]any); answer != nil && (!isList || len(list) > 0) {
				t.Errorf("%s: %v", method, answer)
			}
		}
		if items := e.offered(); len(items) > 0 {
			t.Errorf("%d completions", len(items))
		}
	}
}
