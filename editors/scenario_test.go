//go:build editors && unix

package editors

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// session is one scenario, ready for an editor's driver. testdata/README.md describes the steps.
type session struct {
	dir  string   // the scenario's files
	home string   // an empty home folder
	env  []string // with the server on PATH and the steps in TFLS_TEST_STEPS
}

// eachScenario plays the scenarios for all editors, and those for this one alone.
func eachScenario(t *testing.T, editor string, play func(*testing.T, session)) {
	server, err := buildServer()
	check(t, err)
	for _, folder := range []string{"all", editor} {
		names, err := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
		check(t, err)
		if len(names) == 0 && folder == "all" {
			t.Fatal("no scenarios")
		}
		for _, name := range names {
			t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
				play(t, prepare(t, name, server))
			})
		}
	}
}

func prepare(t *testing.T, name, server string) session {
	archive, err := txtar.ParseFile(name)
	check(t, err)
	s := session{dir: filepath.Join(t.TempDir(), "infra"), home: t.TempDir()}
	for _, file := range archive.Files {
		writeFile(t, filepath.Join(s.dir, file.Name), strings.ReplaceAll(string(file.Data), "$WORK", s.dir))
	}
	steps, err := json.Marshal(parseSteps(t, string(archive.Comment)))
	check(t, err)
	s.env = []string{
		"TFLS_TEST_STEPS=" + string(steps),
		pathWith(filepath.Dir(server)),
		"HOME=" + s.home, "TFLS_CACHE_DIR=",
		"XDG_CACHE_HOME=" + s.home + "/.cache", "XDG_CONFIG_HOME=" + s.home + "/.config",
		"XDG_DATA_HOME=" + s.home + "/.local/share", "XDG_STATE_HOME=" + s.home + "/.local/state",
	}
	return s
}

func pathWith(dir string) string {
	return "PATH=" + dir + ":" + os.Getenv("PATH")
}

// parseSteps reads lines of a verb and Go string literals.
func parseSteps(t *testing.T, script string) (steps [][]string) {
	for line := range strings.Lines(script) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if verb == "" || verb == "#" {
			continue
		}
		step := []string{verb}
		for rest != "" {
			quoted, err := strconv.QuotedPrefix(rest)
			if err != nil {
				t.Fatalf("arguments must be quoted: %s", line)
			}
			argument, err := strconv.Unquote(quoted)
			check(t, err)
			step, rest = append(step, argument), strings.TrimSpace(rest[len(quoted):])
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		t.Fatal("the scenario has no steps")
	}
	return steps
}
