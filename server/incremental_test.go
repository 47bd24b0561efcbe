package server

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/schema"
	"tfls/server/internal/position"
)

var (
	randomFolders = []string{"a", "b", "a/c"}
	randomNames   = []string{"main.tf", "more.tf", "more.tofu", "override.tf", "terraform.tfvars", "Pulumi.yaml", "Pulumi.dev.yaml", "Main.yaml"}
	randomBlocks  = []string{
		"variable \"v\" { type = string }\n", "variable \"v\" { type = list(number) }\n", "variable \"w\" { default = \"é😀\" }\n",
		"locals { l = var.v }\n", "locals { k = upper(local.l) }\r\n", "locals { l = local.k }\n",
		"output \"o\" { value = local.l }\n", "output \"o\" { value = { id = 1 } }\n", "output \"p\" { value = module.m.o.id }\n",
		"module \"m\" {\n  source = \"../b\"\n  v = [1]\n}\n", "module \"m\" { source = \"./c\" }\n", "module \"m\" { source = \"../a\" }\n",
		"resource \"random_pet\" \"r\" { length = var.v }\n", "output \"q\" { value = random_pet.r.absent }\n",
		"# tfls:ignore undeclared-name\n", "v = [\"x\"]\n",
	}
	randomYAML = []string{
		"runtime: yaml\n", "runtime: go\n", "name: p\n", "config: {p:k: é😀}\n", "variables: {v: '${k}'}\r\n", "outputs: {o: '${v.x}'}\n",
		"resources: {r: {type: 'a:B', name: '${v}'}}\n", "# tfls:ignore undeclared-name\n",
	}
	randomScraps = []string{"", "", "\"", "{", "}", "${", ".", "\n", "[", "<<E\n", "😀", "/*"}
)

func TestIncrementalEqualsFresh(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { compareWithFresh(t, seed, 80) })
	}
}

func compareWithFresh(t *testing.T, seed uint64, steps int) {
	random := rand.New(rand.NewPCG(seed, 0))
	e := open(t, "-- a/main.tf --\n-- b/main.tf --\n-- a/Pulumi.yaml --\nname: p\nruntime: yaml\noutputs: {o: '${k}'}\n")
	var history []string
	for range steps {
		history = append(history, e.randomStep(random))
		if random.IntN(3) > 0 { // the next step interrupts the check of this one
			continue
		}
		var got []string
		for name, diagnostics := range e.published() {
			for _, d := range diagnostics {
				if summary, _, _ := strings.Cut(fmt.Sprint(d.Message), "\n"); int(d.Severity) == int(diag.Notice) {
					got = append(got, summary)
				} else {
					got = append(got, fmt.Sprint(name, " ", d.Range, " ", d.Severity, " ", d.Message))
				}
			}
		}
		slices.Sort(got)
		if got, want := strings.Join(slices.Compact(got), "\n"), strings.Join(e.fresh(), "\n"); got != want {
			t.Fatalf("after\n%s\nthe server has\n%s\nand a new check\n%s", strings.Join(history, "\n"), got, want)
		}
	}
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (e *editor) randomStep(random *rand.Rand) string {
	dir := pick(random, randomFolders)
	name, block := dir+"/"+pick(random, randomNames), pick(random, randomBlocks)
	if strings.HasSuffix(name, ".yaml") {
		block = pick(random, randomYAML)
	}
	text := e.text(name)
	_, isOpen := e.texts[e.path(name)]
	step := random.IntN(16)
	switch {
	case step < 5:
		at := strings.LastIndexByte(text[:random.IntN(len(text)+1)], '\n') + 1
		e.edit(name, syntax.Span{Start: at, End: at}, block)
	case step < 7:
		start := random.IntN(len(text) + 1)
		mapper := e.mapper(name) // moves the ends out of characters
		e.edit(name, mapper.Span(mapper.Range(syntax.Span{Start: start, End: start + random.IntN(9)})), pick(random, randomScraps))
	case step < 9 && isOpen:
		e.save(name)
	case step < 11 && isOpen:
		e.close(name)
	case step < 12:
		e.write(name, block+pick(random, randomBlocks))
		e.report(name)
	case step < 13:
		_ = os.Remove(e.path(name))
		e.report(name)
	case step < 14:
		lock := dir + "/" + schema.LockFileName
		if os.Remove(e.path(lock)) != nil {
			e.write(lock, `provider "registry.terraform.io/hashicorp/random" { version = "2.0.0" }`)
		}
		e.report(lock)
	default:
		other := pick(random, randomFolders)
		if step == 14 {
			other += "/" + pick(random, randomNames)
		} else {
			name = dir
		}
		_ = os.Rename(e.path(name), e.path(other))
		e.report(name, other)
	}
	return fmt.Sprintf("%d %s %q", step, name, e.text(name))
}

// fresh checks the folders of the open files, and their callers, as the command does, in a new workspace.
func (e *editor) fresh() (found []string) {
	workspace, err := analysis.NewWorkspace(analysis.Options{})
	e.must(err)
	snapshot := workspace.Snapshot(maps.Clone(e.texts))
	project, err := snapshot.FindProject(e.t.Context(), []string{e.dir})
	e.must(err)
	snapshot = snapshot.WithProject(project)
	var open []string
	for path := range e.texts {
		open = append(open, filepath.Dir(path))
	}
	_, current := e.server.now()
	for _, dir := range slices.Concat(open, new(publisher).closedCallers(current, open)) {
		report, err := snapshot.Check(e.t.Context(), dir)
		e.must(err)
		for _, d := range report.Diagnostics {
			if !slices.Contains(open, dir) && (d.Severity > diag.Warning || filepath.Dir(d.Path) != dir) {
				continue
			}
			if d.Severity == diag.Notice {
				found = append(found, d.Summary)
				continue
			}
			place := position.InEditor(e.text(d.Path), e.encoding).Range(d.Span)
			found = append(found, fmt.Sprint(e.name(d.Path), " ", place, " ", int(d.Severity), " ", strings.TrimSuffix(d.Summary+"\n"+d.Detail, "\n")))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
