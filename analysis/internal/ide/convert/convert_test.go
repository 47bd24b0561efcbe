package convert_test

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"tfls/analysis"
)

type conversionCase struct{ name, file, from, to, note string }

func (c conversionCase) run(t *testing.T, file string, normalize func(*testing.T, string) string) {
	t.Run(c.name, func(t *testing.T) {
		got := converted(t, cmp.Or(c.file, file), c.from)
		if normalize(t, got.Text) != normalize(t, c.to) {
			t.Errorf("got\n%s\nwant\n%s", got.Text, c.to)
		}
		if (len(got.Notes) > 0) != (c.note != "") || c.note != "" && !strings.Contains(got.Notes[0].Message, c.note) {
			t.Errorf("notes are %v, want %q", got.Notes, c.note)
		}
	})
}

func TestToJSON(t *testing.T) {
	for _, c := range []conversionCase{
		{name: "empty file", to: `{}`},
		{name: "only a comment", from: "# note\n", to: `{"//": "note"}`},
		{name: "BOM and CRLF", from: "\ufeff# é\r\nlocals {\r\n\ta = f(\r\n\t\t1, # one\r\n\t)\r\n}\r\n", to: `{"locals": {"//": "é", "a": "${f(\n1, # one\n)}"}}`},
		{name: "numbers", from: "locals {\n a = [007, -1.50, 1e3, - 2, 12345678901234567890123]\n}", to: `{"locals": {"a": [7, -1.50, 1e3, "${- 2}", 12345678901234567890123]}}`},
		{name: "no HTML escapes", from: `locals { a = 1 < 2 && true }`, to: `{"locals": {"a": "${1 < 2 && true}"}}`},
		{name: "stripped to one interpolation", from: `locals { a = " ${~ 1}" }`, to: `{"locals": {"a": "${1}${\"\"}"}}`},
		{name: "keys are templates", from: `locals { a = { "$${k}" = 1, 2 = 2, "//" = 3 } }`, to: `{"locals": {"a": {"$${k}": 1, "2": 2, "//": 3}}}`},
		{name: "keys that may repeat", from: "locals {\n a = { k = 1, k = 2 }\n b = { (local.k) = 1 }\n}", to: `{"locals": {"a": "${{ k = 1, k = 2 }}", "b": "${{ (local.k) = 1 }}"}}`},
		{name: "heredoc ends an expression", from: "locals {\n a = true ? \"\" : <<X\n  y\nX\n}", to: `{"locals": {"a": "${true ? \"\" : <<X\n  y\nX\n}"}}`},
		{name: "computed default", from: `variable "a" { default = { "$${k}" = 60 * 60, l = [for x in [1] : "v${x}"] } }`, to: `{"variable": {"a": {"default": {"${k}": 3600, "l": ["v1"]}}}}`},
		{name: "variables file", file: "a.auto.tfvars", from: "a = \"$${x}\" # why\nb = <<X\n%%{y}\nX\n", to: `{"//": "a: why", "a": "${x}", "b": "%{y}\n"}`},
		{
			name: "providers of a module",
			from: "module \"m\" {\n source = \"./m\"\n providers = { aws.a = aws.b, aws = aws }\n depends_on = [\"a.b\"]\n}",
			to:   `{"module": {"m": {"source": "./m", "providers": {"aws.a": "aws.b", "aws": "aws"}, "depends_on": ["a.b"]}}}`,
		},
		{
			name: "configuration aliases",
			from: "terraform {\n required_providers {\n aws = { configuration_aliases = [aws.a] }\n }\n}",
			to:   `{"terraform": {"required_providers": {"aws": {"configuration_aliases": ["aws.a"]}}}}`,
		},
		{
			name: "comments",
			from: "# Licence\n\n/* Two\n   lines */\nlocals { // brace\n a = [\n 1, # one\n ]\n # end\n} # after\n",
			to:   `{"//": "Licence", "locals": {"//": ["Two", "  lines", "brace", "a: one", "end", "after"], "a": [1]}}`,
		},
		{
			name: "ignore comment", from: "locals {\n a = b # tfls:ignore syntax\n}",
			to: `{"locals": {"//": "tfls:ignore syntax", "a": "${b}"}}`, note: "covers its whole block",
		},
		{
			name: "plain and dynamic blocks of an argument",
			from: "resource \"aws_route_table\" \"r\" {\n route { gateway_id = \"a\" }\n dynamic \"route\" {\n for_each = []\n content {}\n }\n}",
			to:   `{"resource": {"aws_route_table": {"r": {"dynamic": {"route": [{"for_each": [0], "iterator": "_", "content": {"gateway_id": "a"}}, {"for_each": [], "content": {}}]}}}}}`,
		},
		{
			name: "no schema", from: "resource \"acme_x\" \"r\" {\n rules = [{ a = 1 }]\n # why\n disk { b = 2 }\n}",
			to: `{"resource": {"acme_x": {"r": {"//": "disk: why", "rules": "${[{ a = 1 }]}", "disk": [{"b": 2}]}}}}`, note: "resource.acme_x.disk",
		},
		{
			name: "runs keep their order", file: "a.tftest.hcl",
			from: "run \"b\" {\n command = plan\n providers = { aws = aws.x }\n plan_options { target = [a.b] }\n}\nrun \"a\" {}",
			to:   `{"run": [{"b": {"command": "plan", "providers": {"aws": "aws.x"}, "plan_options": {"target": ["a.b"]}}}, {"a": {}}]}`,
		},
		{
			name: "encryption", file: "main.tofu",
			from: "terraform {\n encryption {\n method \"aes_gcm\" \"m\" { keys = key_provider.pbkdf2.k }\n state { method = method.aes_gcm.m }\n }\n}",
			to:   `{"terraform": {"encryption": {"method": {"aes_gcm": {"m": {"keys": "${key_provider.pbkdf2.k}"}}}, "state": {"method": "method.aes_gcm.m"}}}}`,
		},
		{
			name: "argument written as a block", from: "resource \"aws_vpc\" \"r\" {\n tags { a = 1 }\n}",
			to: `{"resource": {"aws_vpc": {"r": {"tags": {"a": 1}}}}}`, note: "written as a block",
		},
		{
			name: "variable in a backend", from: "terraform {\n backend \"local\" { path = var.p }\n}",
			to: `{"terraform": {"backend": {"local": {"path": "${var.p}"}}}}`, note: "only OpenTofu",
		},
	} {
		c.run(t, "main.tf", compact)
	}
}

