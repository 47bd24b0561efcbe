//go:build corpus

package analysis_test

import (
	"cmp"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

// Most units of these repositories run modules that lie in the same repository.
var terragruntRepositories = []string{"simpleinfra", "notification-terraform", "forms-terraform", "gc-articles", "multi-env-deploy"}

// writtenName is an input or a dependency's output. HashiCorp's parser finds them, so that the code under test does not choose.
type writtenName struct {
	path, text string
	start, end int
}

// TestMisspeltInputsAndOutputsAreReported is the study of Terragrunt that docs/accuracy.md describes.
func TestMisspeltInputsAndOutputsAreReported(t *testing.T) {
	const eachKind = 10
	random := rand.New(rand.NewPCG(1, 2))
	tried, reported := 0, 0
	for _, repository := range terragruntRepositories {
		top := filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), repository)
		workspace, project := openRepository(t, top)
		reportsAt := func(path, text string, at int) bool {
			report, err := workspace.Snapshot(map[string]string{path: text}).WithProject(project).Check(t.Context(), filepath.Dir(path))
			if err != nil {
				t.Fatal(err)
			}
			return slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
				return d.Path == path && d.Span.Touches(at) && slices.Contains([]*diag.Code{diag.UndeclaredInput, diag.UnknownAttribute, diag.FutileTry}, d.Code)
			})
		}
		written := writtenNames(t, top)
		for _, kind := range []string{"variable", "output"} {
			names := written[kind]
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			count, hits := 0, 0
			for _, name := range names {
				if count == eachKind {
					break
				}
				if reportsAt(name.path, name.text, name.start) {
					continue // it is wrong as it stands
				}
				count++
				if reportsAt(name.path, name.misspelt(random), name.start) {
					hits++
				} else {
					t.Logf("missed: the %s %s in %s", kind, name.text[name.start:name.end], name.path)
				}
			}
			if count < eachKind {
				t.Fatalf("%s names only %d %ss: set TFLS_TEST_CORPUS to a folder with all the repositories", top, count, kind)
			}
			t.Logf("%s, %ss: %d of %d", repository, kind, hits, count)
			tried, reported = tried+count, reported+hits
		}
	}
	t.Logf("reported %d of %d", reported, tried)
	if reported*100 < tried*95 {
		t.Error("that is under 95%")
	}
}

// TestRenamesFromUnitsKeepDiagnostics renames variables and outputs at their uses, and checks the whole repository again.
func TestRenamesFromUnitsKeepDiagnostics(t *testing.T) {
	const eachKind, fresh = 5, "renamed_by_study"
	random := rand.New(rand.NewPCG(1, 2))
	renamed := 0
	for _, repository := range terragruntRepositories {
		top := filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), repository)
		workspace, project := openRepository(t, top)
		findings := func(texts map[string]string) (all []string) {
			snapshot := workspace.Snapshot(texts).WithProject(project)
			for _, dir := range project.Dirs() {
				report, err := snapshot.Check(t.Context(), dir)
				if err != nil {
					t.Fatal(err)
				}
				for _, d := range report.Diagnostics {
					all = append(all, d.Path+" "+d.Code.Name)
				}
			}
			return slices.Sorted(slices.Values(all))
		}
		before, written := findings(nil), writtenNames(t, top)
		for _, kind := range slices.Repeat([]string{"variable", "output"}, eachKind) {
			name, snapshot := written[kind][random.IntN(len(written[kind]))], workspace.Snapshot(nil).WithProject(project)
			edits, err := snapshot.Rename(t.Context(), name.path, name.start, fresh)
			if err != nil {
				t.Logf("refused %s in %s: %v", name.text[name.start:name.end], name.path, err)
				continue
			}
			renamed++
			if !slices.Equal(before, findings(editedTexts(t, snapshot, edits))) {
				t.Errorf("renaming %s in %s changes the diagnostics", name.text[name.start:name.end], name.path)
			}
		}
	}
	t.Logf("renamed %d", renamed)
	if renamed < eachKind*len(terragruntRepositories) {
		t.Error("most renames were refused")
	}
}

