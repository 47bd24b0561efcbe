package convert_test

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis"
)

var fragments = []string{
	"a", " ", "  ", "\t", "\n", "\n", "\r\n", "$", "%", "{", "}", "$${", "%%{", `\\`, `\n`, `\"`, `\u0024`, `\u0025`, "é", "😀", "\u00a0", "EOT", "#", "~",
	"${n}", "${~ n ~}", `${"$"}`, "${[n][0] /* c */}", "${\nn\n}", `${{ k = "}" }.k}`, "${<<I\n i\nI\n}",
	"%{ if n > 0 }y%{ else }n%{ endif }", "%{~ for i, v in [n] ~} ${v} %{~ endfor }", "%{ if true }${n}%{ endif }",
}

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(7) {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return text.String()
}

// localValue evaluates local.a with HCL itself.
func localValue(name, text string) (cty.Value, bool) {
	file, diagnostics := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
	if strings.HasSuffix(name, ".json") {
		file, diagnostics = hcljson.Parse([]byte(text), name)
	}
	if diagnostics.HasErrors() {
		return cty.NilVal, false
	}
	content, _ := file.Body.Content(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "locals"}}})
	attributes, _ := content.Blocks[0].Body.JustAttributes()
	value, diagnostics := attributes["a"].Expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"n": cty.NumberIntVal(7)}})
	return value, !diagnostics.HasErrors()
}

func TestTemplatesKeepTheirValues(t *testing.T) {
	random, w, dir := rand.New(rand.NewPCG(1, 2)), workspace(t, analysis.AnyFlavor), tempDir(t)
	forms := []string{`"@"`, "<<X\n@\nX", "<<-X\n  @\n   @\n  X", `{ "@" = ["@"] }`, `"@@\n@\n"`}
	tried := 0
	for i := 0; i < 2500; i++ {
		value := ""
		for j, piece := range strings.Split(forms[i%len(forms)], "@") {
			if j > 0 {
				value += randomText(random)
			}
			value += piece
		}
		original := "locals {\n  a = " + value + "\n}\n"
		path, text := filepath.Join(dir, "main.tf"), original
		want, valid := localValue(path, text)
		if !valid {
			continue
		}
		tried++
		for range 2 {
			conversion, err := w.Snapshot(map[string]string{path: text}).Convert(path)
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			path, text = conversion.Path, conversion.Text
			if got, ok := localValue(path, text); !ok || !got.RawEquals(want) {
				t.Fatalf("%q\nbecame %q\nwhich gives %#v, not %#v", original, text, got, want)
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d samples were valid", tried)
	}
}
