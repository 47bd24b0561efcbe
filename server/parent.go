package server

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// parentInterval is how often the server looks whether the editor's process is still there.
var parentInterval = 5 * time.Second

// endWithProcess ends the session once the editor has died, which may leave the server's input open.
// A process that is not there to begin with is in another container or on another machine.
func (s *server) endWithProcess(pid int) {
	if pid <= 0 {
		return
	}
	process, err := os.FindProcess(pid)
	if err != nil || hasEnded(process) {
		return
	}
	ticker := time.NewTicker(parentInterval)
	go func() {
		defer ticker.Stop()
		for !hasEnded(process) {
			select {
			case <-s.session.Done():
				return
			case <-ticker.C:
			}
		}
		s.end()
	}()
}

// hasEnded sends the signal that only tests for a process.
func hasEnded(process *os.Process) bool {
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
