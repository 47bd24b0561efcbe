//go:build corpus

package action_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// study applies actions to real code, and checks each outcome.
type study struct {
	t         *testing.T
	workspace *analysis.Workspace
	random    *rand.Rand
	applied   map[string]int // by the first word of the title
	tolerated map[string]int // those of them that caused a diagnostic that isTolerated
}

// slips turn valid code into what people write by mistake. Each keeps its first group.
var slips = []*regexp.Regexp{
	regexp.MustCompile(`(\w)\[(?:0|count\.index|each\.key|\*)\]`),
	regexp.MustCompile(`(for_each\s*= )toset`),
	regexp.MustCompile(`(?m)()^  \w+\s*= [\w."]+\n`),
	regexp.MustCompile(`((?:var|local)\.)\w\w\w\w`),
}

// TestCorpus tries the actions at random expressions of each file, at each of its diagnostics, and after a slip.
func TestCorpus(t *testing.T) {
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	s := study{t, workspace, rand.New(rand.NewPCG(1, 2)), map[string]int{}, map[string]int{}}
	files := 0
	err = filepath.WalkDir(os.Getenv("TFLS_TEST_CORPUS"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (filepath.Ext(path) == ".tf" || filepath.Ext(path) == ".tfvars") {
			files++
			s.file(path)
		}
		return err
	})
	if err != nil || files == 0 {
		t.Fatalf("TFLS_TEST_CORPUS must name a folder of modules: %v", err)
	}
	t.Logf("%d files; applied %v; with a tolerated diagnostic %v", files, s.applied, s.tolerated)
}

func (s *study) file(path string) {
	text, _ := s.workspace.Snapshot(nil).Text(path)
	var expressions, locals, wrapped []syntax.Span
	syntax.Walk(parse.Native(path, text, nil).File.Body, func(node syntax.Node) bool {
		if expr, ok := node.(syntax.Expr); ok {
			expressions = append(expressions, expr.Range())
			if template, ok := expr.(*syntax.Template); ok && template.Lone {
				wrapped = append(wrapped, expr.Range())
			} else if strings.HasPrefix(text[expr.Range().Start:], "local.") {
				locals = append(locals, expr.Range())
			}
		}
		return true
	})
	for _, spans := range [][]syntax.Span{expressions, locals, wrapped} {
		if len(spans) > 0 {
			s.try(path, text, spans[s.random.IntN(len(spans))], "refactor")
		}
	}
	s.fix(path, text, nil)
	for _, i := range s.random.Perm(len(slips)) {
		if found := slips[i].FindAllStringSubmatchIndex(text, -1); len(found) > 0 {
			at := found[s.random.IntN(len(found))]
			s.fix(path, text[:at[3]]+text[at[1]:], []*diag.Code{diag.Unused, diag.Deprecated})
			break
		}
	}
	// Half-typed text need only give edits that can be made.
	if cut := s.random.IntN(len(text) + 1); cut > 0 {
		snapshot := s.workspace.Snapshot(map[string]string{path: text[:cut]})
		actions, _ := snapshot.Actions(s.t.Context(), path, syntax.Span{Start: max(0, cut-200), End: cut})
		for _, action := range actions {
			if _, err := applied(snapshot, action.Edits); err != nil {
				s.t.Errorf("%s cut at %d: %s: %v", path, cut, action.Title, err)
			}
		}
	}
}

func (s *study) check(texts map[string]string, dir string) []diag.Diagnostic {
	report, err := s.workspace.Snapshot(texts).Check(s.t.Context(), dir)
	if err != nil {
		s.t.Fatal(err)
	}
	// A notice about a schema comes and goes with the findings that are based on it.
	return slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Notice })
}

// fix tries the quick fixes of one of a text's diagnostics.
func (s *study) fix(path, text string, except []*diag.Code) {
	found := slices.DeleteFunc(s.check(map[string]string{path: text}, filepath.Dir(path)), func(d diag.Diagnostic) bool {
		return d.Path != path || slices.Contains(except, d.Code)
	})
	if len(found) > 0 {
		s.try(path, text, found[s.random.IntN(len(found))].Span, "quickfix")
	}
}

func (s *study) try(path, text string, span syntax.Span, kind analysis.ActionKind) {
	texts := map[string]string{path: text}
	snapshot := s.workspace.Snapshot(texts)
	actions, err := snapshot.Actions(s.t.Context(), path, span, kind)
	if err != nil {
		s.t.Fatal(err)
	}
	before := s.check(texts, filepath.Dir(path))
	for _, action := range actions {
		changed, err := applied(snapshot, action.Edits)
		if err != nil {
			s.t.Errorf("%s at %v: %s: %v", path, span, action.Title, err)
			continue
		}
		after := maps.Clone(texts)
		maps.Copy(after, changed)
		verb, _, _ := strings.Cut(action.Title, " ")
		s.applied[verb]++
		hasTolerated := false
		for _, miss := range misses(before, action.Diagnostics, s.check(after, filepath.Dir(path))) {
			report := s.t.Errorf
			if isTolerated(action, miss, before) {
				report, hasTolerated = s.t.Logf, true
			}
			report("%s:%d: %s: afterwards: %s", path, 1+strings.Count(text[:span.Start], "\n"), action.Title, miss)
		}
		if hasTolerated {
			s.tolerated[verb]++
		}
	}
}

// isTolerated reports whether a new diagnostic is no fault of an action's edits.
// Inlining copies a value's findings, and a dropped key is reported only in a literal.
func isTolerated(action analysis.Action, miss string, before []diag.Diagnostic) bool {
	has := func(code *diag.Code) bool { return strings.Contains(miss, ": "+code.Name+": ") }
	if strings.HasPrefix(action.Title, "Change") {
		return !has(diag.Syntax) // a wrong name hides the faults below it
	}
	isCopy := slices.ContainsFunc(before, func(d diag.Diagnostic) bool { return keyOf(d) == miss })
	return strings.HasPrefix(action.Title, "Inline") && (isCopy || has(diag.DroppedKey))
}
