package refactor_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// The starts of the actions' titles.
const (
	toNewModule = "Move to a new module"
	intoLib     = "Move into module.lib"
	toOtherFile = "Move to other.tf"
	toForEach   = "Turn count into for_each"
)

type configuration struct{ name, archive string }

// configurations splits an archive in testdata into one for each top-level folder.
func configurations(t *testing.T, name string) (all []configuration) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	must(t, err)
	for _, file := range archive.Files {
		folder, path, _ := strings.Cut(file.Name, "/")
		if len(all) == 0 || all[len(all)-1].name != folder {
			all = append(all, configuration{name: folder})
		}
		all[len(all)-1].archive += fmt.Sprintf("-- %s --\n%s", path, file.Data)
	}
	return all
}

// withDestinations adds a file and a module to move blocks to.
func withDestinations(archive string) string {
	if !strings.Contains(archive, "-- lib/") {
		archive += "-- lib.tf --\nmodule \"lib\" {\n  source = \"./lib\"\n}\n-- lib/main.tf --\n"
	}
	return archive + "-- other.tf --\n# Other things.\n"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type project struct {
	*analysistest.Project
	t *testing.T
}

func write(t *testing.T, archive string) project {
	p := project{analysistest.Write(t, archive), t}
	if len(p.Ranges) > 0 {
		p.Cursor = p.Ranges[0]
	}
	return p
}

func (p project) indexed() (*analysis.Snapshot, *analysis.Project) {
	snapshot := p.Snapshot()
	found, err := snapshot.FindProject(p.t.Context(), []string{p.Dir})
	must(p.t, err)
	return snapshot.WithProject(found), found
}

var errNotOffered = errors.New("not offered")

func work(t *testing.T, snapshot *analysis.Snapshot, at syntax.Location, title string) (analysis.Change, error) {
	actions, err := snapshot.Actions(t.Context(), at.Path, at.Span, "refactor.move", "refactor.rewrite")
	must(t, err)
	i := slices.IndexFunc(actions, func(action analysis.Action) bool { return strings.HasPrefix(action.Title, title) })
	if i < 0 {
		return analysis.Change{}, errNotOffered
	}
	return actions[i].Later(t.Context())
}

// textsAfter returns the files that a change edits or creates.
func textsAfter(t *testing.T, snapshot *analysis.Snapshot, change analysis.Change) map[string]string {
	texts, byPath := map[string]string{}, map[string][]syntax.Edit{}
	for _, edit := range change.Edits {
		byPath[edit.Path] = append(byPath[edit.Path], edit)
	}
	for path, edits := range byPath {
		before, _ := snapshot.Text(path)
		after, err := syntax.ApplyEdits(before, edits)
		must(t, err)
		texts[path] = after
	}
	for _, file := range change.Files {
		if _, repeated := texts[file.Path]; repeated || snapshot.Exists(file.Path) {
			t.Fatalf("%s is created though it exists", file.Path)
		}
		texts[file.Path] = file.Text
	}
	return texts
}

func (p project) save(texts map[string]string) {
	for path, text := range texts {
		must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(p.t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// refactor makes the change of the action with a title, on the disk.
func (p project) refactor(title string) {
	p.t.Helper()
	snapshot, _ := p.indexed()
	change, err := work(p.t, snapshot, p.Cursor, title)
	must(p.t, err)
	p.save(textsAfter(p.t, snapshot, change))
}

// renameFolder does what an editor does, and returns the warnings.
func (p project) renameFolder(from, to string) []string {
	snapshot, _ := p.indexed()
	edits, warnings, err := snapshot.RenameFolders(p.t.Context(), map[string]string{p.Path(from): p.Path(to)})
	must(p.t, err)
	p.save(textsAfter(p.t, snapshot, analysis.Change{Edits: edits}))
	must(p.t, os.MkdirAll(filepath.Dir(p.Path(to)), 0o755))
	must(p.t, os.Rename(p.Path(from), p.Path(to)))
	return warnings
}

// archive returns the project's configuration files.
func (p project) archive() string {
	var archive txtar.Archive
	must(p.t, fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !analysis.IsSource(entry.Name()) {
			return err
		}
		data, err := os.ReadFile(p.Path(name))
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: data})
		return err
	}))
	return string(txtar.Format(&archive))
}

// findings lists, in order, the severity and code of each diagnostic in some folders, other than notices.
func findings(t *testing.T, snapshot *analysis.Snapshot, dirs []string) (found []string) {
	var all []diag.Diagnostic
	for _, dir := range dirs {
		report, err := snapshot.Check(t.Context(), dir)
		must(t, err)
		all = append(all, report.Diagnostics...)
	}
	for _, d := range diag.Normalize(all) {
		if d.Severity != diag.Notice {
			found = append(found, d.Severity.String()+" "+d.Code.Name)
		}
	}
	slices.Sort(found)
	return found
}

func (p project) findings() []string {
	snapshot, found := p.indexed()
	return findings(p.t, snapshot, found.Dirs())
}
