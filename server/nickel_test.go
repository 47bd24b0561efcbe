package server

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const nickelExport = `
-- main.tf.json --
{
  "resource": {"random_integer": {"port": {"min": 1, "max": 9}}},
  "locals": {"sizes": {"a b": 1}}
}
`

func openNickel(t *testing.T, text string) *editor {
	return open(t, "-- main.ncl --\n"+text+nickelExport)
}

func (e *editor) nickelCompletions() []protocol.CompletionItem {
	return call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, protocol.CompletionParams{TextDocumentPositionParams: e.at()}).Items
}

func TestNickelCompletion(t *testing.T) {
	for _, c := range []struct{ text, label, want string }{
		{`"${random_integer.port.res‸}"`, "result", `"${random_integer.port.result}"`},
		{`{ a = "😀 ${1} ${resource.random_integer.‸} x" }`, "port", `"😀 ${1} ${resource.random_integer.port} x"`},
		{`{ a = "${max(local.si‸, 1)}" }`, "sizes", `max(local.sizes, 1)`},
		{`{ a = "${local.‸", b = {} }`, "sizes", `"${local.sizes", b`},
		{"{ a = \"${local.‸\n}", "sizes", "${local.sizes\n}"},
		{`{ a = "${upper(\"}\") == local.‸}" }`, "sizes", `== local.sizes}"`},
		{`{ a = "${local.sizes.‸}" }`, "a b", `local.sizes[\"a b\"]`},
		{"# \"\n{ a = m%\"\n  echo \"${local.sizes.‸}\"\n\"% }", "a b", `local.sizes["a b"]`},
		{`{ "%{n}_x" = m%%"%{ "%{f "}"}"%%, b = "%{g "${local.‸}"}" }`, "sizes", `"${local.sizes}"`},
	} {
		e := openNickel(t, c.text)
		items := e.nickelCompletions()
		i := slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return strings.Contains(item.Label, c.label) })
		if i < 0 {
			t.Errorf("%s: %q is not among %d items", c.text, c.label, len(items))
		} else if got := e.apply(e.file, []protocol.TextEdit{*items[i].TextEdit.(*protocol.TextEdit)}); !strings.Contains(got, c.want) {
			t.Errorf("%s became %s", c.text, got)
		}
	}
}

func TestNickelCompletesOnlyInInterpolationsBesideAnExport(t *testing.T) {
	editors := []*editor{open(t, "-- main.ncl --\n\"${local.‸}\"\n-- main.tf --\nlocals { a = 1 }\n")}
	for _, text := range []string{
		`{ a = local.‸ }`, `{ a = "local.‸" }`, `{ a = "${1} local.‸" }`, `{ a = "$${local.‸}" }`, `{ a = "$‸{local}" }`, `# "${local.‸}"`,
		`{ a = "%{local.‸}" }`, `{ a = "${local.‸}%{suffix}" }`, `{ a = nix-s%"${local.‸}"% }`, `{ a = "${1}"‸ }`,
	} {
		editors = append(editors, openNickel(t, text))
	}
	for _, e := range editors {
		if items := e.nickelCompletions(); len(items) > 0 {
			t.Errorf("%d items in %s", len(items), e.text(e.file))
		}
	}
}

func TestNickelHover(t *testing.T) {
	for _, c := range []struct{ text, word, want string }{
		{`{ a = "😀 ${random_integer.port.res‸ult}" }`, "result", "number"},
		{"{ a = m%\"\n  ${1 + resource.random_integer.port.i‸d}\n\"% }", "id", "string"},
		{text: `{ a = "random_integer.port.res‸ult" }`},
		{text: `{ a = config.resource.random_integer.port.res‸ult }`},
		{text: `{ a = "%{n} ${random_integer.port.res‸ult}" }`},
	} {
		e := openNickel(t, c.text)
		got := call[*protocol.Hover](e, protocol.MethodTextDocumentHover, protocol.HoverParams{TextDocumentPositionParams: e.at()})
		if (got == nil) != (c.want == "") {
			t.Errorf("%s has the hover %v", c.text, got)
		} else if got != nil {
			signature, _, _ := strings.Cut(got.Contents.(*protocol.MarkupContent).Value, "\n")
			if word := e.textAt(e.file, *got.Range); !strings.HasSuffix(word, c.word) || !strings.Contains(signature, c.want) {
				t.Errorf("%s has %q on %q", c.text, signature, word)
			}
		}
	}
}

