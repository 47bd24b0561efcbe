package pulumi

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
	"tfls/schema"
)

const (
	header  = "name: app\nruntime: yaml\n"
	service = "resources:\n  web:\n    type: harbor:Service\n    properties:\n      image: nginx\n"
)

func testSchemas(t testing.TB) *schema.Library {
	t.Helper()
	library, err := schema.Open(schema.Options{Paths: []string{"../../../../testdata/pulumi/schemas"}})
	if err != nil {
		t.Fatal(err)
	}
	return library
}

// load takes files by name, which is also their path.
func load(files map[string]string) *Project {
	return Load("", files)
}

func checkText(t testing.TB, text string) *Program {
	t.Helper()
	return Check(load(map[string]string{"Pulumi.yaml": text}), testSchemas(t))
}

// atCursor checks a program in which ‸ marks a place.
func atCursor(t testing.TB, text string) (*Program, int) {
	t.Helper()
	before, after, _ := strings.Cut(header+text, "‸")
	return checkText(t, before+after), len(before)
}

func apply(path, text string, edits []syntax.Edit) string {
	for _, edit := range slices.Backward(slices.SortedFunc(slices.Values(edits), func(a, b syntax.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })) {
		if edit.Path == path {
			text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
		}
	}
	return text
}

func faults(p *Program) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(p.Diagnostics), func(d diag.Diagnostic) bool { return d.Severity > diag.Warning })
}
