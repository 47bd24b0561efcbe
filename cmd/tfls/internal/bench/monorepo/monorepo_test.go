package monorepo

import (
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
)

func generate(t testing.TB, write func(top string) error) string {
	t.Helper()
	top := t.TempDir()
	if err := write(top); err != nil {
		t.Fatal(err)
	}
	return top
}

func texts(t *testing.T, top string) map[string]string {
	t.Helper()
	all, files := map[string]string{}, os.DirFS(top)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, path)
		all[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// checkAll fails on any error or warning, and returns the number of modules.
func checkAll(t testing.TB, top string) int {
	t.Helper()
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	project, err := workspace.Snapshot(nil).FindProject(t.Context(), []string{top})
	if err != nil {
		t.Fatal(err)
	}
	snapshot := workspace.Snapshot(nil).WithProject(project)
	for _, dir := range project.Dirs() {
		report, err := snapshot.Check(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range report.Diagnostics {
			if d.Severity <= diag.Warning {
				t.Fatalf("%s: %s", d.Path, d.Summary)
			}
		}
	}
	return len(project.Dirs())
}

func TestSeedDecidesFilesOfTheStatedSize(t *testing.T) {
	seeded := func(seed uint64) map[string]string {
		return texts(t, generate(t, func(top string) error { return Write(top, 2, 500, seed) }))
	}
	first := seeded(1)
	if !maps.Equal(first, seeded(1)) || maps.Equal(first, seeded(2)) {
		t.Error("the files must depend on the seed, and on nothing else")
	}
	lines := 0
	for _, text := range first {
		lines += strings.Count(text, "\n")
	}
	if want := 2 * TeamSize * 500; lines < want || lines > want+100 {
		t.Errorf("%d lines, want %d", lines, want)
	}
}

// A chain that took exponential time would never end.
func TestEverythingGeneratedChecksClean(t *testing.T) {
	for name, c := range map[string]struct {
		write   func(top string) error
		modules int
	}{
		"monorepo": {func(top string) error { return Write(top, 3, 500, 1) }, 3 * TeamSize},
		"module":   {func(top string) error { return WriteModule(top, 2000, 1) }, 1},
		"locals":   {func(top string) error { return WriteLocalChain(top, 200) }, 1},
		"calls":    {func(top string) error { return WriteCallChain(top, 60) }, 61},
		"units":    {func(top string) error { return WriteUnits(top, 2) }, 2*EnvironmentSize + 2},
	} {
		t.Run(name, func(t *testing.T) {
			if got := checkAll(t, generate(t, c.write)); got != c.modules {
				t.Errorf("%d modules, want %d", got, c.modules)
			}
		})
	}
}

func BenchmarkCheck(b *testing.B) {
	for name, write := range map[string]func(top string) error{
		"monorepo": func(top string) error { return Write(top, 10, 500, 1) },
		"module":   func(top string) error { return WriteModule(top, 50_000, 1) },
		"locals":   func(top string) error { return WriteLocalChain(top, 10_000) },
		"calls":    func(top string) error { return WriteCallChain(top, 150) },
		"units":    func(top string) error { return WriteUnits(top, 50) },
	} {
		b.Run(name, func(b *testing.B) {
			top := generate(b, write)
			b.ReportAllocs()
			for b.Loop() {
				checkAll(b, top)
			}
		})
	}
}
