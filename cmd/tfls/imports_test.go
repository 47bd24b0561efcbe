package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers are the top-level folders with code. Each imports only those before it.
var layers = []string{"schema", "analysis", "completion", "server", "cmd"}

// importFault says why code in a layer may not import a package, or returns "".
func importFault(layer, imported string) string {
	own, isOwn := strings.CutPrefix(imported, "tfls/")
	target, _, _ := strings.Cut(own, "/")
	switch {
	case isOwn && !slices.Contains(layers[:slices.Index(layers, layer)+1], target):
		return "imports run one way: " + strings.Join(layers, " ← ")
	case strings.HasPrefix(imported, "go.lsp.dev/") && layer != "server":
		return "only server knows the protocol"
	case (imported == "os/exec" || strings.Contains(imported, "terraform-exec")) && (layer == "analysis" || layer == "completion"):
		return "analysis starts no process"
	case imported == "net/http":
		return "tfls uses no network"
	case imported == "C":
		return "tfls is pure Go"
	}
	return ""
}

func TestImportRulesRefuse(t *testing.T) {
	for _, pair := range [][2]string{
		{"schema", "tfls/analysis/diag"}, {"analysis", "tfls/completion"}, {"server", "tfls/cmd/tfls/internal/rewrite"},
		{"completion", "go.lsp.dev/protocol"}, {"analysis", "os/exec"}, {"server", "net/http"}, {"cmd", "C"},
	} {
		if importFault(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

func TestImports(t *testing.T) {
	repository := os.DirFS(filepath.Join("..", ".."))
	for _, layer := range layers {
		err := fs.WalkDir(repository, layer, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			text, err := fs.ReadFile(repository, path)
			if err != nil {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly|parser.ParseComments)
			if err != nil {
				return err
			}
			// Files behind a test tag are no part of the program.
			if len(file.Comments) > 0 && file.Comments[0].List[0].Text == "//go:build oracle" {
				return nil
			}
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				// The plugin protocol is HTTP/2, over a local socket to a provider that sync has started.
				if imported == "net/http" && strings.HasPrefix(path, "schema/internal/plugin/") {
					continue
				}
				if fault := importFault(layer, imported); fault != "" {
					t.Errorf("%s imports %s, but %s", path, imported, fault)
				}
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}
