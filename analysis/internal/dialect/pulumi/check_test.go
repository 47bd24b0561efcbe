package pulumi

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var marker = regexp.MustCompile(`#@ (\w+ [\w-]+)`)

// TestCheck holds each project's errors and warnings to its `#@ SEVERITY CODE` comments, line by line.
func TestCheck(t *testing.T) {
	paths, err := filepath.Glob("../../../../testdata/pulumi/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			var wanted []string
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
				for i, line := range strings.Split(files[file.Name], "\n") {
					for _, match := range marker.FindAllStringSubmatch(line, -1) {
						wanted = append(wanted, fmt.Sprintf("%s:%d: %s", file.Name, i+1, match[1]))
					}
				}
			}
			for _, d := range faults(Check(load(files), testSchemas(t))) {
				found := fmt.Sprintf("%s:%d: %s %s", d.Path, 1+strings.Count(files[d.Path][:d.Span.Start], "\n"), d.Severity, d.Code.Name)
				if i := slices.Index(wanted, found); i >= 0 {
					wanted = slices.Delete(wanted, i, i+1)
				} else {
					t.Errorf("unexpected %s: %s", found, d.Summary)
				}
			}
			for _, missed := range wanted {
				t.Errorf("missed %s", missed)
			}
		})
	}
}
