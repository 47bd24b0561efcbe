package monorepo

import (
	"fmt"
	"path/filepath"
	"strings"
)

// WriteLocalChain writes a module in which each local value holds the one before it twice.
func WriteLocalChain(top string, length int) error {
	var text strings.Builder
	text.WriteString("locals {\n  v0 = \"seed\"\n")
	for n := range length {
		fmt.Fprintf(&text, "  v%d = { left = local.v%d, right = [local.v%[2]d] }\n", n+1, n)
	}
	fmt.Fprintf(&text, "}\n\noutput \"last\" {\n  value = local.v%d\n}\n", length)
	return writeFile(filepath.Join(top, "main.tf"), []byte(text.String()))
}

// WriteCallChain writes modules that each call the next twice, with different inputs.
func WriteCallChain(top string, length int) error {
	for n := range length + 1 {
		text, value := "variable \"path\" {\n  default = \"top\"\n}\n\n", "var.path"
		if n < length {
			for _, side := range []string{"left", "right"} {
				text += fmt.Sprintf("module %q {\n  source = \"../m%d\"\n  path   = \"${var.path}/%[1]s\"\n}\n\n", side, n+1)
			}
			value = "[module.left.leaves, module.right.leaves]"
		}
		text += fmt.Sprintf("output \"leaves\" {\n  value = %s\n}\n", value)
		if err := writeFile(filepath.Join(top, fmt.Sprint("m", n), "main.tf"), []byte(text)); err != nil {
			return err
		}
	}
	return nil
}
