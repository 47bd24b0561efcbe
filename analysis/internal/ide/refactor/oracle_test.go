//go:build oracle

package refactor_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sampled keeps every fifth configuration, unless TFLS_TEST_ALL_REFACTORINGS is set.
func sampled(all []configuration) (sample []configuration) {
	for i, c := range all {
		if i%5 == 4 || os.Getenv("TFLS_TEST_ALL_REFACTORINGS") != "" {
			sample = append(sample, c)
		}
	}
	return sample
}

func (p project) terraform(args ...string) string {
	p.t.Helper()
	command := exec.CommandContext(p.t.Context(), "terraform", args...)
	command.Dir = p.Dir
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("terraform %s: %v\n%s\n%s", args[0], err, output, p.archive())
	}
	return string(output)
}

func (p project) apply() {
	p.t.Helper()
	mirror := os.Getenv("TFLS_TEST_PROVIDERS")
	if mirror == "" {
		p.t.Fatal("set TFLS_TEST_PROVIDERS")
	}
	p.terraform("init", "-no-color", "-plugin-dir="+mirror)
	p.terraform("apply", "-no-color", "-auto-approve")
}

// expectNoChange fails if the plan does anything but move objects.
func (p project) expectNoChange() {
	p.t.Helper()
	p.terraform("get", "-no-color")
	summarised := false
	for line := range strings.Lines(p.terraform("plan", "-json")) {
		var message struct {
			Type    string
			Change  struct{ Action string }
			Outputs map[string]struct{ Action string }
		}
		if json.Unmarshal([]byte(line), &message) != nil {
			continue
		}
		summarised = summarised || message.Type == "change_summary"
		changes := message.Type == "planned_change" && message.Change.Action != "move"
		for _, output := range message.Outputs {
			changes = changes || output.Action != "noop"
		}
		if changes {
			p.t.Errorf("%s\n%s", line, p.archive())
		}
	}
	if !summarised {
		p.t.Error("the plan has no summary")
	}
}

// copy returns the project, with its state and providers, in another folder.
func (p project) copy(t *testing.T, archive string) project {
	other := write(t, archive)
	must(t, os.MkdirAll(other.Path(".terraform"), 0o755))
	must(t, os.Symlink(p.Path(".terraform/providers"), other.Path(".terraform/providers")))
	for _, name := range []string{"terraform.tfstate", ".terraform.lock.hcl", "out/note.txt"} {
		if text, err := os.ReadFile(p.Path(name)); err == nil {
			other.save(map[string]string{other.Path(name): string(text)})
		}
	}
	return other
}

func TestMovesPlanNoChange(t *testing.T) {
	for _, c := range sampled(configurations(t, "moves.txtar")) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			archive := withDestinations(c.archive)
			applied := write(t, archive)
			applied.apply()
			for _, title := range []string{toOtherFile, intoLib, toNewModule} {
				t.Run(title, func(t *testing.T) {
					p := applied.copy(t, archive)
					p.refactor(title)
					p.expectNoChange()
					if title == toNewModule {
						t.Run("Rename its folder", func(t *testing.T) { project{p.Project, t}.renameNewModule() })
					}
				})
			}
		})
	}
}

func (p project) renameNewModule() {
	p.terraform("apply", "-no-color", "-auto-approve")
	made, _ := filepath.Glob(p.Path("modules/*"))
	if warnings := p.renameFolder("modules/"+filepath.Base(made[0]), "parts/deeper/renamed"); len(warnings) > 0 {
		p.t.Errorf("warned %q", warnings)
	}
	p.expectNoChange()
}

func TestForEachPlansNoChange(t *testing.T) {
	for _, c := range sampled(configurations(t, "counts.txtar")) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := write(t, c.archive)
			p.apply()
			p.refactor(toForEach)
			p.expectNoChange()
		})
	}
}
