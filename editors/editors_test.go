//go:build editors && unix

package editors

import (
	"path/filepath"
	"testing"
)

func TestNeovim(t *testing.T) {
	eachScenario(t, "neovim", playInNeovim)
}

func playInNeovim(t *testing.T, s session) {
	// Installed as a package, the way the manual says.
	packages := filepath.Join(s.home, ".local/share/nvim/site/pack/tfls/start/tfls")
	run(t, ".", nil, "mkdir", "-p", packages)
	run(t, ".", nil, "cp", "-R", "neovim/.", packages)
	config := filepath.Join(s.home, "init.lua")
	writeFile(t, config, "vim.lsp.enable('tfls')\n")
	run(t, s.dir, s.env, "nvim", "--headless", "-u", config, "-l", absolute(t, "neovim/test/driver.lua"))
}

func TestEmacs(t *testing.T) {
	eachScenario(t, "emacs", func(t *testing.T, s session) {
		s.env = append(s.env, "TFLS_TEST_PACKAGE="+absolute(t, "emacs/tfls.el"))
		run(t, s.dir, s.env, "emacs", "--batch", "-l", absolute(t, "emacs/test/driver.el"))
	})
}

func TestEmacsPackage(t *testing.T) {
	dir := t.TempDir()
	run(t, ".", nil, "cp", "emacs/tfls.el", dir)
	run(t, dir, nil, "emacs", "-Q", "--batch", "--eval", "(setq byte-compile-error-on-warn t)", "-f", "batch-byte-compile", "tfls.el")
	run(t, ".", nil, "emacs", "-Q", "--batch", "-L", dir, "-l", "emacs/test/tfls-test.el", "-f", "ert-run-tests-batch-and-exit")
}

func TestVSCode(t *testing.T) {
	server, err := buildServer()
	check(t, err)
	dir := t.TempDir()
	run(t, "vscode", nil, "node", "scripts/package.mjs", "--server", server, "--out", dir)
	extensions := filepath.Join(dir, "extensions")
	run(t, dir, []string{"HOME=" + dir, "EXTENSIONS_GALLERY={}"},
		"code-server", "--extensions-dir", extensions, "--install-extension", onlyMatch(t, dir, "*.vsix"))
	eachScenario(t, "vscode", func(t *testing.T, s session) {
		run(t, s.dir, s.env, "node", absolute(t, "vscode/test/driver.mjs"), extensions)
	})
}

func onlyMatch(t *testing.T, dir, pattern string) string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, pattern))
	if len(names) != 1 {
		t.Fatalf("want one %s in %s, got %v (%v)", pattern, dir, names, err)
	}
	return names[0]
}
