//go:build unix

package server

import (
	"os/exec"
	"testing"
	"time"
)

func TestServerEndsWithTheEditorsProcess(t *testing.T) {
	defer func(interval time.Duration) { parentInterval = interval }(parentInterval)
	parentInterval = time.Millisecond
	e := connect(t, "")
	parent := exec.Command("cat")
	input, err := parent.StdinPipe()
	e.must(err)
	e.must(parent.Start())
	e.initialize(func(e *editor) { e.params["processId"] = parent.Process.Pid })
	e.must(input.Close())
	e.must(parent.Wait())
	e.eventually("the session ends", func() bool { return e.server.session.Err() != nil })
}
