//go:build oracle

package analysis_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/schema"
)

// literal is a constant string or number, or a list of one, at a path in a type of resource.
type literal struct {
	resource string
	path     []string
	value    cty.Value
}

// TestSlipsAgreeWithValidate makes slips in literal arguments, and compares tfls with terraform validate.
// TFLS_TEST_SLIP_SOURCES names a folder of other modules to take them from, and TFLS_TEST_SLIP_RELEASE another provider.
func TestSlipsAgreeWithValidate(t *testing.T) {
	const mostLiterals, leastRecall = 400, 0.9
	name, version, _ := strings.Cut(cmp.Or(os.Getenv("TFLS_TEST_SLIP_RELEASE"), "aws=6.46.0"), "=")
	address, err := schema.ParseAddress(name)
	library, openErr := schema.Open(schema.Options{})
	if err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	provider := library.Choose(schema.Request{Address: address, Locked: version}).Provider
	literals := literalsIn(t, cmp.Or(os.Getenv("TFLS_TEST_SLIP_SOURCES"), filepath.Join("testdata", "slips")), provider)
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(literals), func(i, j int) { literals[i], literals[j] = literals[j], literals[i] })

	cases := map[string]literal{}
	archive := fmt.Sprintf("-- main.tf --\nterraform {\n required_providers {\n  %s = { version = %q }\n }\n}\n", name, version)
	for _, original := range literals[:min(len(literals), mostLiterals)] {
		for _, value := range slipsOf(original.value, random) {
			label := fmt.Sprint("r", len(cases))
			cases[label+".tf"] = literal{original.resource, original.path, value}
			body := bodyWith(provider.Block(schema.Resource, original.resource), original.path, value)
			archive += fmt.Sprintf("-- %s.tf --\nresource %q %q {\n%s}\n", label, original.resource, label, body)
		}
	}
	project := analysistest.Write(t, archive)
	reported := reportedFiles(t, project)
	refused, unjudged := validateFiles(t, project.Dir, cases)
	var found, missed, accepted float64
	for _, file := range slices.Sorted(maps.Keys(cases)) {
		c := cases[file]
		described := fmt.Sprintf("%s.%s = %.60s", c.resource, strings.Join(c.path, "."), hclwrite.TokensForValue(c.value).Bytes())
		switch {
		case unjudged[file]:
		case refused[file] != "" && reported[file] != "":
			found++
		case refused[file] != "":
			missed++
			t.Logf("missed %s: %.100s", described, refused[file])
		case reported[file] != "":
			t.Errorf("validate accepts %s, but: %s", described, reported[file])
		default:
			accepted++
		}
	}
	t.Logf("%s %s: validate refuses %.0f, of which tfls reports %.0f, and accepts %.0f more", name, version, found+missed, found, accepted)
	if found < 50 || found/(found+missed) < leastRecall {
		t.Error("tfls reports too few")
	}
}

