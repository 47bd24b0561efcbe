//go:build corpus

package rename_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/syntax"
)

const (
	studied   = 200
	freshName = "renamed_by_study"
)

// site is a name to rename. Sites are found with patterns, so that the code under test does not choose them.
type site struct {
	path, name string
	offset     int
}

var sitePatterns = map[string]*regexp.Regexp{
	"variable":      regexp.MustCompile(`(?m)^variable "([\w-]+)"`),
	"local":         regexp.MustCompile(`(?m)^[^#"\n]*\blocal\.([\w-]+)`),
	"output":        regexp.MustCompile(`(?m)^output "([\w-]+)"`),
	"used output":   regexp.MustCompile(`(?m)^[^#"\n]*\bmodule\.[\w-]+(?:\[0\])?\.([\w-]+)`),
	"resource":      regexp.MustCompile(`(?m)^resource "\w+" "([\w-]+)"`),
	"data source":   regexp.MustCompile(`(?m)^data "\w+" "([\w-]+)"`),
	"module":        regexp.MustCompile(`(?m)^module "([\w-]+)"`),
	"loop variable": regexp.MustCompile(`(?m)^[^#"\n]*\bfor (?:\w+, )?(\w+) in |^ *dynamic "(\w+)"`),
}

type corpus struct {
	*testing.T
	workspace *analysis.Workspace
	project   *analysis.Project
	snapshot  *analysis.Snapshot
	sites     map[string][]site
}

func required(t *testing.T, name string) string {
	if os.Getenv(name) == "" {
		t.Fatalf("set %s", name)
	}
	return os.Getenv(name)
}

func openCorpus(t *testing.T, dir string) *corpus {
	c := &corpus{T: t, sites: map[string][]site{}}
	var err error
	c.workspace, err = analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	c.must(err)
	c.project, err = c.workspace.Snapshot(nil).FindProject(t.Context(), []string{dir})
	c.must(err)
	c.snapshot = c.workspace.Snapshot(nil).WithProject(c.project)
	for _, dir := range c.project.Dirs() {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.tf"))
		for _, path := range paths {
			text, _ := c.snapshot.Text(path)
			for kind, pattern := range sitePatterns {
				for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
					name := slices.DeleteFunc(match[2:], func(offset int) bool { return offset < 0 })
					c.sites[kind] = append(c.sites[kind], site{path, text[name[0]:name[1]], name[0]})
				}
			}
		}
	}
	return c
}

func (c *corpus) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// renames yields the edits of random renames that are not refused, each kind of name in turn.
func (c *corpus) renames(count int, kinds []string, each func(site, []syntax.Edit)) (refused int) {
	random := rand.New(rand.NewPCG(1, 2))
	for done := 0; done < count; {
		sites := c.sites[kinds[done%len(kinds)]]
		s := sites[random.IntN(len(sites))]
		edits, err := c.snapshot.Rename(c.Context(), s.path, s.offset, freshName)
		if err == nil && len(edits) > 0 {
			done++
			each(s, edits)
		} else if c.Logf("refused %s in %s: %v", s.name, s.path, err); refused >= count {
			c.Fatal("too many refusals")
		} else {
			refused++
		}
	}
	return refused
}

// diagnostics lists the findings in some folders, hints included, without places and with both names masked.
func (c *corpus) diagnostics(snapshot *analysis.Snapshot, dirs []string, old string) (all []string) {
	mask := strings.NewReplacer(freshName, "NAME", old, "NAME")
	for _, dir := range dirs {
		report, err := snapshot.Check(c.Context(), dir)
		c.must(err)
		for _, d := range report.Diagnostics {
			all = append(all, fmt.Sprintln(d.Path, d.Severity, d.Code.Name, mask.Replace(d.Summary)))
		}
	}
	slices.Sort(all)
	return all
}

func TestRandomRenamesKeepDiagnostics(t *testing.T) {
	c := openCorpus(t, required(t, "TFLS_TEST_CORPUS"))
	edited, across := 0, 0
	refused := c.renames(studied, slices.Sorted(maps.Keys(sitePatterns)), func(s site, edits []syntax.Edit) {
		texts, dirs := applied(c.snapshot, edits), map[string]bool{}
		for path := range texts {
			dirs[filepath.Dir(path)] = true
		}
		edited += len(edits)
		if len(dirs) > 1 {
			across++
		}
		// A missed use shows in the folder that declares the name, or in one that calls it.
		for _, dir := range slices.Collect(maps.Keys(dirs)) {
			for _, caller := range c.project.Callers(dir) {
				dirs[caller] = true
			}
		}
		checked := slices.Sorted(maps.Keys(dirs))
		before := c.diagnostics(c.snapshot, checked, s.name)
		after := c.diagnostics(c.workspace.Snapshot(texts).WithProject(c.project), checked, s.name)
		if !slices.Equal(before, after) {
			t.Errorf("renaming %s in %s\nremoved %q\nadded %q", s.name, s.path, without(before, after), without(after, before))
		}
	})
	t.Logf("%d renames with %d edits, %d across folders; %d more were refused", studied, edited, across, refused)
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(others, item) })
}

// The example calls the root module and the endpoints module, so validating it covers all three.
func TestRandomRenamesStayValid(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(filepath.Join(required(t, "TFLS_TEST_CORPUS"), "terraform-aws-vpc")))
	}
	if err != nil {
		t.Fatal(err)
	}
	c := openCorpus(t, dir)
	example := filepath.Join(dir, "examples", "complete")
	terraform := func(args ...string) {
		command := exec.CommandContext(t.Context(), "terraform", append(args, "-no-color")...)
		command.Dir = example
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("terraform %s: %v\n%s", args[0], err, output)
		}
	}
	for kind, sites := range c.sites {
		c.sites[kind] = slices.DeleteFunc(sites, func(s site) bool {
			return !slices.Contains([]string{dir, example, filepath.Join(dir, "modules", "vpc-endpoints")}, filepath.Dir(s.path))
		})
	}
	terraform("init", "-backend=false", "-plugin-dir="+required(t, "TFLS_TEST_PROVIDERS"))
	kinds := slices.Sorted(maps.Keys(sitePatterns))
	c.renames(len(kinds), kinds, func(s site, edits []syntax.Edit) {
		texts, originals := applied(c.snapshot, edits), map[string]string{}
		for path, text := range texts {
			originals[path], _ = c.snapshot.Text(path)
			c.must(os.WriteFile(path, []byte(text), 0o644))
		}
		terraform("get")
		terraform("validate")
		t.Logf("valid after renaming %s, with %d edits", s.name, len(edits))
		for path, text := range originals {
			c.must(os.WriteFile(path, []byte(text), 0o644))
		}
	})
}
