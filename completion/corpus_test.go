//go:build corpus

package completion_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis"
	"tfls/completion"
)

var (
	studySeed  = flag.Uint64("seed", 1, "seed of the study's samples; tune on another than the one reported")
	showMisses = flag.Bool("misses", false, "list the references that are not offered")
)

func corpusDir(t testing.TB) string {
	dir := os.Getenv("TFLS_TEST_CORPUS")
	if dir == "" {
		t.Fatal("set TFLS_TEST_CORPUS to the folder that holds the corpus")
	}
	return dir
}

// cut is one name after a dot in a reference, as HashiCorp's parser finds it.
type cut struct {
	path, name string
	// start is just after the dot, and end is where the reference ends.
	start, end int
	// before holds the reference's names up to the dot. It is nil after a call, a splat or a computed index.
	before []string
	// bound means that the first of those is a loop variable, and iterator that it is a dynamic block's.
	bound, iterator bool
}

// isAttribute tells reading from a value from naming a declaration, as in var.size or each.key.
func (c cut) isAttribute() bool {
	if c.before == nil || c.bound && !c.iterator || c.before[0] == "self" {
		return true
	}
	return len(c.before) > 2 || len(c.before) == 2 && c.before[0] != "data" && c.before[0] != "ephemeral"
}

// cutFinder walks one file, keeping track of the names that loops bind.
type cutFinder struct {
	path, text string
	open       []hclsyntax.Node
	cuts       []cut
}

func (f *cutFinder) Exit(hclsyntax.Node) hcl.Diagnostics {
	f.open = f.open[:len(f.open)-1]
	return nil
}

func (f *cutFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	f.open = append(f.open, node)
	switch node := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		f.add(node.Traversal, []string{node.Traversal.RootName()})
	case *hclsyntax.RelativeTraversalExpr:
		f.add(node.Traversal, nil)
	}
	return nil
}

func (f *cutFinder) add(traversal hcl.Traversal, before []string) {
	base := cut{path: f.path, end: traversal.SourceRange().End.Byte}
	for _, node := range f.open {
		if loop, ok := node.(*hclsyntax.ForExpr); ok && before != nil && (loop.KeyVar == before[0] || loop.ValVar == before[0]) {
			base.bound, base.iterator = true, false
		} else if block, ok := node.(*hclsyntax.Block); ok && before != nil && block.Type == "dynamic" && iteratorOf(block) == before[0] {
			base.bound, base.iterator = true, true
		}
	}
	for _, step := range traversal {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			c := base
			c.name, c.start, c.before = attr.Name, attr.SrcRange.End.Byte-len(attr.Name), slices.Clone(before)
			f.cuts = append(f.cuts, c)
			if before != nil {
				before = append(before, attr.Name)
			}
		}
	}
}

func iteratorOf(dynamic *hclsyntax.Block) string {
	if attribute := dynamic.Body.Attributes["iterator"]; attribute != nil {
		return hcl.ExprAsKeyword(attribute.Expr)
	}
	return dynamic.Labels[0]
}

// corpus is every .tf file that parses.
type corpus struct {
	texts  map[string]string
	bodies map[string][]*hclsyntax.Body // by folder
	cuts   []cut
}

