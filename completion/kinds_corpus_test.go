//go:build corpus

package completion_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis"
	"tfls/analysis/diag"
	"tfls/analysis/types"
	"tfls/completion"
)

var (
	topBlock  = regexp.MustCompile(`^(?:resource|data) "(?:aws|azurerm|google)_`)
	reference = regexp.MustCompile(`^\s+([a-z_]+)\s*= (\[?)((?:data\.)?(?:aws|azurerm|google)_\w+\.[\w-]+(?:\[[^\]]*\])?)\.(id|arn|name)\]?\s*$`)
	// These take any text, or the block's own name, so no reference in them is of a wrong kind.
	freeText = []string{"name", "value", "values", "description", "display_name", "replace_triggered_by"}
)

// use is an argument that is one direct reference.
type use struct {
	path, argument, object, attribute string
	value, start, end                 int // the offsets of the argument's value, and of the reference within it
}

func usesIn(t *testing.T, top string) (uses []use) {
	err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".tf" {
			return err
		}
		text, _ := os.ReadFile(path) // a broken link has no uses
		offset, inProvided, inComment := 0, false, false
		for line := range strings.Lines(string(text)) {
			inComment = (inComment || strings.HasPrefix(strings.TrimSpace(line), "/*")) && !strings.Contains(line, "*/")
			if line[0] >= 'a' {
				inProvided = topBlock.MatchString(line) && !inComment
			}
			if at := reference.FindStringSubmatchIndex(line); at != nil && inProvided && !slices.Contains(freeText, line[at[2]:at[3]]) {
				uses = append(uses, use{path, line[at[2]:at[3]], line[at[6]:at[7]], line[at[8]:at[9]], offset + at[4], offset + at[6], offset + at[9]})
			}
			offset += len(line)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return uses
}

// TestKindsStudy swaps real references for others, and completes at their places. docs/accuracy.md has the method.
func TestKindsStudy(t *testing.T) {
	const sample = 300
	workspace, err := analysis.NewWorkspace(analysis.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	var uses []use
	repositories, _ := filepath.Glob(filepath.Join(os.Getenv("TFLS_TEST_CORPUS"), "*")) // the pattern is valid
	for _, top := range repositories {
		top, _ = filepath.EvalSymlinks(top) // the walk reports a bad one
		uses = append(uses, usesIn(t, top)...)
	}
	random, saved := rand.New(rand.NewPCG(1, 2)), workspace.Snapshot(nil)
	random.Shuffle(len(uses), func(i, j int) { uses[i], uses[j] = uses[j], uses[i] })
	typeOf := func(u use, expression string) *types.Type {
		value, _, err := saved.TypeOf(t.Context(), filepath.Dir(u.path), regexp.MustCompile(`\[.*\]`).ReplaceAllString(expression, "[0]"))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	var swapped, reported, completed, first int
	for _, u := range uses {
		original := typeOf(u, u.object+"."+u.attribute)
		if original.Kind() != types.String {
			continue
		}
		text, _ := saved.Text(u.path)
		if other := otherReference(u, uses, random); swapped < sample {
			if value := typeOf(u, other); value.Kind() == types.String && (value.Identity() != original.Identity() || value.Identity() == "") {
				swapped++
				if reportsKindAt(t, workspace.Snapshot(map[string]string{u.path: text[:u.start] + other + text[u.end:]}), u) {
					reported++
				} else {
					t.Logf("not reported: %s = %s, was %s.%s", u.argument, other, u.object, u.attribute)
				}
			}
		}
		if completed < sample {
			completed++
			emptied := text[:u.value] + text[u.end+strings.IndexByte(text[u.end:]+"\n", '\n'):]
			list, err := completion.At(t.Context(), workspace.Snapshot(map[string]string{u.path: emptied}), u.path, u.value)
			if err != nil || len(list.Candidates) == 0 {
				t.Fatalf("%s: %v", u.path, err)
			}
			label := list.Candidates[0].Label
			best := typeOf(u, label)
			if best.Kind().IsSequence() && best.Elem() != nil {
				best = best.Elem()
			}
			if label == u.object+"."+u.attribute || best.Identity() == original.Identity() && !strings.HasPrefix(best.Identity()+".", ".") {
				first++
			} else {
				t.Logf("not first: %s = %s.%s, but %s", u.argument, u.object, u.attribute, label)
			}
		}
		if swapped == sample && completed == sample {
			break
		}
	}
	t.Logf("reported %d of %d swaps; the original's kind is first at %d of %d places", reported, swapped, first, completed)
	if swapped < sample || reported*10 < swapped*9 || first*10 < completed*9 {
		t.Error("the sample is too small, or a share is under 90%")
	}
}

// otherReference reads another attribute of the same object or, as often, the same attribute of an object of another type.
func otherReference(u use, uses []use, random *rand.Rand) string {
	typeOf := func(object string) string { return strings.Split(strings.TrimPrefix(object, "data."), ".")[0] }
	if random.IntN(2) == 0 {
		for _, other := range uses {
			if filepath.Dir(other.path) == filepath.Dir(u.path) && typeOf(other.object) != typeOf(u.object) && !strings.Contains(other.object, "[") {
				return other.object + "." + u.attribute
			}
		}
	}
	others := slices.DeleteFunc([]string{"id", "arn", "name"}, func(name string) bool { return name == u.attribute })
	return u.object + "." + others[random.IntN(len(others))]
}

func reportsKindAt(t *testing.T, snapshot *analysis.Snapshot, u use) bool {
	report, err := snapshot.Check(t.Context(), filepath.Dir(u.path))
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Code == diag.WrongKind && d.Path == u.path && d.Span.Touches(u.start)
	})
}
