package project

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfls/analysis/internal/files/source"
)

// tree is a temporary folder.
type tree string

// plant makes a file for each "path" or "path=text", and a link for each "path->target".
func plant(t testing.TB, entries ...string) tree {
	top := source.Resolve(t.TempDir())
	for _, entry := range entries {
		name, text, _ := strings.Cut(entry, "=")
		name, target, isLink := strings.Cut(name, "->")
		path := filepath.Join(top, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return tree(top)
}

func (top tree) path(name string) string { return filepath.Join(string(top), name) }

func (top tree) index(t testing.TB, names ...string) *Index {
	var paths []string
	for _, name := range names {
		paths = append(paths, top.path(name))
	}
	index, err := Build(t.Context(), source.NewView(nil), noneComputed, paths)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func (top tree) expect(t *testing.T, dirs []string, want string) {
	t.Helper()
	var names []string
	for _, dir := range dirs {
		name, _ := filepath.Rel(string(top), dir)
		names = append(names, filepath.ToSlash(name))
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSearch(t *testing.T) {
	t.Setenv("TF_DATA_DIR", "data")
	top := plant(t,
		".git/info/exclude=mine", ".gitignore=\ufeffbuild/\r\n*.tfvars\r\n/only-top\r\nvendor\r\ngenerated",
		`.tfls.hcl=exclude = ["fixtures/**", "!generated"]`,
		"main.tf", "docs/README.md", "mine/a.tf", "only-top/a.tf", "secrets/prod.tfvars", "fixtures/a.tf", "fixtures/b/a.tf",
		"build/a.tf", "build/deep/a.tf", "generated/a.tf", "data/modules/m/a.tf", "lock/.#main.tf->nobody@host",
		".terraform/modules/m/a.tf", "a/.terragrunt-cache/a.tf", "a/.jinjaform/a.tf",
		"a/.gitignore=!vendor\nlocal", "a/vendor/x/a.tf", "a/local/a.tf", "a/only-top/a.tofu", "a/build/a.tf",
		"b/local/a.tf.json", "b/vendor/a.tf", "sub/.git=gitdir: elsewhere", "sub/build/a.tf",
	)
	for named, want := range map[string]string{
		".":               ". a/only-top a/vendor/x b/local generated sub/build",
		"a":               "a/only-top a/vendor/x",
		"build":           "build build/deep",
		"fixtures/b":      "fixtures/b",
		"fixtures":        "fixtures fixtures/b",
		"main.tf":         ".",
		"b b/vendor/a.tf": "b/local b/vendor",
	} {
		t.Run(named, func(t *testing.T) { top.expect(t, top.index(t, strings.Fields(named)...).Dirs, want) })
	}
}

func TestLinksResolveOnce(t *testing.T) {
	top := plant(t,
		"repo/a/main.tf", "repo/again->a", "repo/a/up->..", "repo/self->self", "repo/all->..", "repo/files/shared.tf->../a/main.tf",
		"repo/out->../outside", "repo/out2->../outside", "outside/main.tf", "outside/loop->.", "unrelated/main.tf",
	)
	top.expect(t, top.index(t, "repo").Dirs, "outside repo/a repo/files")
	top.expect(t, top.index(t, "repo/again", "repo/a").Dirs, "repo/a")
}

func call(path string) string { return fmt.Sprintf("module \"m\" {\n  source = %q\n}\n", path) }

func TestCallersAndRoots(t *testing.T) {
	top := plant(t,
		".gitignore=hidden", ".terraform.lock.hcl", "main.tf="+call("./alias"), "alias->modules/leaf",
		"prod/.terraform/modules/modules.json", "prod/main.tf="+call("../hidden"), "hidden/main.tf="+call("../modules/leaf"),
		"dev/main.tf="+call("../modules/leaf"), "modules/leaf/main.tf="+call("./")+call("../../dev"), "alone/main.tf",
	)
	index, leaf := top.index(t, "."), top.path("modules/leaf")
	top.expect(t, index.Callers(leaf), ". dev hidden prod")
	top.expect(t, index.Roots(leaf), ". prod")
	top.expect(t, index.Roots(top.path("alone")), "")
	top.expect(t, top.index(t, "modules/leaf/main.tf").Roots(leaf), ".")
	top.expect(t, Around(source.NewView(nil), noneComputed, leaf).Roots(leaf), ".")
}

func TestLocalSources(t *testing.T) {
	text := `module "a" { source = "./a" }
module "b" {
	source="..\\b"
  # source = "./comment"
  data_source = "./other"
  source = "registry/x/y"
  source = ".hidden"
  source = ".."
  source /* a */ = /* b */ "./commented"
}
{"source" :
  "../json", "resource": "./no"} source = "./open`
	got, _ := sourcesIn(text)
	if want := []string{"./a", `..\\b`, "..", "./commented", "../json"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func noneComputed(context.Context, string) []string { return nil }

func TestOnlyAModulesComputedSourceNeedsEvaluating(t *testing.T) {
	for text, want := range map[string]bool{
		`module "m" { source = local.src }`:                       true,
		"\ufeff" + `module "m" { source = "${local.base}/m" }`:    true,
		`module "m" { source = ("./m") }`:                         true,
		`module "m" { source = "a" == var.x ? "./a" : "./b" }`:    true,
		`{"module": {"m": {"source": "${local.src}"}}}`:           true,
		`{"module": {"m": {"source": ".\/m"}}}`:                   true,
		`module "m" { source = "./m" }`:                           false,
		`resource "a" "b" { source = "${path.module}/file.txt" }`: false,
	} {
		if _, got := sourcesIn(text); got != want {
			t.Errorf("%s: computed is %t", text, got)
		}
	}
}

func TestBuildStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Build(ctx, source.NewView(nil), noneComputed, []string{t.TempDir()}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

// BenchmarkBuild indexes a million lines in 2,000 modules.
func BenchmarkBuild(b *testing.B) {
	body := strings.Repeat("resource \"aws_vpc\" \"this\" {\n  cidr_block = var.cidr_block\n  tags = local.tags\n}\n\n", 100)
	entries := []string{".gitignore=*.tfstate\n.terraform/\ncrash.log"}
	for n := range 2000 {
		entries = append(entries, fmt.Sprintf("team%d/m%d/main.tf=%s%s", n%40, n, call("../../team0/m0"), body))
	}
	top := plant(b, entries...)
	b.ReportAllocs()
	for b.Loop() {
		top.index(b, ".")
	}
}
