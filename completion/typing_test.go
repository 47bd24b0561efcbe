package completion_test

import (
	"strings"
	"testing"
	"unicode"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/completion"
)

var typed = map[string]string{
	"main.tf": `resource "aws_eip" "a" {
  tags = { "é" = "${var.server.host}", (a) = [for k, v in var.rules : v.peers[*].cidr if !k] }
  dynamic "x" { content { y = provider::aws::arn_parse(<<E
%{ if x.key }${local.tags["team"]}%{ endif }
E
  ) } }
  lifecycle { ignore_changes = [tags["a"]] }
}
module "m" {
  source    = "./modules/net"
  providers = { aws = aws.west }
}
moved { to = module.net[0].a.b }
variable "v" { type = object({ a = optional(any, {}) }) }
`,
	"main.tf.json":     `{"resource": {"aws_eip": [{"a": {"tags": {"\u00e9": "${f(\"a\").b}"}, "depends_on": ["a.b"]}}]}, "module": {"m": {"source": ".\/m"}}}`,
	"main.tf.j2":       "{% for n in var.zones %}\nresource \"aws_eip\" \"{{ n }}\" { {{ x }} = var.{{ y }}.a }\n{% endfor %}{# c #}",
	"terraform.tfvars": "server = { tls = { cert = \"a\" } }\r\n",
	"a.tftest.hcl":     "run \"a\" {\n  variables { size = run.a.b }\n  providers = { a = a.b }\n}\n",
	"a.tftpl":          "%{ for a in b }${a.c(d)}%{ endfor }",
}

// Each text is cut short at every offset outside a word, as when it is first typed, and also left whole.
func TestEditsAreSoundAtEveryOffset(t *testing.T) {
	p := analysistest.Write(t, declarations)
	workspace, err := analysis.NewWorkspace(p.Options)
	if err != nil {
		t.Fatal(err)
	}
	for name, whole := range typed {
		path, offered := p.Path(name), 0
		// An editor checks what it opens, and completion leans on that.
		if _, err := workspace.Snapshot(map[string]string{path: whole}).Check(t.Context(), p.Dir); err != nil {
			t.Fatal(err)
		}
		for offset, r := range whole {
			if unicode.IsLetter(r) && offset > 0 && unicode.IsLetter(rune(whole[offset-1])) {
				continue
			}
			for _, text := range []string{whole[:offset], whole} {
				snapshot := workspace.Snapshot(map[string]string{path: text})
				list, err := completion.At(t.Context(), snapshot, path, offset)
				if _, callErr := snapshot.CallAt(t.Context(), path, offset); err != nil || callErr != nil {
					t.Fatal(err, callErr)
				}
				offered += len(list.Candidates)
				for _, c := range list.Candidates {
					if !c.Replace.Touches(offset) || c.Replace.End > len(text) || strings.ContainsAny(text[c.Replace.Start:c.Replace.End], "\r\n") || strings.Contains(c.Label+c.Insert+c.Detail, "tflscursor") {
						t.Errorf("%s‸%s: %+v", text[:offset], text[offset:], c)
						break
					}
				}
			}
		}
		if offered == 0 {
			t.Errorf("nothing is offered anywhere in %s", name)
		}
	}
}
