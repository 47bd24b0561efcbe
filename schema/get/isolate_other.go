//go:build !unix

package get

import "os/exec"

// isolate does nothing here, so a timeout ends the program alone.
func isolate(*exec.Cmd) {}
