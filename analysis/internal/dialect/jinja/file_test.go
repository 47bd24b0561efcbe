package jinja

import (
	"strings"
	"testing"

	"tfls/analysis/internal/dialect/jinja/python"
	"tfls/analysis/internal/dialect/jinja/render"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

func lowerText(text string) *File {
	options := render.Options{Variable: func(string) python.Value { return python.NewList("a", "b") }}
	return lower("/main.tf.j2", template.Parse(text), options, parse.Native, nil)
}

// unknownText holds templates that are valid for some output of the tags that read E.
var unknownText = []string{
	"locals {\n  a = \"x-{{ E }}\"\n  b = {{ E }}\n  c = 1{{ E }}\n  d = [{{ E }}]\n  e = 1 {{ E }} 2\n}\n",
	"locals {\n  {{ E }}\n  {{ E }} = 1\n  f = { {{ E }} }\n  g = {\n    {{ E }}\n  }\n}\n",
	"{{ E }}\nresource \"{{ E }}\" \"a\" {}\nresource \"a\" \"{{ E }}\" { {{ E }} }\n{{ E }} {\n}\n",
	"{{ E }}\n  a = 1\n}\n",
	"locals {\n  a = <<-EOT\n    {{ E }}\n    ${ {{ E }} }\n  EOT\n  b = f({{ E }}, 1).{{ E }}[{{ E }}]\n}\n",
	"locals {\n  a = [{% for x in E %}\"{{ x }}\"{{ ',' if not loop.last }}{% endfor %}]\n}\n",
	"locals {\n  a = {% if E %}1{% else %}2{% endif %}\n  b = [for {{ E }} in [] : 1]\n}\n",
	"{% if E %}\nresource \"a\" \"b\" {\n{% else %}\nresource \"a\" \"c\" {\n{% endif %}\n}\n",
	"{% if E %}\nmodule \"a\" {\n{% endif %}\n{% if not E %}\nmodule \"b\" {\n{% endif %}\n}\n",
	"\ufeff# {{ E }}\r\nlocals { /* {{ E }} */\r\n  a = \"é\"\r\n  {{- E }}\r\n}\r\n",
}

func TestUnknownTextIsNoSyntaxError(t *testing.T) {
	for _, text := range unknownText {
		for _, d := range lowerText(text).Diagnostics {
			t.Errorf("%q: %s", text, d.Summary)
		}
	}
}

func TestSpansLieOnTheTemplate(t *testing.T) {
	text := "{# a\nb #}{% macro m(n) -%}\n  size = local.n{{ n }}\n{% endmacro %}\n" +
		"{% for x in var.l %}\nthing \"{{ x }}\" {\n  {{ m(1) | indent(2) }}\n  tag = var.tag\n}\n{% endfor %}"
	var got []string
	syntax.Walk(lowerText(text).File.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Block:
			got = append(got, node.Label(0)+"<"+textAt(text, node.Labels[0].Span))
		case *syntax.GetAttr:
			got = append(got, node.Name.Name+"<"+textAt(text, node.Name.Span))
		}
		return true
	})
	want := "a<{{ x }} n1<n{{ n }} tag<tag b<{{ x }} n1<n{{ n }} tag<tag"
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzSourceMap(f *testing.F) {
	for _, text := range unknownText {
		f.Add(text)
	}
	f.Add("a = {{ var.l }}\nb = \"{{ var.l }}\"\nc = \"{{ var.l | tojson }}\"\nd = <<E\n{{ none }}\nE\ne = {{ 'x' }}\n")
	f.Add("{% macro m() %}b {\n{% endmacro %}{% for x in var.l %}{{ m() | trim }} {{ x }} = {{ var. \n}{% endfor %}")
	f.Fuzz(func(t *testing.T, text string) {
		file := lowerText(text)
		whole := syntax.Span{End: len(text)}
		check := func(span syntax.Span) syntax.Span {
			if span.Start > span.End || !whole.Covers(span) {
				t.Fatalf("the span %v is not within the %d bytes of the template", span, len(text))
			}
			return span
		}
		syntax.Remap(file.File.Body, check)
		for _, d := range file.Diagnostics {
			check(d.Span)
			for _, fix := range d.Fixes {
				check(fix.Edits[0].Span)
			}
		}
	})
}

func BenchmarkLower(b *testing.B) {
	text := "{% for i in range(200) %}\nresource \"a\" \"n{{ i }}\" {\n  zones = {{ var.l | tojson }}\n  name = \"{{ E }}-${var.x}\"\n}\n{% endfor %}\n"
	b.ReportAllocs()
	for b.Loop() {
		lowerText(text)
	}
}
