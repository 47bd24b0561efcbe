package limit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const root = "../../.."

// declared returns the value of each exported constant, here and where the server reads its messages.
func declared(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("*.go") // the pattern is valid
	values, files := map[string]string{}, token.NewFileSet()
	for _, path := range append(paths, root+"/server/internal/rpc/stream.go") {
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && spec.Names[0].IsExported() {
				result, err := types.Eval(files, nil, token.NoPos, types.ExprString(spec.Values[0]))
				if err != nil {
					t.Fatal(err)
				}
				values[spec.Names[0].Name] = result.Value.String()
			}
		}
	}
	return values
}

func TestDocsStateEveryLimit(t *testing.T) {
	page, err := os.ReadFile(root + "/docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	stated := map[string]string{}
	for _, row := range regexp.MustCompile(`(?m)^\|[^|]+\| ([0-9,]+) ?(KiB|MiB)? \|.*$`).FindAllStringSubmatch(string(page), -1) {
		value, _ := strconv.Atoi(strings.ReplaceAll(row[1], ",", "")) // the pattern holds digits
		cells := strings.Split(row[0], "|")
		for name := range strings.SplitSeq(cells[len(cells)-2], ",") {
			stated[strings.Trim(name, " `")] = strconv.Itoa(value << map[string]int{"KiB": 10, "MiB": 20}[row[2]])
		}
	}
	values := declared(t)
	all := maps.Clone(stated)
	maps.Copy(all, values)
	for name := range all {
		if stated[name] != values[name] {
			t.Errorf("docs/limits.md gives %s as %q, and the code as %q", name, stated[name], values[name])
		}
	}
}
