package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience ends a test that hangs.
const patience = time.Minute

// sandbox is a project, with its own cache, temporary folder and programs, in which tfls runs as a process.
type sandbox struct {
	*testing.T
	dir string
}

func newSandbox(t *testing.T) sandbox {
	t.Parallel()
	s := sandbox{t, t.TempDir()}
	must(t, os.Mkdir(s.path("../tmp"), 0o755))
	return s
}

func (s sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s sandbox) write(name, text string) { writeFile(s.T, s.path(name), text) }

func (s sandbox) read(name string) string {
	text, _ := os.ReadFile(s.path(name)) // one that is missing is empty
	return string(text)
}

// command runs a line of shell that ends by becoming tfls.
func (s sandbox) command(line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), patience)
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "sh", "-c", strings.Replace(line, "tfls ", "exec tfls ", 1))
	cmd.Dir, cmd.WaitDelay = s.dir, time.Second
	cmd.Env = append(os.Environ(), "TF_DATA_DIR=", "TFLS_CACHE_DIR="+s.path("../cache"), "TMPDIR="+s.path("../tmp"),
		"PATH="+s.path("../bin")+":"+os.Getenv("PATH"))
	return cmd
}

func (s sandbox) expect(line string, status int, text string) {
	s.Helper()
	cmd := s.command(line)
	output, _ := cmd.CombinedOutput() // the status tells
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), text) {
		s.Errorf("%s: %v, want status %d and %q in\n%s", line, cmd.ProcessState, status, text, output)
	}
}

func (s sandbox) expectNothingAt(pattern string) {
	s.Helper()
	if left, _ := filepath.Glob(s.path(pattern)); len(left) > 0 {
		s.Errorf("left behind: %q", left)
	}
}

func (s sandbox) await(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("waited in vain for %s", what)
		}
	}
}

func TestOddFilesDoNotHang(t *testing.T) {
	s := newSandbox(t)
	s.write("main.tf", "module \"a\" { source = \"./loop\" }\noutput \"a\" { value = [templatefile(\"pipe.tftpl\", {}), 1 + []] }\n")
	s.write(".terraform/modules/keep", "")
	s.write("schemas/a.json", `{"format_version": "1.0"}`)
	for _, name := range []string{"pipe.tf", "pipe.tfvars", "pipe.tftpl", "Pulumi.yaml", ".gitignore", ".terraform.lock.hcl", ".terraform/modules/modules.json", "schemas/pipe.json"} {
		must(t, syscall.Mkfifo(s.path(name), 0o644))
	}
	for name, target := range map[string]string{"loop": "loop", "self": ".", "loop.tf": "loop.tf", "endless.tf": "/dev/zero", ".#main.tf": "user@host.1"} {
		must(t, os.Symlink(target, s.path(name)))
	}
	s.write("#main.tf#", "{{{")
	s.write("main.tf~", "{{{")
	s.expect("tfls check --fix --schema schemas", 1, "[type-mismatch]")
	s.expect("tfls check", 1, "pipe.tf cannot be read: not a regular file")
	s.expect("tfls upgrade", 1, "")
	s.expect("tfls convert --write .", 2, "not a regular file")
	s.expect("tfls type 1", 0, "number")
	s.expect("tfls schema sync", 2, "not a regular file")
	s.write(".tfls.hcl", `schemas = ["schemas/pipe.json"]`)
	s.expect("tfls check", 2, "not a regular file")
}

const (
	unfixed = "resource \"terraform_data\" \"a%d\" { depends_on = [\"terraform_data.base\"] }\n"
	fixed   = "resource \"terraform_data\" \"a%d\" { depends_on = [terraform_data.base] }\n"
)

func (s sandbox) writeFixable(count int) {
	s.write("base.tf", "resource \"terraform_data\" \"base\" {}\n")
	for i := range count {
		s.write(fmt.Sprintf("a%d.tf", i), fmt.Sprintf(unfixed, i))
	}
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	s := newSandbox(t)
	s.writeFixable(1)
	for _, command := range []string{"check", "check --format json", "check --diff", "upgrade --diff", "convert a0.tf", "type 1"} {
		s.expect("tfls "+command+" >/dev/full", 2, "no space left")
	}
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	defer writer.Close()
	cmd := s.command("tfls check --fix")
	cmd.Stdout = writer
	if cmd.Run() == nil || s.read("a0.tf") != fmt.Sprintf(fixed, 0) {
		t.Errorf("with no reader: %v, and the file is %q", cmd.ProcessState, s.read("a0.tf"))
	}
}

