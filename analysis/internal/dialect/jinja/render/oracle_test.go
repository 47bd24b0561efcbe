//go:build oracle

package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"
)

// jinjaScript renders each template with Jinjaform's settings. A failure gives null.
const jinjaScript = `
import json, sys, jinja2
env = jinja2.Environment(undefined=jinja2.StrictUndefined, keep_trailing_newline=True,
                         extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
def render(job):
    try:
        return env.from_string(job["Source"]).render(var=json.loads(job["Variables"]))
    except Exception:
        return None
json.dump([render(job) for job in json.load(sys.stdin)], sys.stdout)
`

type job struct{ Source, Variables string }

func runJinja(t *testing.T, jobs []job) (outputs []*string) {
	input, _ := json.Marshal(jobs)
	command := exec.Command(cmp.Or(os.Getenv("TFLS_TEST_PYTHON"), "python3"), "-c", jinjaScript)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("python3 with jinja2 must be on PATH or in TFLS_TEST_PYTHON: %v", err)
	}
	if err := json.Unmarshal(output, &outputs); err != nil || len(outputs) != len(jobs) {
		t.Fatalf("unexpected output %q: %v", output, err)
	}
	return outputs
}

func TestJinjaAgreesWithSamples(t *testing.T) {
	all, variables := samples(t)
	var jobs []job
	for _, sample := range all {
		jobs = append(jobs, job{sample.source, variables})
	}
	for i, got := range runJinja(t, jobs) {
		if got == nil || *got != all[i].want {
			t.Errorf("Jinja2 does not render %s as recorded", all[i].name)
		}
	}
}

func TestJinjaRefusesEachFault(t *testing.T) {
	_, variables := samples(t)
	var jobs []job
	for _, source := range slices.Sorted(maps.Keys(faulty)) {
		jobs = append(jobs, job{source, variables})
	}
	for i, got := range runJinja(t, jobs) {
		if got != nil {
			t.Errorf("Jinja2 renders %q as %q", jobs[i].Source, *got)
		}
	}
}
