//go:build unix

package get

import (
	"os/exec"
	"syscall"
)

// isolate gives a program a session of its own. It then has no terminal to prompt on, and one signal ends its children too.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
