//go:build editors && unix

package editors

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

const faultyModule = `resource "random_password" "admin" {
  length = "size-${path.module}"
}
`

// clone clones the last commit through a file URL.
func clone(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "tfls")
	run(t, ".", nil, "git", "clone", "--quiet", "file://"+absolute(t, ".."), dir)
	return dir
}

func TestInstallFromClone(t *testing.T) {
	source, bin := clone(t), t.TempDir()
	run(t, source, []string{"GOBIN=" + bin}, "go", "install", "./cmd/tfls")
	check(t, os.RemoveAll(source))
	checksAndServes(t, filepath.Join(bin, "tfls"))
}

// TestInstallFromRelease releases for this platform alone, unless TFLS_TEST_ALL_TARGETS is set.
func TestInstallFromRelease(t *testing.T) {
	source, host := clone(t), runtime.GOOS+"_"+runtime.GOARCH
	config, err := os.ReadFile(filepath.Join(source, ".goreleaser.yaml"))
	check(t, err)
	targets := 6
	if os.Getenv("TFLS_TEST_ALL_TARGETS") == "" {
		targets = 1
		config = regexp.MustCompile(`targets: .*`).ReplaceAll(config, []byte("targets: ["+host+"]"))
	}
	configFile := filepath.Join(t.TempDir(), "goreleaser.yaml")
	writeFile(t, configFile, string(config))
	run(t, source, nil, "git", "tag", "v99.1.2")
	run(t, source, []string{"GORELEASER_CURRENT_TAG=v99.1.2"}, "goreleaser", "release", "--config", configFile)

	dist := filepath.Join(source, "dist")
	sums, err := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	check(t, err)
	if got := strings.Count(string(sums), "\n"); got != 2*targets {
		t.Errorf("want an archive and a VSIX for each of %d targets, got:\n%s", targets, sums)
	}
	for line := range strings.Lines(string(sums)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		data, err := os.ReadFile(filepath.Join(dist, name))
		check(t, err)
		if fmt.Sprintf("%x", sha256.Sum256(data)) != sum {
			t.Errorf("%s has the wrong checksum", name)
		}
		if filepath.Ext(name) == ".vsix" {
			carriesServer(t, filepath.Join(dist, name))
		}
	}

	unpacked := t.TempDir()
	run(t, unpacked, nil, "tar", "-xzf", filepath.Join(dist, "tfls_99.1.2_"+host+".tar.gz"))
	check(t, os.RemoveAll(source))
	for _, name := range []string{"LICENSE", "THIRD_PARTY_NOTICES", "docs/editors.md", "editors/neovim/lsp/tfls.lua", "editors/emacs/tfls.el"} {
		onlyMatch(t, unpacked, name)
	}
	program := filepath.Join(unpacked, "tfls")
	if got := run(t, unpacked, nil, program, "version"); !strings.HasPrefix(got, "tfls 99.1.2 ") {
		t.Errorf("the version is %q", got)
	}
	checksAndServes(t, program)
}

func carriesServer(t *testing.T, vsix string) {
	archive, err := zip.OpenReader(vsix)
	check(t, err)
	defer archive.Close()
	program := "extension/bin/tfls"
	if strings.Contains(filepath.Base(vsix), "win32") {
		program += ".exe"
	}
	for _, name := range []string{program, "extension/THIRD_PARTY_NOTICES"} {
		if _, err := fs.Stat(archive, name); err != nil {
			t.Errorf("%s: %v", vsix, err)
		}
	}
}

func TestInstallAsPreCommitHook(t *testing.T) {
	server, err := buildServer()
	check(t, err)
	source := clone(t)
	commit := strings.TrimSpace(run(t, source, nil, "git", "rev-parse", "HEAD"))
	// pre-commit gives the build a GOPATH of its own, which would download every module again.
	modules := strings.TrimSpace(run(t, ".", nil, "go", "env", "GOMODCACHE"))
	for hook, bin := range map[string]string{"tfls": t.TempDir(), "tfls-system": filepath.Dir(server)} {
		t.Run(hook, func(t *testing.T) {
			dir := t.TempDir()
			env := []string{"PRE_COMMIT_HOME=" + t.TempDir(), "GOMODCACHE=" + modules, pathWith(bin)}
			writeFile(t, filepath.Join(dir, ".pre-commit-config.yaml"),
				fmt.Sprintf("repos: [{repo: 'file://%s', rev: '%s', hooks: [{id: %s}]}]\n", source, commit, hook))
			run(t, dir, nil, "git", "init", "--quiet")
			stageAndRun := func(text string) (string, error) {
				writeFile(t, filepath.Join(dir, "app", "main.tf"), text)
				run(t, dir, nil, "git", "add", ".")
				return execute(dir, env, "pre-commit", "run")
			}
			if output, err := stageAndRun(faultyModule); err == nil || !strings.Contains(output, "app/main.tf") {
				t.Errorf("the hook let a type error by:\n%s", output)
			}
			if output, err := stageAndRun("locals {}\n"); err != nil || !strings.Contains(output, "Passed") {
				t.Errorf("the hook did not pass a sound module:\n%s", output)
			}
		})
	}
}

func TestInstallAsFormattingHook(t *testing.T) {
	server, err := buildServer()
	check(t, err)
	source, dir := clone(t), t.TempDir()
	commit := strings.TrimSpace(run(t, source, nil, "git", "rev-parse", "HEAD"))
	env := []string{"PRE_COMMIT_HOME=" + t.TempDir(), pathWith(filepath.Dir(server))}
	writeFile(t, filepath.Join(dir, ".pre-commit-config.yaml"),
		fmt.Sprintf("repos: [{repo: 'file://%s', rev: '%s', hooks: [{id: tfls-fmt-system}]}]\n", source, commit))
	writeFile(t, filepath.Join(dir, "app", "main.tf"), "locals   {}\n")
	writeFile(t, filepath.Join(dir, "app", "more.tf.json"), "{}\n")
	writeFile(t, filepath.Join(dir, "app", "policy.hcl"), "path   \"secret/*\" {}\n")
	writeFile(t, filepath.Join(dir, "live", "terragrunt.hcl"), "locals   {}\n")
	run(t, dir, nil, "git", "init", "--quiet")
	run(t, dir, nil, "git", "add", ".")
	if output, err := execute(dir, env, "pre-commit", "run"); err == nil || !strings.Contains(output, "files were modified") {
		t.Errorf("the hook did not format a file:\n%s", output)
	}
	if got := run(t, dir, nil, "git", "diff", "--name-only"); got != "app/main.tf\nlive/terragrunt.hcl\n" {
		t.Errorf("the hook changed:\n%s", got)
	}
	run(t, dir, nil, "git", "add", ".")
	if output, err := execute(dir, env, "pre-commit", "run"); err != nil || !strings.Contains(output, "Passed") {
		t.Errorf("the hook did not pass a formatted file:\n%s", output)
	}
}

// checksAndServes expects one type error from both "check" and "serve", far from any checkout.
func checksAndServes(t *testing.T, program string) {
	s := prepare(t, "testdata/installed.txtar", program)
	output, err := execute(s.dir, s.env, program, "check")
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != 1 || !strings.Contains(output, "main.tf") {
		t.Errorf("check: want exit status 1 and a report, got %v", err)
	}
	playInNeovim(t, s)
}
