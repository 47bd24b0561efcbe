package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/limit"
)

type reuseProject struct {
	*testing.T
	top       string
	workspace *Workspace
}

func newReuseProject(t *testing.T) reuseProject {
	workspace, err := NewWorkspace(Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return reuseProject{t, source.Resolve(t.TempDir()), workspace}
}

func (p reuseProject) write(name, text string) {
	path := filepath.Join(p.top, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		p.Fatal(err)
	}
}

// errorsIn returns the summaries of the root's errors.
func (p reuseProject) errorsIn(s *Snapshot) string {
	report, err := s.Check(p.Context(), p.top)
	if err != nil {
		p.Fatal(err)
	}
	var summaries []string
	for _, d := range report.Diagnostics {
		if d.Severity == diag.Error {
			summaries = append(summaries, d.Summary)
		}
	}
	return strings.Join(summaries, "\n")
}

func (p reuseProject) cached(name string) *folder {
	return p.workspace.folders[filepath.Join(p.top, name)]
}

func TestWhatAKeptFolderReadsIsNeverEvicted(t *testing.T) {
	const children = 12
	p := newReuseProject(t)
	root := ""
	for i := range children {
		p.write(fmt.Sprintf("m%d/main.tf", i), "#"+strings.Repeat(" ", limit.CachedSourceBytes/10))
		root += fmt.Sprintf("module \"m%d\" {\n  source = \"./m%[1]d\"\n}\n", i)
	}
	p.write("main.tf", root)
	p.workspace.Keep([]string{p.top})
	p.errorsIn(p.workspace.Snapshot(nil))
	for i := range children {
		if f := p.cached(fmt.Sprint("m", i)); f == nil || f.files["main.tf"] == nil {
			t.Errorf("m%d was evicted", i)
		}
	}
	p.workspace.Keep(nil)
	if w := p.workspace; w.bytes > limit.CachedSourceBytes || len(w.folders) != w.recent.Len() {
		t.Errorf("with nothing kept, %d bytes stay, and %d of %d folders can be evicted", w.bytes, w.recent.Len(), len(w.folders))
	}
}

func TestEveryInstanceThatACallerUsesIsReused(t *testing.T) {
	const calls = 10 * limit.CachedInstances
	p := newReuseProject(t)
	p.write("child/main.tf", "variable \"n\" {}\noutput \"n\" {\n  value = var.n\n}\n")
	root := ""
	for i := range calls {
		root += fmt.Sprintf("module \"m%d\" {\n  source = \"./child\"\n  n = %[1]d\n}\n", i)
	}
	var made [2]*run
	for i := range made {
		p.errorsIn(p.workspace.Snapshot(map[string]string{filepath.Join(p.top, "main.tf"): root + strings.Repeat("#", i)}))
		runtime.GC()
		for _, l := range p.cached("child").modules {
			made[i] = l.instances.latest[0]
		}
	}
	if made[0] == nil || made[0] != made[1] {
		t.Error("an edit of a comment made new instances")
	}
}

// installCopies gives the root three calls of one module, each of which reads an output of a submodule.
func (p reuseProject) installCopies() {
	var root string
	var entries []string
	for _, name := range []string{"a", "b", "c"} {
		dir := ".terraform/modules/" + name
		p.write(dir+"/main.tf", "module \"sub\" {\n  source = \"./sub\"\n}\noutput \"sub\" {\n  value = module.sub\n}\n")
		p.write(dir+"/sub/main.tf", "output \"id\" {\n  value = 1\n}\n")
		entries = append(entries, fmt.Sprintf(`{"Key":%q,"Source":"registry.terraform.io/x/y/z","Version":"1.0.0","Dir":%q}`, name, dir))
		root += fmt.Sprintf("module %q {\n  source = \"x/y/z\"\n}\noutput %[1]q {\n  value = module.%[1]s.sub.id\n}\n", name)
	}
	p.write(".terraform/modules/modules.json", `{"Modules":[`+strings.Join(entries, ",")+`]}`)
	p.write("main.tf", root)
}

const patchedSubmodule = "output \"other\" {\n  value = 1\n}\n"

func TestEqualInstalledCopiesAreHeldOnce(t *testing.T) {
	for patched, wantCached := range map[string]string{"": "a", "a": "ab", "b": "ab", "c": "abc"} {
		p := newReuseProject(t)
		p.installCopies()
		if patched != "" {
			p.write(".terraform/modules/"+patched+"/sub/main.tf", patchedSubmodule)
		}
		if found := p.errorsIn(p.workspace.Snapshot(nil)); strings.Count(found, `"id"`) != len(patched) {
			t.Errorf("with %q patched, the errors are %q", patched, found)
		}
		for _, name := range []string{"a", "b", "c"} {
			if isCached := p.cached(".terraform/modules/"+name) != nil; isCached != strings.Contains(wantCached, name) {
				t.Errorf("with %q patched, %s is cached: %t", patched, name, isCached)
			}
		}
	}
}

func TestAnEditLooksAtDownloadsOnlyIfItIsInOne(t *testing.T) {
	for _, name := range []string{"a", "c"} {
		p := newReuseProject(t)
		p.installCopies()
		first := p.workspace.Snapshot(nil)
		p.errorsIn(first)
		submodule := ".terraform/modules/" + name + "/sub/main.tf"
		path := filepath.Join(p.top, submodule)
		if p.errorsIn(first.AfterEdit(map[string]string{path: patchedSubmodule}, path)) == "" {
			t.Errorf("an edit in %s is not seen", name)
		}

		first = p.workspace.Snapshot(nil)
		p.errorsIn(first)
		p.write(submodule, patchedSubmodule)
		if found := p.errorsIn(first.AfterEdit(nil, filepath.Join(p.top, "main.tf"))); found != "" {
			t.Errorf("an edit in the root read %s again: %s", name, found)
		}
		if p.errorsIn(p.workspace.Snapshot(nil)) == "" {
			t.Errorf("a new look at the disk misses the change in %s", name)
		}
	}
}