func TestToHCL(t *testing.T) {
	for _, c := range []conversionCase{
		{name: "empty", from: `[]`},
		{name: "arrays at every level", from: `[{"variable": [{"a": [{}]}, {"b": null}]}, {"variable": {"c": {}}}]`, to: "variable \"a\" {}\n\nvariable \"c\" {}\n"},
		{name: "byte order mark", from: "\ufeff{\"locals\": {}}", to: "locals {}\n"},
		{name: "JSON escapes", from: `{"locals": {"a": "\u0024{1 \u003e 2}", "b": "\\n\"\u0007"}}`, to: "locals {\n  a = 1 > 2\n  b = \"\\\\n\\\"\\u0007\"\n}\n"},
		{name: "line break in an interpolation", from: `{"locals": {"a": "${ # why\n1 +\n2}"}}`, to: "locals {\n  # why\n  a = (1 +\n  2)\n}\n"},
		{name: "keys", from: `{"locals": {"a": {"for": 1, "a b": 2, "${local.k}": 3, "x${1}": 4}}}`, to: "locals {\n  a = {\n    \"for\"     = 1\n    \"a b\"     = 2\n    (local.k) = 3\n    \"x${1}\"   = 4\n  }\n}\n"},
		{name: "indented lines", from: `{"locals": {"a": "  EOT\n  y\n"}}`, to: "locals {\n  a = <<EOT_\n  EOT\n  y\nEOT_\n}\n"},
		{name: "variables file", file: "a.tfvars.json", from: `{"//": "Shared", "a": ["${x}"]}`, to: "# Shared\n\na = [\"$${x}\"]\n"},
		{name: "generator's metadata", from: `{"output": {"o": {"//": {"path": "a/b"}, "value": 1}}}`, to: "# {\"path\":\"a/b\"}\noutput \"o\" {\n  value = 1\n}\n"},
		{name: "line breaks in a comment", from: `{"//": "a\nb = 1\rc"}`, to: "# a\n# b = 1\n# c\n"},
		{
			name: "blocks of a backend", from: `{"terraform": {"backend": {"remote": {"workspaces": {"name": "w"}}}}}`,
			to: "terraform {\n  backend \"remote\" {\n    workspaces {\n      name = \"w\"\n    }\n  }\n}\n",
		},
		{
			name: "provider chosen in a split body", from: `{"resource": {"aws_instance": {"r": [[{"timeouts": {}}, {"provider": "acme"}]]}}}`,
			to: "resource \"aws_instance\" \"r\" {\n  timeouts = {}\n  provider = acme\n}\n", note: "resource.aws_instance.timeouts",
		},
		{
			name: "no schema", from: `{"resource": {"acme_x": {"r": {"tags": {}, "disk": [{"part": [{}]}], "nic": {}, "nic": {}}}}}`,
			to: "resource \"acme_x\" \"r\" {\n  tags = {}\n\n  disk {\n    part {}\n  }\n\n  nic {}\n\n  nic {}\n}\n", note: "written as an argument",
		},
		{name: "JSON in a native file", file: "main.tf", from: `{"resource": {"aws_instance": {"r": {"timeouts": {}}}}}`, to: "resource \"aws_instance\" \"r\" {\n  timeouts {}\n}\n"},
	} {
		c.run(t, "main.tf.json", func(_ *testing.T, text string) string { return text })
	}
}