func readCorpus(t *testing.T) *corpus {
	c := &corpus{texts: map[string]string{}, bodies: map[string][]*hclsyntax.Body{}}
	err := filepath.WalkDir(corpusDir(t), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".tf" {
			return err
		}
		text, err := os.ReadFile(path)
		if file, faults := hclsyntax.ParseConfig(text, path, hcl.InitialPos); !faults.HasErrors() {
			finder, body := &cutFinder{path: path, text: string(text)}, file.Body.(*hclsyntax.Body)
			_ = hclsyntax.Walk(body, finder)
			// Attributes are walked in map order.
			slices.SortFunc(finder.cuts, func(a, b cut) int { return cmp.Compare(a.start, b.start) })
			c.texts[path], c.cuts = finder.text, append(c.cuts, slices.CompactFunc(finder.cuts, func(a, b cut) bool { return a.start == b.start })...)
			c.bodies[filepath.Dir(path)] = append(c.bodies[filepath.Dir(path)], body)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

type tally struct{ all, offered, guessed, firstFive, first int }

func (t *tally) add(rank int, guessed bool) {
	t.all++
	for count, holds := range map[*int]bool{&t.offered: rank >= 0, &t.guessed: guessed, &t.firstFive: rank >= 0 && rank < 5, &t.first: rank == 0} {
		if holds {
			*count++
		}
	}
}

func (t tally) String() string {
	percent := func(n int) float64 { return 100 * float64(n) / float64(t.all) }
	return fmt.Sprintf("%4d references: offered %.1f%% (%.1f%% as a guess), among the first five %.1f%%, first %.1f%%",
		t.all, percent(t.offered), percent(t.guessed), percent(t.firstFive), percent(t.first))
}

// TestStudy cuts random references after a dot, and looks for the name that stood there.
func TestStudy(t *testing.T) {
	const sampleSize, target = 1000, 0.95
	corpus := readCorpus(t)
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	judge := &judge{corpus: corpus, names: map[string]map[string]bool{}}
	for name, population := range map[string][]cut{
		"any dot":    corpus.cuts,
		"attributes": slices.DeleteFunc(slices.Clone(corpus.cuts), func(c cut) bool { return !c.isAttribute() }),
	} {
		picks := rand.New(rand.NewPCG(*studySeed, 0)).Perm(len(population))[:sampleSize]
		slices.Sort(picks)
		var raw, declared tally
		for _, pick := range picks {
			c := population[pick]
			text := corpus.texts[c.path]
			snapshot := workspace.Snapshot(map[string]string{c.path: text[:c.start] + text[c.end:]})
			list, err := completion.At(t.Context(), snapshot, c.path, c.start)
			if err != nil {
				t.Fatal(err)
			}
			rank := slices.IndexFunc(list.Candidates, func(candidate completion.Candidate) bool { return candidate.Label == c.name })
			guessed := rank >= 0 && strings.HasSuffix(list.Candidates[rank].Detail, "guessed")
			raw.add(rank, guessed)
			if !judge.isDeclared(c) {
				continue
			}
			declared.add(rank, guessed)
			if rank < 0 && *showMisses {
				t.Logf("%s:%d: %s", c.path, 1+strings.Count(text[:c.start], "\n"), strings.TrimSpace(text[strings.LastIndexByte(text[:c.start], '\n')+1:c.start])+"‸"+c.name)
			}
		}
		t.Logf("%s, of %d\n     all %v\ndeclared %v", name, len(population), raw, declared)
		if name == "any dot" && float64(declared.offered) < target*float64(declared.all) {
			t.Errorf("fewer than %.0f%% of the declared names are offered", 100*target)
		}
	}
}

// BenchmarkCompletion completes in a large file that has been checked, as it has in an editor.
func BenchmarkCompletion(b *testing.B) {
	path := filepath.Join(corpusDir(b), "terraform-aws-vpc", "main.tf")
	saved, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range [][3]string{
		{"attribute", "locals {\n  x = aws_vpc.this[0].", "\n}\n"},
		{"variable", "locals {\n  x = var.", "\n}\n"},
		{"expression", "locals {\n  x = ", "\n}\n"},
		{"argument", "resource \"aws_instance\" \"x\" {\n  ", "\n}\n"},
		{"type", `resource "aws_s`, "\"\n"},
	} {
		b.Run(c[0], func(b *testing.B) {
			workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: b.TempDir()})
			if err != nil {
				b.Fatal(err)
			}
			// At the top, every later block has to move.
			snapshot := workspace.Snapshot(map[string]string{path: c[1] + c[2] + string(saved)})
			if _, err := snapshot.Check(b.Context(), filepath.Dir(path)); err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if list, err := completion.At(b.Context(), snapshot, path, len(c[1])); err != nil || len(list.Candidates) == 0 {
					b.Fatal(list, err)
				}
			}
		})
	}
}
