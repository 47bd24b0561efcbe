package markdown

import "testing"

func TestTextStaysText(t *testing.T) {
	for got, want := range map[string]string{
		Escape("The subnet_id - one of 2."):  "The subnet_id - one of 2.",
		Escape("![x](command:run) <b>&amp;"): `!\[x\](command:run) \<b\>\&amp;`,
		Escape("*a* _b_ `c` \\"):             "\\*a\\* \\_b\\_ \\`c\\` \\\\",
		Escape("# a\n - b\n1. c\n==="):       "\\# a\n \\- b\n1\\. c\n\\===",
		Code("a"):                            "`a`",
		Code("`a\n``b"):                      "``` `a ``b ```",
		CodeBlock("hcl", "a\n"):              "```hcl\na\n```",
		CodeBlock("", "```\nb"):              "````\n```\nb\n````",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