func TestFullDiskChangesNoFile(t *testing.T) {
	s := newSandbox(t)
	s.writeFixable(2)
	large := fmt.Sprintf(unfixed, 1) + "# " + strings.Repeat("x", 10_000) + "\n"
	s.write("a1.tf", large)
	for _, command := range []string{"check --fix", "upgrade", "convert --write --remove ."} {
		s.expect("ulimit -f 4; tfls "+command, 2, "file too large")
		if s.read("a0.tf") != fmt.Sprintf(unfixed, 0) || s.read("a1.tf") != large {
			t.Errorf("%s changed a file", command)
		}
		s.expectNothingAt(".tfls-*")
		s.expectNothingAt("*.json")
	}
}

// A kill leaves each file whole. A signal that can be caught leaves all of them rewritten.
func TestSignalWhileRewriting(t *testing.T) {
	const files = 60
	for _, command := range []string{"check --fix", "upgrade"} {
		for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
			t.Run(command+" "+signal.String(), func(t *testing.T) {
				s := newSandbox(t)
				s.writeFixable(files)
				cmd := s.command("tfls " + command)
				must(t, cmd.Start())
				s.await("the first write", func() bool {
					staged, _ := filepath.Glob(s.path(".tfls-*"))
					return len(staged) > 0 || s.read("a0.tf") == fmt.Sprintf(fixed, 0)
				})
				_ = cmd.Process.Signal(signal) // it may have ended
				_ = cmd.Wait()
				for i := range files {
					if text := s.read(fmt.Sprintf("a%d.tf", i)); text != fmt.Sprintf(fixed, i) && (signal != syscall.SIGKILL || text != fmt.Sprintf(unfixed, i)) {
						t.Fatalf("file %d holds %q", i, text)
					}
				}
				if signal != syscall.SIGKILL {
					s.expectNothingAt(".tfls-*")
				}
				s.expect("tfls check --fix", 0, "no errors")
			})
		}
	}
}

// installAcme locks a provider, and makes a terraform that runs a script for `providers schema`.
func (s sandbox) installAcme(script string) {
	s.write("main.tf", "resource \"acme_x\" \"a\" {}\n")
	s.write(".terraform.lock.hcl", `provider "registry.terraform.io/hashicorp/acme" { version = "1.0.0" }`)
	s.write(".terraform/providers/registry.terraform.io/hashicorp/acme/1.0.0/os_arch/terraform-provider", "")
	// The spaces fill the pipe, so the script runs once its output is being read.
	s.write("../bin/terraform", "#!/bin/sh\ncase $1 in\nversion) echo '{\"terraform_version\":\"1.15.5\"}';;\nproviders) printf '%99999s'; "+script+";;\nesac\n")
}

const (
	printsSchema = `echo '{"format_version":"1.0","provider_schemas":{"registry.terraform.io/hashicorp/acme":{"resource_schemas":{"acme_x":{"block":{}}}}}}'`
	hangs        = `trap '' INT TERM; sleep 600 & echo $! >"${0%/*}/pid"; wait`
)

func (s sandbox) awaitEndOfProvider() {
	s.Helper()
	s.await("the end of the provider", func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(s.read("../bin/pid")) + "/stat")
		return s.read("../bin/pid") == "" || err != nil || strings.Contains(string(stat), ") Z ")
	})
	s.expectNothingAt("../tmp/*")
}

func TestFailedSyncLeavesNothingBehind(t *testing.T) {
	for _, c := range []struct{ name, script, line, cause string }{
		{"failing terraform", "echo 'the plugin crashed' >&2; exit 1", "tfls schema sync", "the plugin crashed"},
		{"babbling terraform", "echo nonsense", "tfls check --sync", "cannot sync"},
		{"hung terraform", hangs, "tfls schema sync --timeout 1s", "1s"},
		{"unwritable cache", printsSchema, "export TFLS_CACHE_DIR=$PWD/main.tf/cache; tfls schema sync", "not a directory"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSandbox(t)
			s.installAcme(c.script)
			s.expect(c.line, 2, c.cause)
			s.awaitEndOfProvider()
			s.expect("tfls check", 0, "has no schema")
			s.installAcme(printsSchema)
			s.expect("tfls schema sync", 0, "synced")
		})
	}
}

func TestSignalEndsAHungSync(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newSandbox(t)
			s.installAcme(hangs)
			cmd := s.command("tfls schema sync")
			must(t, cmd.Start())
			s.await("the provider", func() bool { return strings.HasSuffix(s.read("../bin/pid"), "\n") })
			must(t, cmd.Process.Signal(signal))
			_ = cmd.Wait()
			if cmd.ProcessState.ExitCode() != exitCannotRun {
				t.Errorf("tfls ended with %v", cmd.ProcessState)
			}
			s.awaitEndOfProvider()
		})
	}
}
