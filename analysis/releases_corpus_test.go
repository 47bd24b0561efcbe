//go:build corpus

package analysis_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/schema"
)

// TestReleasesThatAreNotBuiltIn pins each real release in TFLS_TEST_RELEASES, a folder of NAME/VERSION.json files
// with the output of `terraform providers schema -json`, and checks modules that are generated from its schema.
func TestReleasesThatAreNotBuiltIn(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("TFLS_TEST_RELEASES"), "*", "*.json"))
	studied := 0
	for _, file := range files {
		address := schema.Address{Namespace: "hashicorp", Name: filepath.Base(filepath.Dir(file))}
		version := strings.TrimSuffix(filepath.Base(file), ".json")
		builtIn := schema.BuiltInReleases(address)
		if len(builtIn) == 0 || slices.ContainsFunc(builtIn, func(p *schema.Provider) bool { return p.Version == version }) {
			continue
		}
		library, err := schema.Open(schema.Options{Paths: []string{file}})
		if err != nil {
			t.Fatal(err)
		}
		studied++
		s := releaseStudy{t, address.Name, version, library.Choose(schema.Request{Address: address}).Provider}
		valid, slips, later := s.validBlocks(), s.slips(), s.laterNames(builtIn[len(builtIn)-1])
		wrong, caughtSlips, caughtLater := s.errorsIn(valid), len(s.errorsIn(slips)), len(s.errorsIn(later))
		t.Logf("%s %s: errors on %d of %d slips, %d of %d later names, and %d of %d valid blocks %q",
			address.Name, version, caughtSlips, len(slips), caughtLater, len(later), len(wrong), len(valid), wrong)
		// A name that came and went between two built-in releases cannot be known, but such names are rare.
		if len(wrong)*500 > len(valid) || (caughtSlips+caughtLater)*10 < (len(slips)+len(later))*9 {
			t.Errorf("%s %s is judged too badly", address.Name, version)
		}
	}
	if studied == 0 {
		t.Fatal("TFLS_TEST_RELEASES holds no release that is not built in")
	}
}

type releaseStudy struct {
	t             *testing.T
	name, version string
	real          *schema.Provider
}

var studiedKinds = map[schema.Kind]string{schema.Resource: "resource", schema.DataSource: "data"}

func (s releaseStudy) eachType(provider *schema.Provider, visit func(kind schema.Kind, header, name string, block *schema.Block)) {
	for _, kind := range slices.Sorted(maps.Keys(studiedKinds)) {
		for _, name := range provider.Names(kind) {
			visit(kind, fmt.Sprintf("%s %q \"NAME\" {\n", studiedKinds[kind], name), name, provider.Block(kind, name))
		}
	}
}

// validBlocks writes each type with only what it requires, and with all that it has, and reads each attribute.
func (s releaseStudy) validBlocks() (blocks []string) {
	s.eachType(s.real, func(kind schema.Kind, header, name string, block *schema.Block) {
		reads := ""
		for attribute := range block.Attributes {
			reads += strings.TrimPrefix(studiedKinds[kind]+".", "resource.") + name + ".NAME." + attribute + ","
		}
		blocks = append(blocks, header+bodyOf(block, 0)+"}\n", header+bodyOf(block, 3)+"}\nlocals { NAME = ["+reads+"] }\n")
	})
	return blocks
}

// bodyOf writes what a block requires and, down to a depth, what it allows.
func bodyOf(block *schema.Block, depth int) (body string) {
	for name, attribute := range block.Attributes {
		if attribute.Required || attribute.Optional && depth > 0 && name != "id" {
			value := "var.any"
			if attribute.Type == cty.String || attribute.Type == cty.Number || attribute.Type == cty.Bool {
				value = "var." + attribute.Type.FriendlyName()
			}
			body += name + " = " + value + "\n"
		}
	}
	for name, nested := range block.Blocks {
		if nested.MinItems > 0 || depth > 0 {
			body += strings.Repeat(name+" {\n"+bodyOf(nested.Block, depth-1)+"}\n", max(nested.MinItems, 1))
		}
	}
	return body
}

