package action_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// A case is an archive with a cursor or selection, in which ⟦old→new⟧ marks what the action changes.
var change = regexp.MustCompile(`(?s)⟦(.*?)→(.*?)⟧`)

type testCase struct{ title, archive string }

// session is a project, and the texts that edits have left.
type session struct {
	*analysistest.Project
	t         *testing.T
	workspace *analysis.Workspace
	texts     map[string]string
}

func start(t *testing.T, archive string) *session {
	t.Helper()
	s := &session{Project: analysistest.Write(t, archive), t: t}
	if len(s.Ranges) > 0 {
		s.Cursor = s.Ranges[0]
	}
	var err error
	s.workspace, err = analysis.NewWorkspace(s.Options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *session) snapshot() *analysis.Snapshot {
	snapshot := s.workspace.Snapshot(s.texts)
	project, err := snapshot.FindProject(s.t.Context(), []string{s.Dir})
	if err != nil {
		s.t.Fatal(err)
	}
	return snapshot.WithProject(project)
}

func (s *session) actions(only ...analysis.ActionKind) []analysis.Action {
	s.t.Helper()
	actions, err := s.snapshot().Actions(s.t.Context(), s.Cursor.Path, s.Cursor.Span, only...)
	if err != nil {
		s.t.Fatal(err)
	}
	return actions
}

func titles(actions []analysis.Action) (titles []string) {
	for _, action := range actions {
		titles = append(titles, action.Title)
	}
	return titles
}

func (s *session) files() []string {
	top, _ := filepath.Glob(filepath.Join(s.Dir, "*.*"))
	below, _ := filepath.Glob(filepath.Join(s.Dir, "*", "*.*"))
	return append(top, below...)
}

func (s *session) diagnostics() (all []diag.Diagnostic) {
	s.t.Helper()
	var dirs []string
	for _, path := range s.files() {
		dirs = append(dirs, filepath.Dir(path))
	}
	for _, dir := range slices.Compact(dirs) {
		report, err := s.snapshot().Check(s.t.Context(), dir)
		if err != nil {
			s.t.Fatal(err)
		}
		all = append(all, report.Diagnostics...)
	}
	return diag.Normalize(all)
}

// applied returns the texts that edits leave, or an error if they overlap.
func applied(snapshot *analysis.Snapshot, edits []syntax.Edit) (map[string]string, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b syntax.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	texts, limits := map[string]string{}, map[string]int{}
	for _, edit := range slices.Backward(edits) {
		if _, ok := texts[edit.Path]; !ok {
			texts[edit.Path], _ = snapshot.Text(edit.Path)
			limits[edit.Path] = len(texts[edit.Path])
		}
		if edit.Span.End > limits[edit.Path] || edit.Span.Start > edit.Span.End {
			return nil, fmt.Errorf("the edit at %v overlaps another or the end", edit.Location)
		}
		text := texts[edit.Path]
		texts[edit.Path], limits[edit.Path] = text[:edit.Span.Start]+edit.Text+text[edit.Span.End:], edit.Span.Start
	}
	return texts, nil
}

// keyOf identifies a diagnostic across edits, which move it and may change its suggestion.
func keyOf(d diag.Diagnostic) string {
	summary, _, _ := strings.Cut(d.Summary, "; did you mean")
	return d.Path + ": " + d.Code.Name + ": " + summary
}

// misses returns the fixed diagnostics that are still there, and those that are new. A new declaration may be unused.
func misses(before, fixed, after []diag.Diagnostic) (misses []string) {
	allowed := map[string]int{}
	for _, d := range before {
		allowed[keyOf(d)]++
	}
	for _, d := range fixed {
		allowed[keyOf(d)]--
	}
	for _, d := range after {
		_, isOld := allowed[keyOf(d)]
		allowed[keyOf(d)]--
		if allowed[keyOf(d)] < 0 && (isOld || d.Code != diag.Unused) {
			misses = append(misses, keyOf(d))
		}
	}
	return misses
}

// apply makes edits, and checks that the fixed diagnostics are gone, that none is new, and that the files are as wanted.
func (s *session) apply(edits []syntax.Edit, fixed []diag.Diagnostic, want string) {
	s.t.Helper()
	before := s.diagnostics()
	var err error
	s.texts, err = applied(s.snapshot(), edits)
	if err != nil {
		s.t.Fatal(err)
	}
	for _, miss := range misses(before, fixed, s.diagnostics()) {
		s.t.Errorf("afterwards: %s", miss)
	}
	wanted := start(s.t, want)
	for _, path := range s.files() {
		got, _ := s.snapshot().Text(path)
		if want, _ := wanted.snapshot().Text(wanted.Dir + strings.TrimPrefix(path, s.Dir)); got != want {
			s.t.Errorf("%s is\n%s\nwant\n%s\n%[2]q", filepath.Base(path), got, want)
		}
	}
}

var header = regexp.MustCompile(`(?m)^(-- .* --)\r$`)

// run applies each case's action, to files with LF and to files with CRLF.
func run(t *testing.T, cases []testCase, only ...analysis.ActionKind) {
	for _, c := range cases {
		t.Run(c.title, func(t *testing.T) {
			archive := strings.TrimPrefix(c.archive, "\n")
			for _, archive := range []string{archive, header.ReplaceAllString(strings.ReplaceAll(archive, "\n", "\r\n"), "$1")} {
				s := start(t, change.ReplaceAllString(archive, "$1"))
				actions := s.actions(only...)
				i := slices.Index(titles(actions), c.title)
				if i < 0 {
					t.Fatalf("only %q for %v", titles(actions), s.diagnostics())
				}
				s.apply(actions[i].Edits, actions[i].Diagnostics, change.ReplaceAllString(archive, "$2"))
				if t.Failed() {
					return
				}
			}
		})
	}
}

// refuse checks that no action has a title that starts as each case's does.
func refuse(t *testing.T, cases []testCase) {
	for _, c := range cases {
		for _, title := range titles(start(t, c.archive).actions()) {
			if strings.HasPrefix(title, c.title) {
				t.Errorf("%q is offered in\n%s", title, c.archive)
			}
		}
	}
}