func TestNickelComputedReference(t *testing.T) {
	const (
		imports  = "let Schema = import \"./tf-ncl-schema.ncl\" in\n"
		computed = `Schema.TfNcl.provider_computed ["random_integer", "port", "result"]`
	)
	for text, want := range map[string]string{
		imports + `{ a = "${random_integer.‸port.result}", }`:         `{ a = ` + computed + `, }`,
		imports + `{ a = f "${ random_integer.port.result‸ }" }`:      `{ a = f (` + computed + `) }`,
		imports + `[‸"${resource.a.b[0].id}"]`:                        `[Schema.TfNcl.provider_computed ["resource", "a", "b", "0", "id"]]`,
		"# " + imports + `{ a = "${var.‸n}" }`:                        `{ a = { terraform_field_type = 'ProviderComputed, path = ["var", "n"] } }`,
		imports + `{ a = "${random_integer.‸port.result + 1}" }`:      "",
		imports + `{ a = "port ${random_integer.‸port.result}" }`:     "",
		imports + `{ a = "${random_integer.%{n}.‸result}" }`:          "",
		imports + `{ "${random_integer.‸port.result}" = 1 }`:          "",
		imports + `{ a = "x" ++ "${random_integer.‸port.result}" }`:   "",
		imports + `{ a = "${random_integer.‸port.result}" | String }`: "",
	} {
		e := openNickel(t, text)
		edits := e.editsByTitle()
		if want == "" {
			if len(edits) > 0 {
				t.Errorf("%s has the actions %v", text, edits)
			}
			continue
		}
		edit := edits["Write as a tf-ncl computed reference"]
		if edit == nil || len(edits) > 1 {
			t.Errorf("%s has the actions %v", text, edits)
			continue
		}
		e.applyAll(edit)
		if !strings.HasSuffix(e.text(e.file), "\n"+want+"\n") {
			t.Errorf("%s became %s", text, e.text(e.file))
		}
	}
}

func TestNickelIsOtherwiseSilent(t *testing.T) {
	e := openNickel(t, "let x=[\n  1,\n] in # one\n# two\n{\n  a   = \"${max(local.si‸zes, local.nope)} ${\",\n  b = \"%{x}\"\n}")
	if shown := e.published()[e.file]; len(shown) > 0 {
		t.Errorf("diagnostics: %v", shown)
	}
	at := e.at()
	params := map[string]any{
		"textDocument": at.TextDocument, "position": at.Position, "options": map[string]any{"tabSize": 2}, "context": map[string]any{},
		"range": protocol.Range{End: protocol.Position{Line: 7}}, "newName": "other",
	}
	served := []string{"completion", "hover", "selectionRange"}
	for method := range registry.requests {
		if name, ok := strings.CutPrefix(method, "textDocument/"); !ok || slices.Contains(served, name) {
			continue
		}
		var result json.RawMessage
		// Only a rename may refuse.
		if err := e.try(method, params, &result); err != nil && !strings.Contains(strings.ToLower(method), "rename") {
			t.Errorf("%s: %v", method, err)
		}
		if text := string(result); !slices.Contains([]string{"", "null", "[]"}, text) && !strings.Contains(text, `"data":[]`) && !strings.Contains(text, `"items":[]`) {
			t.Errorf("%s gives %s", method, text)
		}
	}
}
