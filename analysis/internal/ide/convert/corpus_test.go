//go:build corpus

package convert_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis"
)

func corpus(t *testing.T) string {
	dir := os.Getenv("TFLS_TEST_CORPUS")
	if dir == "" {
		t.Fatal("set TFLS_TEST_CORPUS to a folder of Terraform repositories")
	}
	return dir
}

func TestCorpusKeepsItsDiagnostics(t *testing.T) {
	for _, repository := range must(os.ReadDir(corpus(t))) {
		t.Run(repository.Name(), func(t *testing.T) {
			root := copyOf(t, filepath.Join(corpus(t), repository.Name()))
			want, folders := findings(t, root)
			comments := commentWords(t, root)
			for _, toJSON := range []bool{true, false} {
				conversions, notes := convertTree(t, root, toJSON), 0
				for _, conversion := range conversions {
					notes += len(conversion.Notes)
				}
				got, _ := findings(t, root)
				for _, counts := range []map[string]int{want, got} {
					for finding := range counts {
						if got[finding] != want[finding] {
							t.Errorf("to JSON %v: %d times, not %d: %s", toJSON, got[finding], want[finding], finding)
						}
					}
				}
				t.Logf("to JSON %v: %d folders, %d files, %d notes, %d distinct diagnostics", toJSON, folders, len(conversions), notes, len(got))
			}
			kept := commentWords(t, root)
			for word, count := range comments {
				if kept[word] < count {
					t.Errorf("lost from the comments: %s", word)
				}
			}
		})
	}
}

// places are the parts of a summary that conversion moves.
var places = regexp.MustCompile(`\.json\b|\.hcl\b|:\d+|line \d+`)

// findings counts the diagnostics under a folder by file, severity, code and summary.
func findings(t *testing.T, root string) (counts map[string]int, folders int) {
	snapshot := workspace(t, analysis.AnyFlavor).Snapshot(nil)
	project := must(snapshot.FindProject(t.Context(), []string{root}))
	counts = map[string]int{}
	for _, dir := range project.Dirs() {
		for _, d := range must(snapshot.Check(t.Context(), dir)).Diagnostics {
			finding := fmt.Sprintf("%s: %s %s: %s", strings.TrimPrefix(d.Path, root), d.Severity, d.Code.Name, d.Summary)
			counts[places.ReplaceAllString(finding, "")]++
		}
	}
	return counts, len(project.Dirs())
}

var word = regexp.MustCompile(`\w+`)

// commentWords counts the words in the comments of each native file.
func commentWords(t *testing.T, root string) map[string]int {
	counts := map[string]int{}
	err := filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !analysis.IsConvertible(entry.Name()) || strings.HasSuffix(path, ".json") {
			return err
		}
		tokens, _ := hclsyntax.LexConfig(must(os.ReadFile(path)), path, hcl.InitialPos)
		for _, token := range tokens {
			if token.Type == hclsyntax.TokenComment {
				for _, found := range word.FindAll(token.Bytes, -1) {
					counts[path+": "+string(found)]++
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return counts
}
