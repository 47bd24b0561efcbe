//go:build corpus

package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// fixCommit is a row of testdata/recall/commits.tsv.
type fixCommit struct {
	sample, repository, hash, label, fault string
}

// TestRecall checks the parent and the child of each commit that fixes a fault which could be known.
// It logs the findings that the fix removes, and the share of commits that have one.
// TFLS_TEST_BINARY names the build to measure, so that an earlier one can be compared.
func TestRecall(t *testing.T) {
	clones, scratch := map[string]string{}, t.TempDir()
	tried, caught := map[string]int{}, map[string]int{}
	for _, fix := range knowableFixes(t) {
		t.Run(fix.sample+"/"+fix.label+"/"+fix.hash, func(t *testing.T) {
			name := strings.ReplaceAll(fix.repository, "/", "+")
			if clones[name] == "" {
				clones[name] = filepath.Join(scratch, name)
				gitLines(t, scratch, "clone", "--shared", "--no-checkout", filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), name), name)
			}
			removed := removedFindings(t, clones[name], fix.hash)
			group := "sample " + fix.sample + ", " + fix.label
			tried[group]++
			if len(removed) == 0 {
				t.Logf("MISSED in %s: %s", fix.repository, fix.fault)
				return
			}
			caught[group]++
			t.Logf("caught: %s\n%s", fix.fault, strings.Join(removed, "\n"))
		})
	}
	for _, group := range slices.Sorted(maps.Keys(tried)) {
		t.Logf("%s: %d of %d", group, caught[group], tried[group])
	}
	if len(caught) == 0 {
		t.Error("no fault was caught")
	}
}

func knowableFixes(t *testing.T) (fixes []fixCommit) {
	file, err := os.Open("../../testdata/recall/commits.tsv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = '\t', -1, true
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		if row[3] != "no" {
			fixes = append(fixes, fixCommit{row[0], row[1], row[2], row[3], row[4]})
		}
	}
	return fixes
}

func removedFindings(t *testing.T, clone, hash string) (removed []string) {
	changed := gitLines(t, clone, "diff-tree", "-r", "--name-only", "--no-commit-id", hash)
	before, after := findingsAt(t, clone, hash+"^", changed), findingsAt(t, clone, hash, changed)
	for finding, count := range before {
		if count > after[finding] {
			removed = append(removed, finding)
		}
	}
	slices.Sort(removed)
	return removed
}

// positions matches what an edit above a finding changes in its message.
var positions = regexp.MustCompile(`(:|line )\d+`)

// findingsAt counts each error and warning of the folders that a change may affect.
func findingsAt(t *testing.T, clone, commit string, changed []string) map[string]int {
	// A copy of a repository may lack its largest files. Git then writes all the others, and fails.
	output, err := exec.Command("git", "-C", clone, "read-tree", "--reset", "-u", commit).CombinedOutput()
	if err != nil && !bytes.Contains(output, []byte("unable to read")) {
		t.Fatalf("checkout: %v: %s", err, output)
	}
	var stdout, stderr bytes.Buffer
	check := exec.Command(os.Getenv("TFLS_TEST_BINARY"), append([]string{"check", "--format", "json"}, affectedFolders(t, clone, changed)...)...)
	check.Stdout, check.Stderr = &stdout, &stderr
	exit := check.Run()
	var report struct {
		Diagnostics []struct {
			Severity, Code, Summary string
			Range                   struct{ Filename string }
		}
	}
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		t.Fatalf("check: %v: %v: %s", exit, err, &stderr)
	}
	counts := map[string]int{}
	for _, d := range report.Diagnostics {
		if d.Severity == "error" || d.Severity == "warning" {
			counts[fmt.Sprintf("%s: %s %s: %s", path.Base(d.Range.Filename), d.Severity, d.Code, positions.ReplaceAllString(d.Summary, ""))]++
		}
	}
	return counts
}

// affectedFolders returns the module around each changed file, and the folders with a path that ends in its name.
func affectedFolders(t *testing.T, clone string, changed []string) (folders []string) {
	for _, file := range changed {
		dir := path.Dir(file)
		for dir != "." && !hasConfiguration(filepath.Join(clone, dir)) {
			dir = path.Dir(dir)
		}
		folders = append(folders, filepath.Join(clone, dir))
		pattern := `(source|config_path) *= *"[.$].*/` + regexp.QuoteMeta(path.Base(dir)) + `/?"`
		for _, user := range gitLines(t, clone, "grep", "-lE", pattern, "--", "*.tf", "*.hcl") {
			folders = append(folders, filepath.Join(clone, path.Dir(user)))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func hasConfiguration(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that the commit adds or removes has none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return path.Ext(entry.Name()) == ".tf" || entry.Name() == "terragrunt.hcl"
	})
}

func gitLines(t *testing.T, dir string, args ...string) []string {
	var stderr bytes.Buffer
	command := exec.Command("git", args...)
	command.Dir, command.Stderr = dir, &stderr
	output, err := command.Output()
	// A search that finds nothing fails silently.
	if err != nil && stderr.Len() > 0 {
		t.Fatalf("git %s: %v: %s", args[0], err, &stderr)
	}
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' })
}
