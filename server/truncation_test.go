package server

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"

	"tfls/analysis/syntax"
)

const everyKind = `
-- main.tf --
variable "v" { type = map(object({ a = optional(number, 1) })) }
resource "tls_cert_request" "r" {
  for_each = var.v
  dynamic "subject" {
    for_each = [for k, x in var.v : "é${k}" if x.a > 0]
    content { country = subject.value }
  }
  lifecycle { ignore_changes = [uris] }
}
module "m" {
  source = "./m"
  i = <<-E
    %{ if true }${templatefile("t.tftpl", { n = var.v })}%{ endif }
  E
}
output "o" { value = try(module.m.o, values(tls_cert_request.r)[*].id) } # 😀
-- more.tf.json --
{"locals": {"j": ["\u00e9${var.v[\"k\"].a}", null]}}
-- j/main.tf.j2 --
{% for n in [1] %}locals { a{{ n }} = path.root }{% endfor %}
-- terraform.tfvars --
v = { k = { a = 2 } }
-- a.tftest.hcl --
run "r" {
  assert { condition = output.o != var.v }
}
-- t.tftpl --
%{ for x in n }${x.a}%{ endfor }
-- m/main.tf --
variable "i" {}
output "o" { value = "${var.i}" }
-- old/main.tf --
variable "l" { type = "list" }
locals { m { a = "${element(var.l, 0)}" } }
-- p/Pulumi.yaml --
name: p
runtime: yaml
variables:
  a: {fn::join: ["", ["${b}"]]}
  b: x
  c: |
    é ${r.input} $${d}
resources:
  r:
    type: pulumi:index:Stash
    properties: {input: '${b}'}
-- p/Pulumi.dev.yaml --
config: {"p:d": 1}
-- q/Main.json --
{"resources": {"r": {"type": "a:B"}}, "outputs": {"o": "\u00e9${r.id}"}}
`

// anyParams has the parameters of every request about a place.
func anyParams(document uri.URI, at protocol.Position) map[string]any {
	return map[string]any{
		"textDocument": map[string]any{"uri": document}, "position": at, "positions": []protocol.Position{at},
		"range":   protocol.Range{Start: protocol.Position{Line: at.Line}, End: at},
		"context": map[string]any{"includeDeclaration": true, "diagnostics": []any{}, "triggerKind": 1},
		"newName": "renamed", "query": "o", "options": map[string]any{"tabSize": 2},
	}
}

// askEverything sends each registered request, and hands the first item of each answer to the requests that follow it up.
// A refusal is fine. A panic or a hang fails the test.
func (e *editor) askEverything(name string, offset int) (answers int) {
	e.t.Helper()
	ask := func(method string, params any) (result json.RawMessage) {
		if err := e.try(method, params, &result); errors.Is(err, context.DeadlineExceeded) {
			e.t.Fatalf("%s hangs at %d in\n%s", method, offset, e.text(name))
		} else if err == nil {
			answers++
		} else if strings.Contains(err.Error(), "a bug in tfls") {
			e.t.Fatalf("%v\nat %d in %s:\n%s", err, offset, name, e.text(name))
		}
		return result
	}
	params := anyParams(e.uri(name), e.mapper(name).Position(offset))
	methods := slices.Sorted(maps.Keys(registry.requests))
	for _, method := range methods {
		result := ask(method, params)
		var list struct{ Items []json.RawMessage }
		if json.Unmarshal(result, &list.Items) != nil {
			_ = json.Unmarshal(result, &list)
		}
		for _, next := range methods {
			// completionItem/resolve follows textDocument/completion, and callHierarchy/… follows prepareCallHierarchy.
			subject, action, _ := strings.Cut(strings.ToLower(next), "/")
			switch {
			case len(list.Items) == 0 || next == method || !strings.HasSuffix(strings.ToLower(method), strings.TrimSuffix(subject, "item")):
			case action == "resolve":
				ask(next, list.Items[0])
			default:
				ask(next, map[string]any{"item": list.Items[0]})
			}
		}
	}
	return answers
}

var richClient = []option{
	capability("textDocument.completion.completionItem.snippetSupport", true),
	capability("textDocument.codeAction.codeActionLiteralSupport.codeActionKind.valueSet", []string{"quickfix", "refactor", "source"}),
	capability("textDocument.hover.contentFormat", []string{"markdown"}),
	capability("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport", true),
	capability("textDocument.rename.prepareSupport", true),
}

// The corpus tests try every offset.
func TestEveryRequestAtSomeOffsets(t *testing.T) { askInTruncatedFiles(t, 17) }

// askInTruncatedFiles asks at each stride of a file: first with the file cut there, and then in the whole of it.
func askInTruncatedFiles(t *testing.T, stride int) {
	for _, file := range txtar.Parse([]byte(everyKind)).Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			e := open(t, everyKind, richClient...)
			whole, answers := string(file.Data), 0
			for offset := range whole {
				if offset%stride == 0 {
					e.edit(file.Name, syntax.Span{End: len(e.text(file.Name))}, whole[:offset])
					answers += e.askEverything(file.Name, offset)
				}
			}
			e.openText(file.Name, whole)
			for offset := range whole {
				if offset%stride == 0 {
					e.askEverything(file.Name, offset)
				}
			}
			if answers < len(whole)/stride*len(registry.requests)/2 {
				t.Errorf("only %d answers", answers)
			}
		})
	}
}
