package engine_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/syntax"
)

// fixture is one top-level folder of an archive under testdata/check, which that folder's README describes.
type fixture struct {
	name    string
	headers map[string]string
	files   []txtar.File // without markers
	markers []marker
}

type marker struct {
	file       string
	line       int
	kind, rest string // error, warning, notice, hint or type; and what follows it
}

func fixtures(t *testing.T) (all []*fixture) {
	paths, err := filepath.Glob("../../../testdata/check/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		headers := map[string]string{}
		for line := range strings.Lines(string(archive.Comment)) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			headers[key] = value
		}
		for _, file := range archive.Files {
			folder, name, _ := strings.Cut(file.Name, "/")
			if id := strings.TrimSuffix(filepath.Base(path), ".txtar") + "/" + folder; len(all) == 0 || all[len(all)-1].name != id {
				all = append(all, &fixture{name: id, headers: headers})
			}
			all[len(all)-1].add(name, string(file.Data))
		}
	}
	return all
}

func (f *fixture) add(name, marked string) {
	lines := strings.Split(marked, "\n")
	for i, line := range lines {
		parts := strings.Split(line, " #@ ")
		lines[i] = strings.TrimRight(parts[0], " ")
		for _, part := range parts[1:] {
			kind, rest, _ := strings.Cut(strings.TrimSpace(part), " ")
			f.markers = append(f.markers, marker{name, i + 1, kind, rest})
		}
	}
	f.files = append(f.files, txtar.File{Name: name, Data: []byte(strings.Join(lines, "\n"))})
}

func (f *fixture) write(t *testing.T) *analysistest.Project {
	p := analysistest.Write(t, string(txtar.Format(&txtar.Archive{Files: f.files})))
	p.Options.Flavor = map[string]analysis.Flavor{"terraform": analysis.Terraform, "opentofu": analysis.OpenTofu}[f.headers["flavor"]]
	p.Options.Strict = f.headers["strict"] == "true"
	return p
}

func TestFixtures(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.name, f.check)
	}
}

func (f *fixture) check(t *testing.T) {
	p := f.write(t)
	found := checkAll(t, p)
	for _, m := range f.markers {
		if m.kind == "type" {
			if got := typeOnLine(t, p, m); got != m.rest {
				t.Errorf("%s:%d has type %s, want %s", m.file, m.line, got, m.rest)
			}
		} else if i := slices.IndexFunc(found, func(d diag.Diagnostic) bool { return m.matches(t, p, d) }); i >= 0 {
			found = slices.Delete(found, i, i+1)
		} else {
			t.Errorf("%s:%d lacks: %s %s", m.file, m.line, m.kind, m.rest)
		}
	}
	for _, d := range found {
		if d.Severity <= diag.Warning || f.headers["hints"] == "true" {
			t.Errorf("unexpected %s", describe(t, p, d))
		}
	}
}

var markerText = regexp.MustCompile(`^(\S+)(?: "(.*)")?$`)

func (m marker) matches(t *testing.T, p *analysistest.Project, d diag.Diagnostic) bool {
	parts := markerText.FindStringSubmatch(m.rest)
	if parts == nil {
		t.Fatalf("%s:%d: malformed marker %q", m.file, m.line, m.rest)
	}
	text := describe(t, p, d)
	return strings.HasPrefix(text, fmt.Sprintf("%s:%d: %s %s ", m.file, m.line, m.kind, parts[1])) && strings.Contains(text, parts[2])
}

func describe(t *testing.T, p *analysistest.Project, d diag.Diagnostic) string {
	name, _ := filepath.Rel(p.Dir, d.Path)
	line := 1 + strings.Count(read(t, d.Path)[:d.Span.Start], "\n")
	return fmt.Sprintf("%s:%d: %s %s %s. %s", filepath.ToSlash(name), line, d.Severity, d.Code.Name, d.Summary, d.Detail)
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// checkAll checks every folder, as the command does.
func checkAll(t *testing.T, p *analysistest.Project) (found []diag.Diagnostic) {
	index, err := p.Snapshot().FindProject(t.Context(), []string{p.Dir})
	if err != nil {
		t.Fatal(err)
	}
	snapshot := p.Snapshot().WithProject(index)
	err = filepath.WalkDir(p.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		report, err := snapshot.Check(t.Context(), path)
		if err == nil {
			found = append(found, report.Diagnostics...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return diag.Normalize(found)
}

// typeOnLine returns the type of the first argument that starts on a marker's line.
func typeOnLine(t *testing.T, p *analysistest.Project, m marker) string {
	workspace, err := engine.NewWorkspace(p.Options)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.SplitAfter(read(t, p.Path(m.file)), "\n")
	start := len(strings.Join(lines[:m.line-1], ""))
	line := syntax.Span{Start: start, End: start + len(lines[m.line-1]) - 1}
	in, err := workspace.Snapshot(nil).Inspect(t.Context(), p.Path(m.file), line)
	if err != nil {
		t.Fatal(err)
	}
	found := ""
	syntax.Walk(in.Body, func(node syntax.Node) bool {
		if attribute, ok := node.(*syntax.Attribute); ok && line.Touches(attribute.Start) && in.Facts.Types[attribute.Value] != nil {
			found = in.Facts.Types[attribute.Value].String()
		}
		return found == ""
	})
	return found
}

func TestEveryExampleDrawsItsCode(t *testing.T) {
	for _, code := range diag.Codes() {
		if code.Example == "" {
			continue
		}
		t.Run(code.Name, func(t *testing.T) {
			p := analysistest.Write(t, code.Example)
			if found := checkAll(t, p); !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == code }) {
				t.Errorf("the example reports only %v", found)
			}
		})
	}
}
