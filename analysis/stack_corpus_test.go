//go:build corpus

package analysis_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis"
	"tfls/analysis/diag"
)

// TestMisspeltNamesInStacksAreReported is the study of Stacks that docs/accuracy.md describes.
// It misspells, one at a time, each input and output in every stack under the corpus.
func TestMisspeltNamesInStacksAreReported(t *testing.T) {
	top := os.Getenv("TFLS_TEST_CORPUS")
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	reportsAt := func(name writtenName, text string) bool {
		report, err := workspace.Snapshot(map[string]string{name.path: text}).Check(t.Context(), filepath.Dir(name.path))
		if err != nil {
			t.Fatal(err)
		}
		return slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
			return d.Path == name.path && d.Span.Touches(name.start) && d.Severity <= diag.Warning
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	tried, reported := 0, 0
	for _, name := range namesInStacks(t, top) {
		if reportsAt(name, name.text) {
			continue // it is wrong as it stands
		}
		tried++
		if reportsAt(name, name.misspelt(random)) {
			reported++
		} else {
			t.Logf("missed: %s in %s", name.text[name.start:name.end], name.path)
		}
	}
	t.Logf("reported %d of %d", reported, tried)
	if tried == 0 || reported*100 < tried*95 {
		t.Error("that is under 95%, or TFLS_TEST_CORPUS holds no stack")
	}
}

var stackFile = regexp.MustCompile(`\.tf(component|stack|deploy)\.hcl$`)

// namesInStacks lists the inputs of deployments, and the inputs and outputs of the components whose module is a folder that exists.
func namesInStacks(t *testing.T, top string) (names []writtenName) {
	isSeen := map[[2]string]bool{} // by folder and component
	outputs := map[writtenName][2]string{}
	err := fs.WalkDir(os.DirFS(top), ".", func(relative string, _ fs.DirEntry, err error) error {
		if err != nil || !stackFile.MatchString(relative) {
			return err
		}
		path := filepath.Join(top, relative)
		content, err := os.ReadFile(path)
		file, _ := hclsyntax.ParseConfig(content, "", hcl.InitialPos)
		body, text := file.Body.(*hclsyntax.Body), string(content)
		for _, block := range body.Blocks {
			seen := block.Type == "deployment" || block.Type == "component" && hasLocalModule(filepath.Dir(path), block)
			if seen && block.Type == "component" {
				isSeen[[2]string{filepath.Dir(path), block.Labels[0]}] = true
			}
			if inputs := block.Body.Attributes["inputs"]; seen && inputs != nil {
				items, _ := hcl.ExprMap(inputs.Expr) // what is no object has no keys
				for _, item := range items {
					names = append(names, writtenName{path, text, item.Key.Range().Start.Byte, item.Key.Range().End.Byte})
				}
			}
		}
		for _, match := range componentOutput.FindAllStringSubmatchIndex(text, -1) {
			if line := text[strings.LastIndexByte(text[:match[0]], '\n')+1 : match[0]]; !strings.Contains(line, "#") && !strings.Contains(line, "//") {
				name := writtenName{path, text, match[4], match[5]}
				names, outputs[name] = append(names, name), [2]string{filepath.Dir(path), text[match[2]:match[3]]}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(names, func(name writtenName) bool {
		component, isOutput := outputs[name]
		return isOutput && !isSeen[component]
	})
}

var componentOutput = regexp.MustCompile(`\bcomponent\.([\w-]+)(?:\[[^\]]*\])?\.([\w-]+)`)

func hasLocalModule(dir string, component *hclsyntax.Block) bool {
	source := component.Body.Attributes["source"]
	if source == nil {
		return false
	}
	value, faults := source.Expr.Value(nil)
	if faults.HasErrors() {
		return false
	}
	_, err := os.Stat(filepath.Join(dir, value.AsString()))
	return err == nil
}
