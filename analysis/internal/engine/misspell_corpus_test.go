//go:build corpus

package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// attributeRead is an attribute read that a misspelling can be put in.
type attributeRead struct {
	file *syntax.File
	step *syntax.GetAttr
	// from is the type that tfls gives to what it is read from.
	from *types.Type
}

// TestMisspeltAttributesAreReported is the study that docs/accuracy.md describes.
func TestMisspeltAttributesAreReported(t *testing.T) {
	workspace, err := engine.NewWorkspace(engine.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	reads := map[string][]attributeRead{}
	for _, repository := range []string{"terraform-aws-vpc", "terraform-aws-eks"} {
		root := filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), repository)
		for _, pattern := range []string{"*.tf", "*/*/*.tf"} {
			paths, _ := filepath.Glob(filepath.Join(root, pattern))
			for _, path := range paths {
				collectReads(t, workspace.Snapshot(nil), path, reads)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	declared, reported := 0, 0
	for _, kind := range []string{"resource", "splat", "each.value", "iterator", "for variable"} {
		all, each := reads[kind], 45
		if kind == "for variable" {
			each = 20 // there are no more
		}
		if len(all) < each {
			t.Fatalf("only %d reads from a %s: set TFLS_TEST_CORPUS to a folder with both repositories", len(all), kind)
		}
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		outcomes := map[string]int{}
		for _, r := range all[:each] {
			outcome := r.outcome(t, workspace, random)
			outcomes[outcome]++
			if outcome != "reported" {
				t.Logf("%s: %s, of type %s, in %s", outcome, r.file.Text[r.step.Start:r.step.End], r.from.Brief(), r.file.Path)
			}
		}
		t.Logf("%s: %v", kind, outcomes)
		declared, reported = declared+outcomes["reported"]+outcomes["missed"], reported+outcomes["reported"]
	}
	t.Logf("reported %d of the %d whose type is declared", reported, declared)
	if reported*100 < declared*95 {
		t.Error("that is under 95%")
	}
}

func collectReads(t *testing.T, snapshot *engine.Snapshot, path string, reads map[string][]attributeRead) {
	in, err := snapshot.Inspect(t.Context(), path, syntax.Span{End: len(read(t, path))})
	if err != nil {
		t.Fatal(err)
	}
	syntax.Walk(in.Body, func(node syntax.Node) bool {
		step, ok := node.(*syntax.GetAttr)
		if !ok {
			return true
		}
		if kind := kindOfRead(in, step); kind != "" && in.Facts.Types[step.Source] != nil {
			reads[kind] = append(reads[kind], attributeRead{in.File, step, in.Facts.Types[step.Source]})
		}
		return true
	})
}

func kindOfRead(in *engine.Inspection, step *syntax.GetAttr) string {
	root, steps := resolve.Chain(step, nil)
	name, named := root.(*syntax.Name)
	if _, splat := root.(*syntax.SplatItem); splat {
		return "splat"
	} else if !named {
		return ""
	}
	binding := in.Facts.Scopes[name].Lookup(name.Name)
	switch address, taken := resolve.AddressOf(lang.Config, name, steps); {
	case binding == nil && address.Kind.HasType() && len(steps) > taken && in.Module.Lookup(address) != nil:
		return "resource"
	case binding == nil || binding.At.Path == "" && (name.Name != "each" || len(steps) < 2):
		return ""
	case name.Name == "each":
		return "each.value"
	case !slices.ContainsFunc(syntax.PathTo(in.Body, binding.At.Span.Start), isLoop):
		if len(steps) < 2 {
			return ""
		}
		return "iterator"
	}
	return "for variable"
}

func isLoop(node syntax.Node) bool {
	_, ok := node.(*syntax.For)
	return ok
}

// outcome drops or doubles one letter of the attribute's name, and checks the module again.
func (r attributeRead) outcome(t *testing.T, workspace *engine.Workspace, random *rand.Rand) string {
	at := r.step.Name.Start + random.IntN(len(r.step.Name.Name))
	text := r.file.Text[:at+1] + r.file.Text[at:]
	if random.IntN(2) == 0 && len(r.step.Name.Name) > 3 && at > r.step.Name.Start {
		text = r.file.Text[:at] + r.file.Text[at+1:]
	}
	report, err := workspace.Snapshot(map[string]string{r.file.Path: text}).Check(t.Context(), filepath.Dir(r.file.Path))
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Path == r.file.Path && d.Span.Touches(at) && (d.Code == diag.UnknownAttribute || d.Code == diag.FutileTry)
	}) {
		return "reported"
	}
	// Anything else that tfls does not know counts as a miss.
	if reason := r.from.Reason(); r.from.Kind() == types.Unknown && (reason == types.Untyped || reason == types.NotInstalled || reason == types.NoSchema) {
		return fmt.Sprintf("not declared (%s)", reason)
	}
	if kind := r.from.Kind(); kind == types.Map || kind == types.Object && r.from.Field(r.step.Name.Name) == nil {
		return "not declared (a map's key, or absent before the change too)"
	}
	return "missed"
}