// literalsIn takes the first literal that each argument of the provider's resources is given.
func literalsIn(t *testing.T, dir string, provider *schema.Provider) (literals []literal) {
	seen := map[string]bool{}
	var collect func(resource string, path []string, body *hclsyntax.Body, block *schema.Block)
	collect = func(resource string, path []string, body *hclsyntax.Body, block *schema.Block) {
		for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
			value, faults := body.Attributes[name].Expr.Value(nil)
			key, attribute := fmt.Sprint(resource, path, name), block.Attributes[name]
			// aws 6 crashes on the nulls in a DynamoDB index, and then validates nothing more.
			if strings.Contains(key, "global_secondary_index") {
				continue
			}
			if attribute != nil && attribute.Nested == nil && !faults.HasErrors() && !seen[key] && isSimple(value, attribute.Type) {
				seen[key] = true
				literals = append(literals, literal{resource, append(slices.Clip(path), name), value})
			}
		}
		for _, inner := range body.Blocks {
			if nested := block.Blocks[inner.Type]; nested != nil {
				collect(resource, append(slices.Clip(path), inner.Type), inner.Body, nested.Block)
			}
		}
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tf" || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		file, _ := hclsyntax.ParseConfig(text, path, hcl.InitialPos) // what does parse is enough
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			if block.Type == "resource" && len(block.Labels) == 2 && provider.Block(schema.Resource, block.Labels[0]) != nil {
				collect(block.Labels[0], nil, block.Body, provider.Block(schema.Resource, block.Labels[0]))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return literals
}

func isSimple(value cty.Value, want cty.Type) bool {
	if value.Type().IsTupleType() && value.LengthInt() == 1 && (want.IsListType() || want.IsSetType()) {
		value, want = value.Index(cty.Zero), want.ElementType()
	}
	return !value.IsNull() && value.Type().Equals(want) && (want == cty.Number || want == cty.String && value.AsString() != "")
}

// slipsOf returns a value and slips of it: in case, a letter and length, or in range.
func slipsOf(value cty.Value, random *rand.Rand) (slips []cty.Value) {
	switch {
	case value.Type().IsTupleType():
		for _, slip := range slipsOf(value.Index(cty.Zero), random) {
			slips = append(slips, cty.TupleVal([]cty.Value{slip}))
		}
		return slips
	case value.Type() == cty.Number:
		next := value.Add(cty.NumberIntVal(1))
		return []cty.Value{value, next, next.Negate(), next.Multiply(cty.NumberIntVal(1000))}
	}
	text, letters := value.AsString(), []rune(value.AsString())
	recased := strings.ToUpper(text)
	if recased == text {
		recased = strings.ToLower(text)
	}
	at := random.IntN(len(letters))
	before, after := string(letters[:at]), string(letters[at+1:])
	for _, slip := range []string{text, recased, before + after, before + string("x_. "[random.IntN(4)]) + after, text + strings.Repeat("x", 300)} {
		slips = append(slips, cty.StringVal(slip))
	}
	return slips
}

// bodyWith sets one path. Other required arguments are null: the older SDK skips a block that holds an unknown value.
func bodyWith(block *schema.Block, path []string, value cty.Value) (body string) {
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		if len(path) == 1 && name == path[0] {
			body += fmt.Sprintf("%s = %s\n", name, hclwrite.TokensForValue(value).Bytes())
		} else if block.Attributes[name].Required {
			body += name + " = null\n"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.Blocks)) {
		nested := block.Blocks[name]
		if len(path) > 1 && name == path[0] {
			body += strings.Repeat(name+" {\n"+bodyWith(nested.Block, path[1:], value)+"}\n", max(nested.MinItems, 1))
		} else if nested.MinItems > 0 {
			body += strings.Repeat(name+" {\n"+bodyWith(nested.Block, nil, value)+"}\n", nested.MinItems)
		}
	}
	return body
}

func reportedFiles(t *testing.T, project *analysistest.Project) map[string]string {
	report, err := project.Snapshot().Check(t.Context(), project.Dir)
	if err != nil {
		t.Fatal(err)
	}
	reported := map[string]string{}
	for _, d := range report.Diagnostics {
		if d.Code == diag.RefusedValue && d.Severity == diag.Error {
			reported[filepath.Base(d.Path)] = d.Summary
		}
	}
	return reported
}

var (
	// aboutPresence matches the errors that come of setting one argument alone.
	aboutPresence = regexp.MustCompile(`(?i)^(missing|invalid (attribute )?combination|invalid block|not enough|insufficient)`)
	// skippedPath matches the place at which the older SDK gave up before it looked at values.
	skippedPath = regexp.MustCompile(`^"([\w.]+)": (?:all|one) of|^Attribute ([\w.]+) requires`)
)

// validateFiles returns the error about the value in each file, and the files whose value the provider never looked at.
func validateFiles(t *testing.T, dir string, cases map[string]literal) (refused map[string]string, unjudged map[string]bool) {
	run := func(args ...string) ([]byte, error) {
		command := exec.CommandContext(t.Context(), "terraform", args...)
		command.Dir, command.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
		return command.Output()
	}
	if output, err := run("init", "-plugin-dir="+os.Getenv("TFLS_TEST_PROVIDERS")); err != nil {
		t.Fatalf("init: %v\n%s", err, output)
	}
	output, _ := run("validate", "-json") // it fails whenever it finds an error
	var result tfjson.ValidateOutput
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatal(err)
	}
	refused, unjudged = map[string]string{}, map[string]bool{}
	for _, d := range result.Diagnostics {
		if d.Severity != tfjson.DiagnosticSeverityError {
			continue
		}
		if d.Range == nil || d.Summary == "Plugin did not respond" || d.Summary == "Request cancelled" {
			t.Fatalf("%s: %s", d.Summary, d.Detail)
		}
		file := d.Range.Filename
		if groups := skippedPath.FindStringSubmatch(d.Detail); groups != nil {
			skipped := strings.ReplaceAll(groups[1]+groups[2], ".0", "") + "."
			unjudged[file] = unjudged[file] || strings.HasPrefix(strings.Join(cases[file].path, ".")+".", skipped)
		} else if !aboutPresence.MatchString(d.Summary) {
			refused[file] = d.Summary + " " + d.Detail
		}
	}
	return refused, unjudged
}
