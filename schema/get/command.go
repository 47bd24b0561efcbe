package get

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// dataDir is the data folder of a temporary root.
const dataDir = ".terraform"

// installer returns the absolute path of terraform or tofu, since it runs in another folder.
func (r *run) installer(prefersOpenTofu bool) (string, error) {
	names := []string{"terraform", "tofu"}
	if prefersOpenTofu {
		slices.Reverse(names)
	}
	if r.Program != "" {
		names = []string{r.Program}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	if r.Program != "" {
		return "", fmt.Errorf("there is no program %s", r.Program)
	}
	return "", errors.New("neither terraform nor tofu is on PATH")
}

// command is a run of terraform, tofu or git in a temporary folder.
type command struct {
	program, dir string
	env          []string  // added to the user's
	stdout       io.Writer // may be nil
	address      string    // that is downloaded; its credentials are kept out of the error
}

// run ends the program and its children when the context ends, and then returns the context's cause.
func (c command) run(ctx context.Context, args ...string) error {
	var stderr head
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, c.stdout, &stderr
	cmd.Env = append(environment(), c.env...)
	cmd.WaitDelay = time.Second // a child that escaped may hold the pipes open
	isolate(cmd)
	err := cmd.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case len(stderr) > 0:
		err = errors.New(summarize(string(stderr), c.address))
	}
	return fmt.Errorf("`%s %s` failed: %w", filepath.Base(c.program), args[0], err)
}

// withheld are the prefixes of variables that would turn a program to the project's own files, change
// its arguments, or make it log credentials. git sets the GIT_ ones for a hook, such as pre-commit.
var withheld = []string{
	"TF_DATA_DIR=", "TF_CLI_ARGS", "TF_LOG", "TF_WORKSPACE=", "TF_VAR_", "TF_REATTACH_PROVIDERS=",
	"GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_OBJECT_DIRECTORY=", "GIT_COMMON_DIR=", "GIT_TRACE", "GIT_CURL_VERBOSE=",
}

// environment is the user's own, which holds their tokens, proxies and settings.
func environment() []string {
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(withheld, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"} {
		if path, err := filepath.Abs(os.Getenv(name)); err == nil && os.Getenv(name) != "" {
			variables = append(variables, name+"="+path)
		}
	}
	return append(variables, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=1")
}

// head keeps the start of a program's output: a crash can print megabytes.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const limit = 256 << 10
	*h = append(*h, data[:min(len(data), limit-len(*h))]...)
	return len(data), nil
}