func openRepository(t *testing.T, top string) (*analysis.Workspace, *analysis.Project) {
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	project, err := workspace.Snapshot(nil).FindProject(t.Context(), []string{top})
	if err != nil {
		t.Fatal(err)
	}
	return workspace, project
}

func editedTexts(t *testing.T, snapshot *analysis.Snapshot, edits []syntax.Edit) map[string]string {
	byFile, texts := map[string][]syntax.Edit{}, map[string]string{}
	for _, edit := range edits {
		byFile[edit.Path] = append(byFile[edit.Path], edit)
	}
	for path, edits := range byFile {
		text, _ := snapshot.Text(path)
		edited, err := syntax.ApplyEdits(text, edits)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = edited
	}
	return texts
}

// misspelt returns the file's text with one letter of the name dropped or doubled.
func (n writtenName) misspelt(random *rand.Rand) string {
	at := n.start + random.IntN(n.end-n.start)
	if random.IntN(2) == 0 && n.end-n.start > 3 && at > n.start {
		return n.text[:at] + n.text[at+1:]
	}
	return n.text[:at+1] + n.text[at:]
}

// writtenNames lists, by "variable" or "output", the names in a repository's .hcl files that one of its modules declares.
// It leaves out the units with a remote source, whose module cannot be seen.
func writtenNames(t *testing.T, top string) map[string][]writtenName {
	declaration := regexp.MustCompile(`(?m)^(variable|output) "([\w-]+)"`)
	remoteSource := regexp.MustCompile(`(?m)^\s*source\s*=\s*"(git::|git@|github\.com|tfr:)`)
	names, declared := map[string][]writtenName{}, map[[2]string]bool{}
	err := fs.WalkDir(os.DirFS(top), ".", func(relative string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasSuffix(relative, ".tf") && !strings.HasSuffix(relative, ".hcl") {
			return err
		}
		path := filepath.Join(top, relative)
		content, err := os.ReadFile(path)
		text := string(content)
		if strings.HasSuffix(relative, ".hcl") && !remoteSource.MatchString(text) {
			eachWrittenName(content, func(kind string, start, end int) {
				names[kind] = append(names[kind], writtenName{path, text, start, end})
			})
		}
		for _, match := range declaration.FindAllStringSubmatch(text, -1) {
			declared[[2]string(match[1:])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for kind := range names {
		names[kind] = slices.DeleteFunc(names[kind], func(n writtenName) bool { return !declared[[2]string{kind, n.text[n.start:n.end]}] })
		slices.SortStableFunc(names[kind], func(a, b writtenName) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.start, b.start)) })
	}
	return names
}

func eachWrittenName(content []byte, visit func(kind string, start, end int)) {
	file, faults := hclsyntax.ParseConfig(content, "", hcl.InitialPos)
	if faults.HasErrors() {
		return
	}
	body := file.Body.(*hclsyntax.Body)
	if inputs := body.Attributes["inputs"]; inputs != nil {
		parts := []hclsyntax.Expression{inputs.Expr}
		if call, isCall := inputs.Expr.(*hclsyntax.FunctionCallExpr); isCall {
			parts = call.Args
		}
		for _, part := range parts {
			items, _ := hcl.ExprMap(part) // what is no object has no keys
			for _, item := range items {
				visit("variable", item.Key.Range().Start.Byte, item.Key.Range().End.Byte)
			}
		}
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		if read, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && len(read.Traversal) > 3 && read.Traversal.RootName() == "dependency" {
			if step, ok := read.Traversal[3].(hcl.TraverseAttr); ok {
				visit("output", step.SrcRange.End.Byte-len(step.Name), step.SrcRange.End.Byte)
			}
		}
		return nil
	})
}
