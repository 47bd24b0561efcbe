// Command gendocs writes the reference of diagnostics from the table of codes.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"tfls/analysis/diag"
)

//go:generate go run .

// page is relative to this folder, where both go generate and go test run.
const page = "../../../../docs/diagnostics.md"

const introduction = `<!-- Generated from analysis/diag by "go generate ./cmd/...". Do not edit. -->

# Diagnostics

Every diagnostic has a stable code, which ` + "`tfls explain CODE`" + ` describes too. You can
[change its severity or hide it](configuration.md).

| Severity | Promise |
|---|---|
| error | The tool that runs the configuration fails whenever it evaluates this. |
| warning | It runs but cannot be meant, is deprecated, or is based on an [inexact schema](schemas.md). |
| notice | tfls knows less than it could, and says how to do better. |
| hint | It is unused or old-fashioned. Editors fade it; the command shows it on request. |

| Code | Usual severity | Meaning |
|---|---|---|
`

func main() {
	if err := os.WriteFile(page, []byte(reference(diag.Codes())), 0o666); err != nil {
		log.Fatal(err)
	}
}

func reference(codes []*diag.Code) string {
	var text strings.Builder
	text.WriteString(introduction)
	for _, code := range codes {
		fmt.Fprintf(&text, "| [`%s`](#%[1]s) | %s | %s |\n", code.Name, code.Severity, escape(code.Title))
	}
	for _, code := range codes {
		fmt.Fprintf(&text, "\n## %s\n\n%s. %s\n", code.Name, escape(code.Title), escape(code.Explanation))
		example := txtar.Parse([]byte(code.Example))
		if len(example.Files) == 0 && code.Example != "" {
			text.WriteString(fenced("main.tf", code.Example))
		}
		for _, file := range example.Files {
			fmt.Fprintf(&text, "\n`%s`:\n%s", file.Name, fenced(file.Name, string(file.Data)))
		}
	}
	return text.String()
}

var markup = regexp.MustCompile("`[^`]*`|[*<|\\\\$]|\\b_|_\\b")

// escape keeps plain text plain, and leaves what is in backquotes as code.
func escape(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		if len(found) > 1 {
			return found
		}
		return `\` + found
	})
}

var languages = map[string]string{
	".tf":     "hcl",
	".tofu":   "hcl",
	".hcl":    "hcl",
	".tfvars": "hcl",
	".json":   "json",
	".yaml":   "yaml",
	".j2":     "jinja",
}

func fenced(name, content string) string {
	return "\n```" + languages[filepath.Ext(name)] + "\n" + strings.TrimRight(content, "\n") + "\n```\n"
}
