// Package analysistest writes small projects for tests, from txtar archives with inline markers.
// It serves tfls's own tests, and is no part of what a release promises.
package analysistest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"

	"tfls/analysis"
	"tfls/analysis/syntax"
)

// Project is an archive's files in a temporary folder, with the markers taken out.
type Project struct {
	Dir     string
	Cursor  syntax.Location   // where ‸ stood; its span is empty
	Ranges  []syntax.Location // what stood between « and », in the order of their starts
	Options analysis.Options  // what Snapshot uses

	t testing.TB
}

// Write writes an archive's files. A text with no file headers is main.tf.
func Write(t testing.TB, archive string) *Project {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &Project{Dir: dir, t: t, Options: analysis.Options{CacheDir: t.TempDir()}}
	files := txtar.Parse([]byte(archive)).Files
	if len(files) == 0 {
		files = []txtar.File{{Name: "main.tf", Data: []byte(archive)}}
	}
	for _, file := range files {
		path := p.Path(file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(p.unmark(path, string(file.Data))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func (p *Project) unmark(path, marked string) string {
	var text strings.Builder
	var open []int
	for {
		i := strings.IndexAny(marked, "‸«»")
		if i < 0 {
			return text.String() + marked
		}
		text.WriteString(marked[:i])
		here := syntax.Location{Path: path, Span: syntax.Span{Start: text.Len(), End: text.Len()}}
		marker, size := utf8.DecodeRuneInString(marked[i:])
		marked = marked[i+size:]
		switch {
		case marker == '‸':
			p.Cursor = here
		case marker == '«':
			open, p.Ranges = append(open, len(p.Ranges)), append(p.Ranges, here)
		case len(open) > 0:
			p.Ranges[open[len(open)-1]].Span.End, open = text.Len(), open[:len(open)-1]
		default:
			p.t.Fatalf("%s has a » with no «", path)
		}
	}
}

// Path returns the absolute path of a file in the archive.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// Snapshot returns the files as they are now, in a new workspace.
func (p *Project) Snapshot() *analysis.Snapshot {
	p.t.Helper()
	workspace, err := analysis.NewWorkspace(p.Options)
	if err != nil {
		p.t.Fatal(err)
	}
	return workspace.Snapshot(nil)
}
