//go:build corpus

package analysis_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/internal/lang/cloud"
)

// listedName is a name from a cloud's list, where a file has it.
type listedName struct {
	path, name string
	offset     int
}

var (
	quotedAction = regexp.MustCompile(`(?m)^\s*(?:[\w"]+\s*[=:]\s*\[?)?"([a-z0-9-]+:[A-Z][A-Za-z]{5,})"`)
	quotedSize   = regexp.MustCompile(`(?m)^\s*\w+\s*=\s*\[?"((?:db\.|cache\.)?[a-z]\d[a-z]*\.\d*(?:micro|small|medium|x?large))"`)
)

// TestDocumentsStudy swaps two letters of real actions and sizes. docs/accuracy.md has the method.
func TestDocumentsStudy(t *testing.T) {
	const sample = 200
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range []struct {
		title, extensions string
		pattern           *regexp.Regexp
	}{
		{"actions in .tf files", ".tf", quotedAction},
		{"actions in template and JSON files", ".tftpl .tpl .tmpl .json", quotedAction},
		{"sizes", ".tf .tfvars", quotedSize},
	} {
		names, reported := oneNamePerFile(t, strings.Fields(group.extensions), group.pattern), 0
		names = names[:min(len(names), sample)]
		for _, n := range names {
			if reportsSlip(t, workspace, n) {
				reported++
			} else {
				t.Logf("not reported: %s in %s at %d", n.name, n.path, n.offset)
			}
		}
		t.Logf("%s: reported %d of %d", group.title, reported, len(names))
		if reported*2 <= len(names) {
			t.Errorf("%s: no more than half are reported", group.title)
		}
	}
}

// oneNamePerFile draws a name from each file that has any, and shuffles them.
func oneNamePerFile(t *testing.T, extensions []string, pattern *regexp.Regexp) (names []listedName) {
	random := rand.New(rand.NewPCG(1, 2))
	repositories, _ := filepath.Glob(filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), "*")) // the pattern is valid
	for _, top := range repositories {
		top, _ = filepath.EvalSymlinks(top) // the walk reports a bad one
		err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !slices.Contains(extensions, filepath.Ext(path)) {
				return err
			}
			text, _ := os.ReadFile(path) // a broken link has no names
			matches := slices.DeleteFunc(pattern.FindAllSubmatchIndex(text, -1), func(at []int) bool {
				return pattern == quotedAction && !cloud.Actions.Has(string(text[at[2]:at[3]]))
			})
			if len(matches) > 0 && isNamedByModule(path) {
				at := matches[random.IntN(len(matches))]
				names = append(names, listedName{path, string(text[at[2]:at[3]]), at[2]})
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}

func moduleAround(path string) (dir string, files []string) {
	for dir = path; len(files) == 0 && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		files, _ = filepath.Glob(filepath.Join(dir, "*.tf")) // a folder with a bracket in its name has none
	}
	return dir, files
}

// isNamedByModule leaves out the template and JSON files that nothing reads.
func isNamedByModule(path string) bool {
	if extension := filepath.Ext(path); extension == ".tf" || extension == ".tfvars" {
		return true
	}
	_, files := moduleAround(path)
	return slices.ContainsFunc(files, func(file string) bool {
		text, _ := os.ReadFile(file) // a broken link names nothing
		return strings.Contains(string(text), filepath.Base(path)+`"`)
	})
}

// reportsSlip misspells a name, and checks the nearest module around its file.
func reportsSlip(t *testing.T, workspace *analysis.Workspace, n listedName) bool {
	slip := []byte(n.name)
	i := len(slip) - 2
	if slip[i] == slip[i-1] {
		i--
	}
	slip[i], slip[i-1] = slip[i-1], slip[i]
	text, err := os.ReadFile(n.path)
	if err != nil {
		t.Fatal(err)
	}
	copy(text[n.offset:], slip)
	dir, _ := moduleAround(n.path)
	report, err := workspace.Snapshot(map[string]string{n.path: string(text)}).Check(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return strings.Contains(d.Summary, string(slip)) })
}
