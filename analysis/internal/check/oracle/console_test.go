//go:build oracle

package oracle

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/internal/lang/release"
	"tfls/analysis/types"
)

// toolVersions are the releases that .ci/tools.sh installs.
var toolVersions = map[analysis.Flavor]string{analysis.Terraform: "1.15.5", analysis.OpenTofu: "1.11.5"}

var tools = map[string]analysis.Flavor{"terraform": analysis.Terraform, "tofu": analysis.OpenTofu}

func run(t *testing.T, tool, dir, input string, args ...string) string {
	command := exec.CommandContext(t.Context(), tool, args...)
	var faults strings.Builder
	command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(input), &faults
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%.3000s", tool, args, err, faults.String())
	}
	return string(output)
}

// conversions read back the calls with which the console shows types.
var conversions = map[string]function.Function{
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),
	"tonumber": stdlib.MakeToFunc(cty.Number), "tobool": stdlib.MakeToFunc(cty.Bool),
}

var (
	hiddenValue = regexp.MustCompile(`\((sensitive|ephemeral) value\)|\(known after apply\)|[+-]Inf`)
	heredoc     = regexp.MustCompile(`(?ms)<<-?EOT$.*?^ *EOT`)
)

// console evaluates all the expressions in one run, since the tool takes long to start.
// A value that it does not print in full counts as unknown.
func console(tool string) evaluator {
	return func(t *testing.T, expressions []string, sparse bool) []cty.Value {
		input := "[try([" + strings.Join(expressions, "], []), try([") + "], [])]"
		// The console reads short lines only.
		p := analysistest.Write(t, fmt.Sprintf("-- main.tf --\n%slocals {\n  all = %s\n}\n-- a.txt --\nab\n", declarations(sparse), input))
		output := run(t, tool, p.Dir, "local.all\n", "console", "-no-color")
		output = strings.NewReplacer("${", "$${", "%{", "%%{").Replace(output[strings.Index(output, "[\n"):])
		output = hiddenValue.ReplaceAllString(heredoc.ReplaceAllString(output, "text"), "hidden")
		scope := &hcl.EvalContext{Functions: conversions, Variables: map[string]cty.Value{"hidden": cty.DynamicVal, "text": cty.UnknownVal(cty.String)}}
		items, _ := hcl.ExprList(parseExpression(t, output))
		if len(items) != len(expressions) {
			t.Fatalf("%d values for %d expressions", len(items), len(expressions))
		}
		values := make([]cty.Value, len(items))
		for i, item := range items {
			switch value, diagnostics := item.Value(scope); {
			case diagnostics.HasErrors() || !value.IsKnown():
				values[i] = cty.DynamicVal
			case value.LengthInt() == 1:
				values[i] = value.AsValueSlice()[0]
			}
		}
		return values
	}
}

func TestGeneratedExpressionsAgreeWithTheConsole(t *testing.T) {
	calls := append([]string{
		"lookup(%s, \"a\", %s)", "lookup(%s, %s)", "coalesce(%s, %s)", "coalescelist(%s, %s)", "one(%s)", "length(%s)", "contains(%s, %s)",
		"tolist(%s)", "toset(%s)", "tomap(%s)", "tostring(%s)", "tonumber(%s)", "distinct(%s)", "compact(%s)", "reverse(%s)", "slice(%s, 0, 1)",
		"setunion(%s, %s)", "setproduct(%s, %s)", "sum(%s)", "chunklist(%s, 1)", "jsondecode(jsonencode(%s))", `format("%%v", %s)`,
	}, libraryCalls...)
	explore(t, analysis.Terraform, console("terraform"), calls, 5, 1500)
}