func TestDynamicBlockWithoutSchema(t *testing.T) {
	const nested = `{"resource": {"acme_x": {"r": {"a": {"b": [{"dynamic": {"c": {"for_each": [1], "content": {"d": "${c.value}"}}}}]}}}}}`
	if errors := errorsIn(t, "main.tf.json", nested); len(errors) > 0 {
		t.Errorf("the iterator is not in scope: %q", errors)
	}
	if errors := errorsIn(t, "main.tf.json", strings.Replace(nested, "c.value", "e.value", 1)); len(errors) != 1 {
		t.Errorf("want one undeclared name, got %q", errors)
	}
	if text := converted(t, "main.tf.json", nested).Text; !strings.Contains(text, "  a {\n    b {\n      dynamic \"c\" {") {
		t.Errorf("converted to\n%s", text)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ file, text, at, want string }{
		{"main.tf", "locals {\n a = [\n}", "", ""},
		{"main.tf", `resource "a" {}`, "resource", "takes a type and a name"},
		{"main.tf", `resourc "a" "b" {}`, "resourc", "not expected at the top"},
		{"main.tf", `variable "a" { default = var.b }`, "var.b", "only a literal value"},
		{"main.tf", `variable "a" { default = 1 / 0 }`, "1 / 0", "infinite"},
		{"main.tf", `variable "a" { default = [for a in [] : [for b in [] : [for c in [] : [for d in [] : 1]]]] }`, "[for a", "more than 3 loops"},
		{"main.tf", `resource "a" "b" { lifecycle = {} }`, "lifecycle", "written as an argument"},
		{"main.tf", "resource \"a\" \"b\" {\n x = 1\n x {}\n}", "x {", "both an argument and a block"},
		{"a.tfvars", `a = upper("x")`, "upper", "only a literal value"},
		{"main.tf.json", `{"locals": {"a b": 1}}`, "a b", "not a name"},
		{"main.tf.json", `{"$schema": "x"}`, "$schema", "not expected at the top"},
		{"main.tf.json", `{"locals": {"a": 1, "a": 2}}`, "a", "already set"},
		{"main.tf.j2", `locals {}`, "", "files are converted"},
	} {
		snapshot, path := alone(t, c.file, c.text)
		_, err := snapshot.Convert(path)
		refusal, ok := errors.AsType[*analysis.ConversionRemark](err)
		if !ok || !strings.Contains(refusal.Message, c.want) || !strings.HasPrefix(c.text[refusal.Span.Start:], c.at) {
			t.Errorf("%s: got %#v, want %q at %q", c.text, err, c.want, c.at)
		}
	}
}

func TestResultPaths(t *testing.T) {
	for from, to := range map[string]string{"a.tf": "a.tf.json", "a.tofu": "a.tofu.json", "a.auto.tfvars": "a.auto.tfvars.json", "a.tftest.hcl": "a.tftest.json"} {
		there, back := filepath.Base(converted(t, from, "").Path), filepath.Base(converted(t, to, "{}").Path)
		if there != to || back != from {
			t.Errorf("%s goes to %s, and %s to %s", from, there, to, back)
		}
	}
}

func TestOpenTofuEvaluatesBackendSettings(t *testing.T) {
	path := filepath.Join(tempDir(t), "main.tf.json")
	open := map[string]string{path: `{"terraform": {"backend": {"local": {"path": "${var.p}"}}}}`}
	for flavor, want := range map[analysis.Flavor]string{analysis.OpenTofu: "path = var.p", analysis.Terraform: `path = "$${var.p}"`} {
		if got := must(workspace(t, flavor).Snapshot(open).Convert(path)).Text; !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s", flavor, got)
		}
	}
}
