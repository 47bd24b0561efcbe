//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// extremes measures inputs that are far larger in one way than any that people write.
// It leaves out memory, since a child's peak starts at this program's, which has held the inputs.
func (b *bench) extremes(t *table) error {
	const many = 5000
	t.header("`tfls check`", "CPU time")
	for _, c := range []struct{ work, name, root, child string }{
		{
			"A list of 5,000 objects whose keys all differ, converted and merged", "objects",
			"locals {\nall = [\n" + numbered("{ k%d = 1 },\n", many) + "]\n}\n" +
				"output \"a\" { value = tolist(local.all) }\noutput \"b\" { value = merge(local.all...) }\n", "",
		},
		{
			"A call with 5,000 misspelt inputs", "inputs",
			"module \"m\" {\nsource = \"./child\"\n" + numbered("input_nubmer_%d = 1\n", many) + "}\n",
			numbered("variable \"input_number_%d\" { default = 1 }\n", many),
		},
		{"A number of 16 MB", "number", "output \"a\" { value = " + strings.Repeat("7", 16e6) + " }\n", ""},
		{"A list of eight million digits, 16 MB", "digits", "output \"a\" { value = [" + strings.Repeat("7,", 8e6) + "] }\n", ""},
	} {
		dir, err := b.input(c.name, func(dir string) error {
			return errors.Join(writeMain(dir, c.root), writeMain(filepath.Join(dir, "child"), c.child))
		})
		if err != nil {
			return err
		}
		used, err := compare(b.runs, job{dir, []string{b.tfls, "check", "--fail-on", "never"}})
		if err != nil {
			return err
		}
		fmt.Fprintf(t, "| %s | %s | none |\n", c.work, show(used[0].cpu))
	}
	return nil
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func writeMain(dir, text string) error {
	return errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o644))
}