// slips adds to each type one argument with a letter dropped, doubled, replaced or swapped.
func (s releaseStudy) slips() (blocks []string) {
	random := rand.New(rand.NewPCG(1, 1))
	s.eachType(s.real, func(_ schema.Kind, header, _ string, block *schema.Block) {
		names := slices.Sorted(maps.Keys(block.Attributes))
		names = slices.DeleteFunc(names, func(name string) bool { return !block.Attributes[name].Optional && !block.Attributes[name].Required })
		if len(names) == 0 {
			return
		}
		name := names[random.IntN(len(names))]
		i := random.IntN(len(name) - 1)
		middle := []string{"", name[i:i+1] + name[i:i+1], string(rune('a' + random.IntN(26)))}
		slip := name[:i] + name[i+1:i+2] + name[i:i+1] + name[i+2:]
		if n := random.IntN(len(middle) + 1); n < len(middle) {
			slip = name[:i] + middle[n] + name[i+1:]
		}
		if block.Attributes[slip] == nil && block.Blocks[slip] == nil && slip[0] > '9' {
			blocks = append(blocks, header+bodyOf(block, 0)+slip+" = var.any\n}\n")
		}
	})
	return blocks
}

// laterNames uses each type and top-level argument that the newest built-in release has and the real one lacks.
func (s releaseStudy) laterNames(newest *schema.Provider) (blocks []string) {
	s.eachType(newest, func(kind schema.Kind, header, name string, block *schema.Block) {
		own := s.real.Block(kind, name)
		if own == nil {
			blocks = append(blocks, header+bodyOf(block, 0)+"}\n")
			return
		}
		for argument, attribute := range block.Attributes {
			if (attribute.Optional || attribute.Required) && !s.real.Has(kind, name, argument) {
				blocks = append(blocks, header+bodyOf(own, 0)+argument+" = var.any\n}\n")
			}
		}
	})
	return blocks
}

// errorsIn checks the blocks as one module, and describes the first error of each block that has any.
func (s releaseStudy) errorsIn(blocks []string) []string {
	var text strings.Builder
	fmt.Fprintf(&text, "terraform {\nrequired_providers { %s = %q }\n}\nvariable \"any\" {}\n", s.name, s.version)
	for _, primitive := range []string{"string", "number", "bool"} {
		fmt.Fprintf(&text, "variable %q { type = %s }\n", primitive, primitive)
	}
	starts := make([]int, len(blocks))
	for i, block := range blocks {
		starts[i] = text.Len()
		text.WriteString(strings.ReplaceAll(block, "NAME", fmt.Sprint("n", i)))
	}
	dir := s.t.TempDir()
	workspace, err := analysis.NewWorkspace(analysis.Options{})
	if err != nil {
		s.t.Fatal(err)
	}
	report, err := workspace.Snapshot(map[string]string{filepath.Join(dir, "main.tf"): text.String()}).Check(s.t.Context(), dir)
	if err != nil {
		s.t.Fatal(err)
	}
	first := map[int]string{}
	for _, d := range slices.Backward(report.Diagnostics) {
		if d.Code == diag.Syntax || d.Code == diag.Limit {
			s.t.Fatalf("the generated module was not checked: %s", d.Summary)
		}
		// The blocks are made from the schema alone, so they do break the provider's rules.
		if d.Severity != diag.Error || d.Code.Name == "argument-combination" {
			continue
		}
		if i, _ := slices.BinarySearch(starts, d.Span.Start+1); i > 0 {
			header, _, _ := strings.Cut(blocks[i-1], "\n")
			first[i] = header + " " + d.Summary
		}
	}
	return slices.Sorted(maps.Values(first))
}
