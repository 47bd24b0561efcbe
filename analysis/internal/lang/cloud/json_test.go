package cloud

import (
	"math/rand/v2"
	"strings"
	"testing"

	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

func TestTemplatesAreReadAsJSON(t *testing.T) {
	for text, want := range map[string]struct{ valid, spliced bool }{
		`{"a": "x${b}y", "c": ["\"${d}"]}`:         {true, false},
		"\ufeff{\"a\":\r\n\t\"é${ b }\"}\r\n":      {true, false},
		`{"a": ${~ b ~}, "c": "$${aws:username}"}`: {true, true},
		`[%{ for a in b }"${a}",%{ endfor } "z"]`:  {true, true},
		`["%{ if a }x%{ else }y%{ endif }"]`:       {true, true},
		`{"a": "${b}",}`:                           {false, false},
		`[1 ${more}]`:                              {false, true},
	} {
		file := parse.Template("", text).File
		if got := ParseTemplate(file, file.Template); (got.Fault == nil) != want.valid || got.Spliced != want.spliced {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestNodesOfAnyTemplateLieInItsText(t *testing.T) {
	pieces := strings.Fields(`{ } [ ] " " "a" : , \ ${a} ${~a~} ${ $${ %{if~a} %{else} %{endif} 1 é ${jsonencode(a)} ` + "\x7f")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := ""
		for range random.IntN(12) {
			text += strings.Replace(pieces[random.IntN(len(pieces))], "if~", "if ", 1)
		}
		file := parse.Template("", text).File
		if file.Template == nil {
			continue
		}
		syntax.Walk(ParseTemplate(file, file.Template).Expr, func(node syntax.Node) bool {
			if span := node.Range(); span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%q has a node at %v", text, span)
			}
			return true
		})
	}
}
