//go:build corpus

package refactor_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/syntax"
)

const studied = 100

// Blocks are found with a pattern, so that the code under test does not choose them.
var blockPattern = regexp.MustCompile(`(?ms)^(resource|data|module|locals) [^\n]*\{\n.*?^\}$`)

type corpus struct {
	*testing.T
	workspace *analysis.Workspace
	project   *analysis.Project
	snapshot  *analysis.Snapshot
	random    *rand.Rand
	// runs holds each block, with up to two that follow it.
	runs [][]syntax.Location
}

// openCorpus reads the folders in TFLS_TEST_CORPUS, which is a list as PATH is.
func openCorpus(t *testing.T) *corpus {
	if os.Getenv("TFLS_TEST_CORPUS") == "" {
		t.Fatal("set TFLS_TEST_CORPUS")
	}
	c := &corpus{T: t, random: rand.New(rand.NewPCG(1, 2))}
	var err error
	c.workspace, err = analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	must(t, err)
	c.project, err = c.workspace.Snapshot(nil).FindProject(t.Context(), filepath.SplitList(os.Getenv("TFLS_TEST_CORPUS")))
	must(t, err)
	c.snapshot = c.workspace.Snapshot(nil).WithProject(c.project)
	for _, dir := range c.project.Dirs() {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.tf"))
		for _, path := range paths {
			text, _ := c.snapshot.Text(path)
			var blocks []syntax.Location
			for _, match := range blockPattern.FindAllStringIndex(text, -1) {
				blocks = append(blocks, syntax.Location{Path: path, Span: syntax.Span{Start: match[0], End: match[1]}})
			}
			for i := range blocks {
				c.runs = append(c.runs, blocks[i:min(i+3, len(blocks))])
			}
		}
	}
	return c
}

// selection picks one to three blocks, or one with a count.
func (c *corpus) selection(withCount bool) syntax.Location {
	for {
		run := c.runs[c.random.IntN(len(c.runs))]
		at := run[0]
		if !withCount {
			at.Span.End = run[c.random.IntN(len(run))].Span.End
			return at
		}
		if text, _ := c.snapshot.Text(at.Path); strings.Contains(text[at.Span.Start:at.Span.End], "\n  count ") {
			return at
		}
	}
}

// compare checks the folders that a change touches, and the nearest callers of the selection's, before and after it.
// A warning can be lost, as an input of type any hides what was known of its value. Nothing else may differ.
func (c *corpus) compare(t *testing.T, at syntax.Location, texts map[string]string) (same bool) {
	callers := c.project.Callers(filepath.Dir(at.Path))
	dirs := slices.Clone(callers[:min(len(callers), 3)])
	for path := range texts {
		dirs = append(dirs, filepath.Dir(path))
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	after := findings(t, c.workspace.Snapshot(texts).WithProject(c.project), dirs)
	before := findings(t, c.snapshot, slices.DeleteFunc(dirs, func(dir string) bool { return !c.snapshot.Exists(dir) }))
	gained := map[string]int{}
	for _, found := range after {
		gained[found]++
	}
	for _, found := range before {
		gained[found]--
	}
	for found, n := range gained {
		if n < 0 && strings.HasPrefix(found, "warning") {
			t.Logf("%v: %+d %s", at, n, found)
		} else if n != 0 {
			t.Errorf("%v: %+d %s", at, n, found)
		}
	}
	return slices.Equal(before, after)
}

// reasonPattern finds what differs between two refusals for one reason.
var reasonPattern = regexp.MustCompile(`\S*[./_]\S+`)

func TestRandomSelectionsKeepTheDiagnostics(t *testing.T) {
	c := openCorpus(t)
	total := 0
	defer func() {
		if total == 0 {
			t.Error("every selection was refused")
		}
	}()
	for name, title := range map[string]string{"new": toNewModule, "existing": "Move into", "file": "Move to", "for_each": toForEach} {
		t.Run(name, func(t *testing.T) {
			c.random = rand.New(rand.NewPCG(1, 2))
			made, same, refusals := 0, 0, map[string]int{}
			for offered := 0; offered < studied; {
				at := c.selection(title == toForEach)
				change, err := c.work(t, at, title)
				if errors.Is(err, errNotOffered) {
					continue
				}
				offered++
				if err != nil {
					refusals[reasonPattern.ReplaceAllString(err.Error(), "…")]++
					continue
				}
				made++
				if c.compare(t, at, textsAfter(t, c.snapshot, change)) {
					same++
				}
			}
			total += made
			t.Logf("%d of %d made, %d with the same diagnostics", made, studied, same)
			for _, reason := range slices.Sorted(maps.Keys(refusals)) {
				t.Logf("%d refused: %s", refusals[reason], reason)
			}
		})
	}
}

// work takes the last action with the title, which for "Move to" is a move to a file.
func (c *corpus) work(t *testing.T, at syntax.Location, title string) (analysis.Change, error) {
	actions, err := c.snapshot.Actions(t.Context(), at.Path, at.Span, "refactor.move", "refactor.rewrite")
	must(t, err)
	for _, action := range slices.Backward(actions) {
		if strings.HasPrefix(action.Title, title) {
			return action.Later(t.Context())
		}
	}
	return analysis.Change{}, errNotOffered
}

// Each folder is renamed in a copy of its repository, and back again.
func TestRandomFolderRenamesKeepTheDiagnostics(t *testing.T) {
	c := openCorpus(t)
	p := write(t, "")
	for _, dir := range c.project.Dirs() {
		for _, path := range c.snapshot.Sources(dir) {
			text, _ := c.snapshot.Text(path)
			p.save(map[string]string{p.Path(path): text})
		}
	}
	called := slices.DeleteFunc(slices.Clone(c.project.Dirs()), func(dir string) bool { return len(c.project.Callers(dir)) == 0 })
	c.random.Shuffle(len(called), func(i, j int) { called[i], called[j] = called[j], called[i] })
	called = called[:min(len(called), studied)]
	missing := func(found string) bool { return strings.HasSuffix(found, "missing-module") }
	warned := 0
	for _, dir := range called {
		// Only source files were copied, so only the calls are compared.
		calls := func(dir string) (callers, faults int) {
			snapshot, project := p.indexed()
			all := project.Callers(p.Path(dir))
			found := findings(t, snapshot, []string{p.Path(dir)})
			return len(all), len(slices.DeleteFunc(found, func(f string) bool { return !missing(f) }))
		}
		renamed := filepath.Join(filepath.Dir(dir), "deeper", "renamed")
		callers, faults := calls(dir)
		warned += min(1, len(p.renameFolder(dir, renamed)))
		if callersAfter, faultsAfter := calls(renamed); callersAfter != callers || faultsAfter != faults {
			t.Errorf("%s had %d callers and %d missing modules, and has %d and %d", dir, callers, faults, callersAfter, faultsAfter)
		}
		p.renameFolder(renamed, dir)
	}
	t.Logf("%d renamed, %d with a warning", len(called), warned)
}
