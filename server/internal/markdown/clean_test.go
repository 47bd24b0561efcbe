package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

func TestClean(t *testing.T) {
	for source, want := range map[string]string{
		"A **bold** `a_b`\nand [link](https://a.test/x).": "A **bold** `a_b` and [link](https://a.test/x).",
		"[run](command:x) [page](/docs/a.html)":           "run page",
		"[run]\n\n[run]: command:x":                       "run",
		"arn:<region>:x &lt;b&gt;":                        `arn:\<region\>:x \<b\>`,
		"<script>\nalert(1)\n</script>\n\ntext":           "text",
		"One of:\n* `a` - first\n* b":                     "One of:\n\n- `a` - first\n- b",
	} {
		if got := Clean(source); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestCleanLeavesNothingActive(t *testing.T) {
	pieces := []string{
		"[", "]", "(", ")", "](command:x)", "](https://a.test)", "<", ">", "<b>", "<a href=x>", "<command:x>", "!", "`", "``", "```", "\\",
		"*", "**", "\n", "\n\n", "    ", "- ", "> ", "a", " ", "&lt;", "&#91;", "&#10;", "[a]: command:x", "[a]", "\t",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var source strings.Builder
		for range 12 {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		cleaned := Clean(source.String())
		_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader([]byte(cleaned))), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
			link, isLink := node.(*ast.Link)
			switch kind := node.Kind(); {
			case isLink && !strings.HasPrefix(string(link.Destination), "https://a.test"),
				kind == ast.KindRawHTML, kind == ast.KindHTMLBlock, kind == ast.KindImage, kind == ast.KindAutoLink:
				t.Fatalf("%q gives %q, which holds a %s", source.String(), cleaned, kind)
			}
			return ast.WalkContinue, nil
		})
	}
}
