package parse

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
)

var rounds = flag.Int("rounds", 1000, "random texts for each place in TestRandomTokens")

// Short runs of tokens reach the corners of the grammar far sooner than a fuzzer's bytes do.
func TestRandomTokens(t *testing.T) {
	text := []string{
		"$", "%", "${", "%{", "{", "}", "~", "~}", "${~", "a", " ", "  ", "\n", "\r\n", `\`, `"`, "E", "\t", "é", `\n`, "#",
		"${a}", "${~a~}", "%{if a}", "%{~ else ~}", "%{endif}", "%{for v in a~}", "%{endfor}",
	}
	code := []string{
		"a", "b", " ", "\n", "(", ")", "[", "]", "{", "}", ",", ".", "*", "=", ":", "?", "-", "!", "1", "e", "0", `""`, `"`, `"${`,
		"for v in a :", " if ", "=>", "...", "::", "/**/", "/*\n*/", "#\n", "null", "<<E\nE\n", "<<E\n", "<", "~}", "b {", " = ",
	}
	data := []string{"{", "}", "[", "]", ",", ":", `"`, `"rule"`, `"variable":`, `"refs":`, `"${a"`, `\`, "1", "null", "\n", " ", "/"}
	native := func(t *testing.T, text string) { checkNative(t, text) }
	for name, c := range map[string]struct {
		check   func(*testing.T, string)
		pattern string
		tokens  []string
	}{
		"template": {checkTemplate, "|", text},
		"quoted":   {native, "a = \"|\"\nb = 1\n", text},
		"heredoc":  {native, "a = <<E\n|\nE\nb = 1\n", text},
		"indented": {native, "a = <<-E\n  |\n   x\nE\nb = 1\n", text},
		"value":    {native, "a = |\n", code},
		"index":    {native, "a = a[|]\n", code},
		"object":   {native, "a = {|}\n", code},
		"call":     {native, "r {\n  a = f(|)\n}\n", code},
		"sequence": {native, "a = \"${|}\"\n", code},
		"body":     {native, "a {|}", code},
		"file":     {native, "|", code},
		"json":     {checkJSON, "{|}", data},
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(7, 8))
			for range *rounds {
				var run strings.Builder
				for range 1 + random.IntN(8) {
					run.WriteString(c.tokens[random.IntN(len(c.tokens))])
				}
				c.check(t, strings.Replace(c.pattern, "|", run.String(), 1))
			}
		})
	}
}
