//go:build corpus

package manual

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/schema"
)

// TestCoverage counts the distinct arguments and blocks that the modules in TFLS_TEST_CORPUS set, for each
// provider whose manual `tfls get` has put in TFLS_CACHE_DIR, and wants a paragraph for 90% of them.
func TestCoverage(t *testing.T) {
	cache := os.Getenv("TFLS_CACHE_DIR")
	folders, _ := filepath.Glob(filepath.Join(cache, "docs", "v1", "*", "*"))
	set := argumentsSet(t, os.Getenv("TFLS_TEST_CORPUS"))
	if len(folders) == 0 || len(set) == 0 {
		t.Fatal("TFLS_CACHE_DIR has no manual, or TFLS_TEST_CORPUS no module")
	}
	for _, folder := range folders {
		address := schema.Address{Namespace: filepath.Base(filepath.Dir(folder)), Name: filepath.Base(folder)}
		var all, described int
		pages := map[string]*Page{}
		for _, place := range slices.Sorted(maps.Keys(set)) {
			steps := strings.Split(place, ".")
			if !strings.HasPrefix(steps[1], address.Name+"_") {
				continue
			}
			kind := map[string]schema.Kind{"resource": schema.Resource, "data": schema.DataSource}[steps[0]]
			page, isRead := pages[steps[0]+steps[1]]
			if !isRead {
				page = Find(cache, address, "", kind, steps[1])
				pages[steps[0]+steps[1]] = page
			}
			paragraph := page.Argument(steps[2:]...)
			t.Logf("%s: %.150q", place, paragraph)
			all++
			if paragraph != "" {
				described++
			}
		}
		t.Logf("%s: %d of %d", address, described, all)
		if described*10 < all*9 {
			t.Errorf("%s has a paragraph for only %d of %d", address, described, all)
		}
	}
}

// argumentsSet returns places such as resource.TYPE.BLOCK.ARGUMENT. It leaves out those that
// Terraform defines, and those that the newest built-in schema lacks.
func argumentsSet(t *testing.T, corpus string) map[string]bool {
	set := map[string]bool{}
	library, err := schema.Open(schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(corpus, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tf" {
			return err
		}
		text, _ := os.ReadFile(path)
		file, _ := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			kind, isTyped := map[string]schema.Kind{"resource": schema.Resource, "data": schema.DataSource}[block.Type]
			if !isTyped || len(block.Labels) != 2 {
				continue
			}
			name, _, _ := strings.Cut(block.Labels[0], "_")
			if provider := library.Choose(schema.Request{Address: schema.Address{Namespace: "hashicorp", Name: name}}).Provider; provider != nil {
				addArguments(set, block.Type+"."+block.Labels[0], block.Body, provider.Block(kind, block.Labels[0]))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func addArguments(set map[string]bool, place string, body *hclsyntax.Body, declared *schema.Block) {
	if declared == nil {
		return
	}
	for name := range body.Attributes {
		if declared.Attributes[name] != nil {
			set[place+"."+name] = true
		}
	}
	for _, block := range body.Blocks {
		name, inner := block.Type, block.Body
		if name == "dynamic" && len(block.Labels) == 1 && len(inner.Blocks) == 1 {
			name, inner = block.Labels[0], inner.Blocks[0].Body
		}
		if nested := declared.Blocks[name]; nested != nil {
			set[place+"."+name] = true
			addArguments(set, place+"."+name, inner, nested.Block)
		}
	}
}
