package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/files/project"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/cursor"
	"tfls/analysis/internal/ide/navigate"
	"tfls/analysis/internal/ide/rename"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
)

// eachInspection inspects every file of the fixtures whose names have a prefix.
func eachInspection(t *testing.T, prefix string, visit func(*testing.T, *engine.Snapshot, *engine.Inspection)) {
	for _, f := range fixtures(t) {
		if !strings.HasPrefix(f.name, prefix) {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			p := f.write(t)
			snapshot := snapshotOf(t, p)
			index, err := project.Build(t.Context(), snapshot.View, snapshot.ComputedCalls, []string{p.Dir})
			if err != nil {
				t.Fatal(err)
			}
			snapshot = snapshot.WithIndex(index)
			for _, file := range f.files {
				if isInspectable(file) {
					in, err := snapshot.Inspect(t.Context(), p.Path(file.Name), syntax.Span{End: len(file.Data)})
					if err != nil {
						t.Fatal(err)
					}
					visit(t, snapshot, in)
				}
			}
		})
	}
}

func isInspectable(file txtar.File) bool {
	kind := source.KindOf(filepath.Base(file.Name))
	return kind.Language != nil && kind.Language.Body != nil && !kind.Jinja && !strings.HasPrefix(file.Name, ".")
}

func snapshotOf(t *testing.T, p *analysistest.Project) *engine.Snapshot {
	workspace, err := engine.NewWorkspace(p.Options)
	if err != nil {
		t.Fatal(err)
	}
	return workspace.Snapshot(nil)
}

var scopeErrors = []*diag.Code{diag.InvalidReference, diag.UndeclaredName, diag.UnknownAttribute, diag.UnknownFunction, diag.NotInLegacy}

// Each reference in the fixtures of scope.txtar is replaced by each thing that completion offers in its place.
func TestNoCompletionOfferCausesAScopeError(t *testing.T) {
	tried := 0
	eachInspection(t, "scope/", func(t *testing.T, snapshot *engine.Snapshot, in *engine.Inspection) {
		path, text := in.Path, in.Text
		triedFunctions := map[string]bool{}
		resolve.InFile(in.Module, in.File).EachReference(path, in.Body, func(r resolve.Reference, rest []syntax.Expr) {
			if _, evaluated := in.Facts.Scopes[r.Root]; !evaluated {
				return
			}
			span := r.Span()
			if len(rest) > 0 {
				span = rest[len(rest)-1].Range()
			}
			before, after := text[:span.Start], text[span.End:]
			c, err := cursor.At(t.Context(), snapshot.WithText(path, before+after), path, span.Start)
			if err != nil {
				t.Fatal(err)
			}
			for _, offer := range c.Offers {
				if offer.Kind == cursor.Key || triedFunctions[offer.Name] {
					continue
				}
				triedFunctions[offer.Name] = offer.Kind == cursor.Function
				report, err := snapshot.WithText(path, before+offer.Name+offer.Parameters+after).Check(t.Context(), filepath.Dir(path))
				if err != nil {
					t.Fatal(err)
				}
				tried++
				written := syntax.Span{End: len(offer.Name)}.Shift(span.Start)
				for _, d := range report.Diagnostics {
					if d.Path == path && d.Severity == diag.Error && slices.Contains(scopeErrors, d.Code) && written.Covers(d.Span) {
						t.Errorf("%s:%d offers %s, but %s", filepath.Base(path), 1+strings.Count(before, "\n"), offer.Name, d.Summary)
					}
				}
			}
		})
	})
	if tried < 500 {
		t.Errorf("only %d offers were tried", tried)
	}
	t.Log(tried, "offers")
}

func TestReferencesAndRenameFindEveryUseThatTheCheckerResolves(t *testing.T) {
	found, renamed := 0, 0
	eachInspection(t, "", func(t *testing.T, snapshot *engine.Snapshot, in *engine.Inspection) {
		uses := map[*module.Decl][]syntax.Location{}
		syntax.Walk(in.Body, func(node syntax.Node) bool {
			owner := in.Module
			for run, subject := range in.Facts.Subjects {
				if run.Covers(node.Range()) {
					owner = subject
				}
			}
			if step, ok := node.(*syntax.GetAttr); ok && owner.Lookup(in.Facts.References[step]) != nil {
				decl := owner.Lookup(in.Facts.References[step])
				uses[decl] = append(uses[decl], syntax.Location{Path: in.Path, Span: step.Name.Span})
			}
			return true
		})
		for decl, places := range uses {
			at := decl.NameAt()
			if _, isGenerated := snapshot.GeneratorOf(decl); isGenerated {
				continue // no file holds its name
			}
			if decl.Kind == module.ProviderConfig {
				at.Span = decl.Body.Attribute("alias").Value.Range().Shift(1)
			}
			references, err := navigate.References(t.Context(), snapshot, at.Path, at.Span.Start)
			if err != nil {
				t.Fatal(err)
			}
			edits, refusal := rename.Rename(t.Context(), snapshot, at.Path, at.Span.Start, "renamed")
			for _, use := range places {
				found++
				if !slices.ContainsFunc(references, func(r navigate.Reference) bool { return r.Location == use }) {
					t.Errorf("references miss the use of %s at %s", decl.Address, lineOf(use))
				}
				// A moved block records an earlier name, so a rename leaves it alone.
				top, _ := syntax.PathTo(in.Body, use.Span.Start)[1].(*syntax.Block)
				if refusal != nil || top != nil && top.Type.Name == "moved" {
					continue
				}
				renamed++
				if !slices.ContainsFunc(edits, func(edit syntax.Edit) bool { return edit.Location == use }) {
					t.Errorf("rename misses the use of %s at %s", decl.Address, lineOf(use))
				}
			}
		}
	})
	if renamed < 100 || renamed < found/2 {
		t.Errorf("only %d of %d uses were renamed", renamed, found)
	}
	t.Log(found, "uses found,", renamed, "renamed")
}

func lineOf(at syntax.Location) string {
	text, _ := os.ReadFile(at.Path)
	start := strings.LastIndexByte(string(text[:at.Span.Start]), '\n') + 1
	return filepath.Base(at.Path) + ": " + strings.TrimSpace(string(text[start:at.Span.End]))
}
