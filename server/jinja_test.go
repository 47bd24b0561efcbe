package server

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const jinjaVariables = "\n-- variables.tf --\nvariable \"zones\" {\n  description = \"Where to run.\"\n  default     = [\"a\"]\n}\nvariable \"tags\" { default = { team = \"x\" } }\nresource \"random_pet\" \"p\" {}\n"

// inEachJinjaLayout opens a template as a .tf.j2 file, and as a file of a Jinjaform project.
func inEachJinjaLayout(t *testing.T, template string, test func(*editor)) {
	for name, start := range map[string]string{"j2": "-- main.tf.j2 --\n", "jinjaform": "-- .jinjaformrc --\n-- main.tf --\n"} {
		t.Run(name, func(t *testing.T) { test(open(t, start+template+jinjaVariables, takesActions)) })
	}
}

func TestJinjaCompletion(t *testing.T) {
	for _, c := range []struct{ template, label, want string }{
		{"{% for z in var.zones %}\noutput \"o{{ z }}\" { value = random_pet.p.sep‸ }\n{% endfor %}", "separator", "p.separator }"},
		{"{% if false %}\nresource \"random_pet\" \"q\" {\n  len‸\n}\n{% endif %}", "length", "length ="},
		{"locals { a = {{ var.zo‸ | tojson }} }", "zones", "{{ var.zones | tojson }}"},
		{"locals { a = \"😀{{ var.‸ }}\" }", "zones", "{{ var.zones }}"},
		{"{% for z in var.‸ %}\n{% endfor %}", "zones", "in var.zones %}"},
		{"locals { a = {{ var.‸\n}", "zones", "{{ var.zones\n"},
		{"locals { a = \"{{ var.tags.‸ }}\" }", "team", "var.tags.team }}"},
	} {
		inEachJinjaLayout(t, c.template, func(e *editor) {
			items := e.offered()
			i := slices.IndexFunc(items, func(item protocol.CompletionItem) bool { return item.Label == c.label })
			if i < 0 {
				e.t.Fatalf("%q is not among %d items in\n%s", c.label, len(items), c.template)
			}
			e.apply(e.file, []protocol.TextEdit{*items[i].TextEdit.(*protocol.TextEdit)})
			e.expectText(e.file, c.want)
		})
	}
}

func TestJinjaHoverAndDefinition(t *testing.T) {
	for _, template := range []string{
		"{% for n in [1, 2] %}\nlocals { a{{ n }} = var.zo‸nes }\n{% endfor %}",
		"{% if false %}\nlocals { a = var.zo‸nes }\n{% endif %}",
		"locals { a = {{ var.zo‸nes | tojson }} }",
		"{% for z in var.zo‸nes %}\n{% endfor %}",
	} {
		inEachJinjaLayout(t, template, func(e *editor) {
			found := call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()})
			if len(found) != 1 || e.nameOf(found[0].URI) != "variables.tf" || !strings.Contains(e.textAt("variables.tf", found[0].Range), "zones") {
				e.t.Fatalf("got %v in\n%s", found, template)
			}
			if content, text := hoverOf(e); text != "var.zones" || !strings.Contains(content.Value, "Where to run.") {
				e.t.Errorf("got %q on %q in\n%s", content.Value, text, template)
			}
		})
	}
}

func TestJinjaPythonValueIsFixedWithToJSON(t *testing.T) {
	for _, template := range []string{"locals { a = {{ var.‸zones }} }", `locals { a = "{{ var.‸zones }}" }`} {
		inEachJinjaLayout(t, template, func(e *editor) {
			actions := e.codeActions()
			if len(actions) == 0 || !strings.Contains(actions[0].Title, "tojson") {
				e.t.Fatalf("got %+v", actions)
			}
			e.applyAll(actions[0].Edit)
			e.expectText(e.file, "locals { a = {{ var.zones | tojson }} }")
			e.expectCodes()
		})
	}
}

func TestFormattingLeavesJinjaTemplatesAlone(t *testing.T) {
	for _, template := range []string{"locals {\na=\"{{ 1 }}\"\n# {% set b = 1 %}\n‸}", "locals {\na={{1}}\n‸}", "{# c #}\nlocals {\na=1\n‸}"} {
		inEachJinjaLayout(t, template, func(e *editor) {
			for _, method := range []string{protocol.MethodTextDocumentFormatting, protocol.MethodTextDocumentRangeFormatting} {
				params := anyParams(e.uri(e.file), e.at().Position)
				params["range"] = protocol.Range{End: e.at().Position}
				if edits := call[[]protocol.TextEdit](e, method, params); len(edits) > 0 {
					e.t.Errorf("%s: %v", method, edits)
				}
			}
		})
	}
}
