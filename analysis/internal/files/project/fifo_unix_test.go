//go:build unix

package project

import (
	"syscall"
	"testing"
)

func TestPipesAreNeverOpened(t *testing.T) {
	top := plant(t, "a/main.tf="+call("./pipe.tf"), "b/README.md")
	for _, name := range []string{".gitignore", ".tfls.hcl", "a/pipe.tf", "b/main.tf"} {
		if err := syscall.Mkfifo(top.path(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	top.expect(t, top.index(t, ".").Dirs, "a")
}
