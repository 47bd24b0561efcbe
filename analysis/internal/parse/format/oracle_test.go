//go:build oracle

package format

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// TestEqualsTerraformFmt compares the cases and, if TFLS_TEST_CORPUS names a folder,
// every valid file in it that fmt reads: each as it is, and with its spacing scrambled.
func TestEqualsTerraformFmt(t *testing.T) {
	texts := corpus(t)
	for name, c := range cases {
		texts[name] = c.text
	}
	type sample struct{ name, text, path string }
	var samples []sample
	dir := t.TempDir()
	for name, text := range texts {
		if _, diagnostics := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos); diagnostics.HasErrors() {
			t.Logf("%s is not valid", name)
			continue
		}
		for _, s := range []sample{{name: name, text: text}, {name: name + ", scrambled", text: scramble(text)}} {
			s.path = filepath.Join(dir, fmt.Sprint(len(samples))+cmp.Or(suffix.FindString(name), ".tf"))
			if err := os.WriteFile(s.path, []byte(s.text), 0o644); err != nil {
				t.Fatal(err)
			}
			samples = append(samples, s)
		}
	}
	command := exec.Command("terraform", "fmt", "-list=false", "-no-color", dir)
	command.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("terraform fmt: %v\n%s", err, output)
	}
	changed := 0
	for _, s := range samples {
		want, err := os.ReadFile(s.path)
		edits, ok := Edits(s.name, s.text)
		if err != nil || !ok || apply(s.text, edits) != string(want) {
			t.Errorf("%s differs from terraform fmt (accepted: %v, error: %v)", s.name, ok, err)
		}
		changed += min(len(edits), 1)
	}
	t.Logf("compared %d texts, of which %d needed edits", len(samples), changed)
}

var suffix = regexp.MustCompile(`\.(tf|tfvars|tftest\.hcl|tfmock\.hcl)$`)

func corpus(t *testing.T) map[string]string {
	texts, root := map[string]string{}, os.Getenv("TFLS_TEST_CORPUS")
	if root == "" {
		return texts
	}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !suffix.MatchString(path) {
			return err
		}
		text, err := os.ReadFile(path)
		texts[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// scramble replaces the spacing between tokens, and adds some where that is safe.
func scramble(text string) string {
	random := rand.New(rand.NewPCG(1, uint64(len(text))))
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	var result strings.Builder
	end := 0
	for i, token := range tokens {
		isAfter := func(kind hclsyntax.TokenType) bool { return i > 0 && tokens[i-1].Type == kind }
		if isAfter(hclsyntax.TokenEqual) || isAfter(hclsyntax.TokenComma) || isAfter(hclsyntax.TokenNewline) || token.Type == hclsyntax.TokenEqual {
			result.WriteString([]string{"", " ", "\t", "     "}[random.IntN(4)])
		} else if token.Range.Start.Byte > end {
			result.WriteString([]string{" ", "\t", "   "}[random.IntN(3)])
		}
		result.Write(token.Bytes)
		end = token.Range.End.Byte
	}
	return result.String()
}
