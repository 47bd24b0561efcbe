package syntax_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

const source = `a = f(-x.y, [(1)], {k = z[*].n[i]})
b {
  c = "t%{if p}${q}%{else}e%{endif}%{for v in vs}${v}%{endfor}"
}
d = {for k, v in m : k => v ? 1 : 2 + 3 if w}
`

func kind(node syntax.Node) string { return strings.TrimPrefix(fmt.Sprintf("%T", node), "*syntax.") }

func TestWalkIsInSourceOrderAndAllocatesNothing(t *testing.T) {
	body := parse.Native("main.tf", source, nil).File.Body
	var names []string
	syntax.Walk(body, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Name); ok {
			names = append(names, name.Name)
		}
		return true
	})
	if got := strings.Join(names, " "); got != "x z i p q vs v m k v w" {
		t.Errorf("got %s", got)
	}
	if n := testing.AllocsPerRun(5, func() { syntax.Walk(body, func(syntax.Node) bool { return true }) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestPathTo(t *testing.T) {
	body := parse.Native("main.tf", source, nil).File.Body
	for before, want := range map[string]string{
		"-x.y": "Body Attribute Call Unary GetAttr",
		"f(-x": "Body Attribute Call Unary GetAttr Name",
		"z[*]": "Body Attribute Call Object Splat Index GetAttr SplatItem",
		"${q":  "Body Block Body Attribute Template TemplateIf Template Name",
		"\nb":  "Body Block",
	} {
		var kinds []string
		for _, node := range syntax.PathTo(body, strings.Index(source, before)+len(before)) {
			kinds = append(kinds, kind(node))
		}
		if got := strings.Join(kinds, " "); got != want {
			t.Errorf("after %q: got %s, want %s", before, got, want)
		}
	}
}

func TestRemapMovesEverySpanOfACopy(t *testing.T) {
	body := parse.Native("main.tf", source, nil).File.Body
	want := parse.Native("main.tf", "\n\n"+source, nil).File.Body
	want.Start = 2
	if got := syntax.Remap(body, func(span syntax.Span) syntax.Span { return span.Shift(2) }); !reflect.DeepEqual(got, want) {
		t.Error("the shifted tree differs from the tree of the shifted text")
	}
	if !reflect.DeepEqual(body, parse.Native("main.tf", source, nil).File.Body) {
		t.Error("the original changed")
	}
}
