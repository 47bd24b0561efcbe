package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tfls": main}) }

// TestScripts runs each archive in testdata/script. Beside the commands of testscript, a script has:
//
//	exits STATUS PROGRAM ARG...   runs a program, which must end with that status
//	json PATH WANT                compares a part of standard output, such as diagnostics.0.code or notices.length
//	sarif                         validates standard output against the SARIF schema
//	crlf FILE                     gives a file a byte order mark and CRLF line endings
func TestScripts(t *testing.T) { runScripts(t, "script") }

func runScripts(t *testing.T, dir string, passedOn ...string) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", dir),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TFLS_CACHE_DIR", filepath.Join(env.WorkDir, ".cache"))
			for _, name := range passedOn {
				if os.Getenv(name) == "" {
					return errors.New(name + " is not set")
				}
				env.Setenv(name, os.Getenv(name))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": positive(scriptExits), "json": positive(scriptJSON), "sarif": positive(scriptSARIF), "crlf": positive(scriptCRLF),
		},
	})
}

func positive(command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		command(ts, args)
	}
}

func scriptExits(ts *testscript.TestScript, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if stderr := ts.ReadFile("stderr"); strings.Contains(stderr, "internal error") || strings.Contains(stderr, "goroutine ") {
		ts.Fatalf("the program panicked")
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func scriptJSON(ts *testscript.TestScript, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[0], ".") {
		list, isList := value.([]any)
		if index, err := strconv.Atoi(step); err == nil && index < len(list) {
			value = list[index]
		} else if isList && step == "length" {
			value = len(list)
		} else if object, _ := value.(map[string]any); object[step] != nil {
			value = object[step]
		} else {
			ts.Fatalf("%s has no %s", args[0], step)
		}
	}
	got, isText := value.(string)
	if !isText {
		encoded, err := json.Marshal(value)
		ts.Check(err)
		got = string(encoded)
	}
	if got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

func scriptSARIF(ts *testscript.TestScript, _ []string) {
	report, err := sarif.FromString(ts.ReadFile("stdout"), sarif.WithStrictValidation())
	ts.Check(err)
	ts.Check(report.Validate())
}

func scriptCRLF(ts *testscript.TestScript, args []string) {
	text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}
