//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// usage is what one run of a program took.
type usage struct {
	wall, cpu time.Duration
	peak      megabytes
}

// measure runs a command, which must succeed or end with one of the allowed statuses.
func measure(command *exec.Cmd, allowed ...int) (usage, error) {
	start := time.Now()
	output, err := command.CombinedOutput()
	wall := time.Since(start)
	state := command.ProcessState
	if err != nil && !slices.Contains(allowed, state.ExitCode()) {
		return usage{}, fmt.Errorf("%s: %w\n%.2000s", command, err, output)
	}
	return usage{wall, state.UserTime() + state.SystemTime(), megabytes(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}, nil
}

// job is a command line and its working folder.
type job struct {
	dir  string
	line []string
}

func (j job) run(allowed ...int) (usage, error) {
	command := exec.Command(j.line[0], j.line[1:]...)
	command.Dir = j.dir
	return measure(command, allowed...)
}

// compare runs the jobs in turns, so that a change in the machine's load meets them all. After a round
// that warms the file cache, it returns each one's median times and highest peak.
func compare(runs int, jobs ...job) ([]usage, error) { return compareAllowing(nil, runs, jobs...) }

// compareAllowing is compare for jobs that may also end with some other statuses than 0.
func compareAllowing(statuses []int, runs int, jobs ...job) ([]usage, error) {
	walls, cpus, results := make([][]time.Duration, len(jobs)), make([][]time.Duration, len(jobs)), make([]usage, len(jobs))
	for round := range runs + 1 {
		for i, j := range jobs {
			used, err := j.run(statuses...)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				walls[i], cpus[i] = append(walls[i], used.wall), append(cpus[i], used.cpu)
				results[i] = usage{median(walls[i]), median(cpus[i]), max(results[i].peak, used.peak)}
			}
		}
	}
	return results, nil
}

func median[T time.Duration | megabytes](samples []T) T {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// procField returns the value of the first "name: value" line in a file, or "".
func procField(path, name string) string {
	text, _ := os.ReadFile(path) // a file that is missing has no such line
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// The measures of a running process's memory.
const resident, peakResident = "VmRSS", "VmHWM"

func memory(pid int, measure string) (megabytes, error) {
	kilobytes, err := strconv.Atoi(strings.TrimSuffix(procField(fmt.Sprintf("/proc/%d/status", pid), measure), " kB"))
	if err != nil {
		return 0, fmt.Errorf("cannot read the memory of process %d: %w", pid, err)
	}
	return megabytes(kilobytes) / 1024, nil
}

// cpuTime is what a running process has used, in steps of 10 ms.
func cpuTime(pid int) (time.Duration, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	const userField = 11 // among those after the program's name
	fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
	var user, system time.Duration
	_, err = fmt.Sscan(fields[userField]+" "+fields[userField+1], &user, &system)
	return (user + system) * 10 * time.Millisecond, err
}

func loadAverage() string {
	text, _ := os.ReadFile("/proc/loadavg") // it is only a remark
	lastMinute, _, _ := strings.Cut(string(text), " ")
	return lastMinute
}
