//go:build corpus

package analysis_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis"
)

// TestOutlineOfCorpus checks each file whole and cut short, and compares its comments with those that HCL's lexer finds.
func TestOutlineOfCorpus(t *testing.T) {
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	random, snapshot := rand.New(rand.NewPCG(1, 2)), workspace.Snapshot(nil)
	files, count := 0, 0
	err = filepath.WalkDir(os.Getenv("TFLS_TEST_CORPUS"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !analysis.IsSource(entry.Name()) {
			return err
		}
		text, _ := snapshot.Text(path)
		cut := random.IntN(len(text) + 1)
		tokens := checkOutline(t, snapshot, path, cut)
		if filepath.Ext(path) == ".tf" {
			compareComments(t, path, text, tokens)
		}
		checkOutline(t, workspace.Snapshot(map[string]string{path: text[:cut]}), path, cut)
		files, count = files+1, count+len(tokens)
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("TFLS_TEST_CORPUS must name a folder of modules: %v", err)
	}
	t.Logf("%d files, %d tokens", files, count)
}

func compareComments(t *testing.T, path, text string, tokens []analysis.Token) {
	var got, want []string
	kinds, _ := analysis.TokenLegend()
	for _, token := range tokens {
		if kinds[token.Kind] == "comment" {
			got = append(got, strings.Fields(text[token.Start:token.End])...)
		}
	}
	lexed, faults := hclsyntax.LexConfig([]byte(text), path, hcl.InitialPos)
	for _, token := range lexed {
		if token.Type == hclsyntax.TokenComment {
			want = append(want, strings.Fields(string(token.Bytes))...)
		}
	}
	if !faults.HasErrors() && !slices.Equal(got, want) {
		t.Errorf("%s: the comments have %d words, and the lexer's %d", path, len(got), len(want))
	}
}
