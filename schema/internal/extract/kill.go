package extract

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// killProcessesIn ends what a run left behind. terraform-exec reveals no process id,
// but everything that it starts inherits the run's private folder as working folder.
func killProcessesIn(dir string) {
	for range 20 { // until none is left: one may fork as it is killed
		ids := processesIn(dir)
		if len(ids) == 0 {
			return
		}
		for _, id := range ids {
			if process, err := os.FindProcess(id); err == nil {
				_ = process.Kill() // it may just have ended
				_ = process.Release()
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// processesIn finds nothing on systems other than Linux and macOS.
func processesIn(dir string) []int {
	var names []string
	switch runtime.GOOS {
	case "linux":
		entries, _ := os.ReadDir("/proc") // without /proc there is nothing to find
		for _, entry := range entries {
			if cwd, err := os.Readlink("/proc/" + entry.Name() + "/cwd"); err == nil && cwd == dir {
				names = append(names, entry.Name())
			}
		}
	case "darwin":
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		output, _ := exec.CommandContext(ctx, "/usr/sbin/lsof", "-t", "-a", "-d", "cwd", "--", dir).Output() // fails on no match
		names = strings.Fields(string(output))
	}
	var ids []int
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil && id > 1 && id != os.Getpid() {
			ids = append(ids, id)
		}
	}
	return ids
}
