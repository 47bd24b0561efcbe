package convert_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func workspace(t *testing.T, flavor analysis.Flavor) *analysis.Workspace {
	return must(analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir(), Flavor: flavor}))
}

func tempDir(t *testing.T) string { return must(filepath.EvalSymlinks(t.TempDir())) }

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// alone returns a snapshot of a folder that holds one file, and the file's path.
func alone(t *testing.T, name, text string) (*analysis.Snapshot, string) {
	path := filepath.Join(tempDir(t), name)
	return workspace(t, analysis.AnyFlavor).Snapshot(map[string]string{path: text}), path
}

func converted(t *testing.T, name, text string) *analysis.Conversion {
	t.Helper()
	snapshot, path := alone(t, name, text)
	conversion, err := snapshot.Convert(path)
	if err != nil {
		t.Fatalf("cannot convert: %v\n%s", err, text)
	}
	return conversion
}

// errorsIn returns the errors of a module of one file, each as "code: summary".
func errorsIn(t *testing.T, name, text string) (found []string) {
	snapshot, path := alone(t, name, text)
	for _, d := range must(snapshot.Check(t.Context(), filepath.Dir(path))).Diagnostics {
		if d.Severity == diag.Error {
			found = append(found, d.Code.Name+": "+d.Summary)
		}
	}
	return found
}

func compact(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	if err := json.Compact(&out, []byte(text)); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return out.String()
}

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	copied := tempDir(t)
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return copied
}

// convertTree replaces each native file, or each JSON file, under a folder.
func convertTree(t *testing.T, root string, toJSON bool) (conversions []*analysis.Conversion) {
	t.Helper()
	snapshot := workspace(t, analysis.AnyFlavor).Snapshot(nil)
	var originals []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !analysis.IsConvertible(entry.Name()) || strings.HasSuffix(path, ".json") == toJSON {
			return err
		}
		conversion, err := snapshot.Convert(path)
		if err != nil {
			t.Error(fmt.Errorf("%s: %w", path, err))
		} else {
			originals, conversions = append(originals, path), append(conversions, conversion)
		}
		return nil
	})
	if err != nil || len(conversions) == 0 {
		t.Fatalf("converted %d files: %v", len(conversions), err)
	}
	for _, path := range originals {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
	for _, conversion := range conversions {
		write(t, conversion.Path, conversion.Text)
	}
	return conversions
}
