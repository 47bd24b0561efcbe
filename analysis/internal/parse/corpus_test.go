//go:build corpus

package parse

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"tfls/analysis/internal/parse/split"
)

// The tolerant parser accepts plain text alone, so it must refuse every slip that hclsyntax does.
func TestSlipsInRealBlocksAgreeWithHCLSyntax(t *testing.T) {
	const slipsPerBlock, largest = 20, 2 << 10
	random, valid, broken := rand.New(rand.NewPCG(3, 4)), 0, 0
	err := filepath.WalkDir(os.Getenv("TFLS_TEST_CORPUS"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".tf" {
			return err
		}
		content, err := os.ReadFile(path)
		for _, item := range split.Items(string(content), 0) {
			block := string(content[item.Start:item.End])
			for n := 0; n < slipsPerBlock && len(block) < largest; n++ {
				if len(checkNative(t, mutate(random, block)).Diagnostics) == 0 {
					valid++
				} else {
					broken++
				}
			}
		}
		return err
	})
	t.Logf("%d texts were valid and %d broken", valid, broken)
	if err != nil || valid == 0 || broken == 0 {
		t.Fatalf("TFLS_TEST_CORPUS must name a folder with .tf files: %v", err)
	}
}
