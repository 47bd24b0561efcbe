//go:build editors && unix

package editors

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// commandTimeout is generous, since a command may be a cold build on a loaded machine.
const commandTimeout = 30 * time.Minute

// scratch holds what the tests share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "tfls-editors-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var buildServer = sync.OnceValues(func() (string, error) {
	program := filepath.Join(scratch, "bin", "tfls")
	_, err := execute("..", nil, "go", "build", "-o", program, "./cmd/tfls")
	return program, err
})

// execute runs a command with extra environment, and then ends whatever it left running.
func execute(dir string, env []string, command ...string) (string, error) {
	// A file, because a pipe would stay open as long as any grandchild lives.
	log, err := os.CreateTemp(scratch, "log-")
	if err != nil {
		return "", err
	}
	defer log.Close()
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	cmd.Env = append(cmd.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	failure := cmd.Run()
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // The group is usually gone already.
	}
	output, err := os.ReadFile(log.Name())
	if failure != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, failure, output)
	}
	return string(output), err
}

func run(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	output, err := execute(dir, env, command...)
	check(t, err)
	return output
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func absolute(t *testing.T, name string) string {
	t.Helper()
	name, err := filepath.Abs(name)
	check(t, err)
	return name
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	check(t, os.MkdirAll(filepath.Dir(name), 0o755))
	check(t, os.WriteFile(name, []byte(text), mode))
}