// wellFormed holds a sound call of each function whose arguments random values would hardly hit.
var wellFormed = []string{
	`base64decode("YQ==")`, `base64gunzip(base64gzip("a"))`, `textencodebase64("a", "UTF-16LE")`, `textdecodebase64("YQA=", "UTF-16LE")`,
	`cidrhost("10.0.0.0/8", var.n)`, `cidrnetmask("10.0.0.0/8")`, `cidrsubnet("10.0.0.0/8", 8, var.n)`, `cidrsubnets("10.0.0.0/8", var.n, 2)`,
	`cidrcontains("10.0.0.0/8", "10.0.0.1")`, `csvdecode("a,b\n1,2")`, `convert(var.ls, set(string))`,
	`formatdate("YYYY", "2020-01-02T03:04:05Z")`, `timeadd("2020-01-02T03:04:05Z", "1h")`, `timecmp("2020-01-02T03:04:05Z", "2020-01-02T03:04:05Z")`,
	`format("%d-%s", var.n, var.s)`, `formatlist("%s", var.ls)`, `parseint("ff", 16)`, `uuidv5("dns", var.s)`, `bcrypt("a", 4)`,
	`regex("(a)(b)", var.s)`, `regex("(?P<first>a)", var.s)`, `regexall("(a)", var.s)`, `matchkeys(var.ln, var.ls, ["a"])`, `slice(var.t, 0, 1)`,
	`file("a.txt")`, `filebase64("a.txt")`, `filebase64sha256("a.txt")`, `filebase64sha512("a.txt")`, `filemd5("a.txt")`, `filesha1("a.txt")`,
	`filesha256("a.txt")`, `filesha512("a.txt")`, `fileset(".", "*.txt")`, `templatefile("a.txt", {})`, `templatestring(var.s, {})`,
	`alltrue([var.b, "true"])`, `anytrue([var.b])`, `index(var.ls, "b")`,
	`nonsensitive(sensitive(var.o))`, `transpose(var.ml)`, `zipmap(var.ls, var.ln)`,
	decryption(),
}

func decryption() string {
	key, _ := rsa.GenerateKey(rand.Reader, 1024)
	cipher, _ := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("a")) //nolint:staticcheck // rsadecrypt takes no other padding
	private := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	return fmt.Sprintf("rsadecrypt(%q, %q)", base64.StdEncoding.EncodeToString(cipher), private)
}

func TestEveryFunctionAgreesWithTheConsole(t *testing.T) {
	for tool, flavor := range tools {
		t.Run(tool, func(t *testing.T) {
			g := newGenerator(nil)
			var samples []sample
			var names []string
			for _, f := range funcs.All() {
				if !f.Releases.Overlaps(flavor.Releases().Intersect(release.Allowed([]string{toolVersions[flavor]}))) {
					continue
				}
				names = append(names, f.Name)
				samples = append(samples, g.callsOf(f)...)
			}
			if missing := without(listedFunctions(t, tool), names); len(missing) > 0 {
				t.Errorf("tfls lacks %v", missing)
			}
			var count tally
			sound := compare(t, flavor, console(tool), samples, &count)
			for i, text := range sound {
				sound[i], _, _ = strings.Cut(text, "(")
			}
			if unproven := without(names, sound); len(unproven) > 0 {
				t.Errorf("no call of %v evaluates, so their results were not compared", unproven)
			}
			t.Logf("%d functions: %d calls evaluate and %d fail, of which tfls reports %d", len(names), count.sound, count.failing, count.reported)
		})
	}
}

// callsOf returns calls with random arguments, most of them of the parameters' own kinds.
func (g *generator) callsOf(f *funcs.Function) (calls []sample) {
	for _, text := range wellFormed {
		if strings.HasPrefix(text, f.Name+"(") {
			calls = append(calls, sample{text: text})
		}
	}
	// Its second argument is a type, and the other is slow by design.
	if f.Name == "convert" || f.Name == "bcrypt" {
		return calls
	}
	suited := map[types.Kind][]string{types.String: {"var.s", "var.digits", `"a"`, `"1"`}, types.Number: {"var.n", "1", "2"}, types.Bool: {"var.b"}}
	for range 60 {
		params := slices.Clone(f.Params)
		for range g.IntN(3) {
			if f.Variadic != nil {
				params = append(params, *f.Variadic)
			}
		}
		args := make([]string, len(params))
		for i, param := range params {
			args[i] = g.pick(g.pool)
			if suited[param.Type.Kind()] != nil && g.IntN(4) > 0 {
				args[i] = g.pick(suited[param.Type.Kind()])
			}
		}
		if len(args) > 0 && g.IntN(15) == 0 {
			args = args[1:]
		}
		calls = append(calls, sample{text: f.Name + "(" + strings.Join(args, ", ") + ")"})
	}
	return calls
}

func listedFunctions(t *testing.T, tool string) (names []string) {
	var listing struct {
		Signatures map[string]any `json:"function_signatures"`
	}
	if err := json.Unmarshal([]byte(run(t, tool, t.TempDir(), "", "metadata", "functions", "-json")), &listing); err != nil {
		t.Fatal(err)
	}
	for name := range listing.Signatures {
		if !strings.Contains(name, "::") {
			names = append(names, name)
		}
	}
	return names
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
}
