package refactor_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata")

// The results are those that the oracle test has Terraform plan.
func TestResults(t *testing.T) {
	for _, test := range []struct{ title, cases, results string }{
		{toNewModule, "moves.txtar", "new_module.golden"},
		{intoLib, "moves.txtar", "existing_module.golden"},
		{toForEach, "counts.txtar", "for_each.golden"},
	} {
		var got txtar.Archive
		for _, c := range configurations(t, test.cases) {
			t.Run(test.results+"/"+c.name, func(t *testing.T) {
				p := write(t, withDestinations(c.archive))
				before, old := p.findings(), p.archive()
				p.refactor(test.title)
				if after := p.findings(); !slices.Equal(before, after) {
					t.Errorf("the findings were %v, and are %v", before, after)
				}
				for _, file := range txtar.Parse([]byte(p.archive())).Files {
					if strings.Contains(old, "-- "+file.Name+" --\n"+string(file.Data)+"-- ") || file.Name == "other.tf" {
						continue
					}
					if string(hclwrite.Format(file.Data)) != string(file.Data) {
						t.Errorf("%s is not formatted", file.Name)
					}
					got.Files = append(got.Files, txtar.File{Name: c.name + "/" + file.Name, Data: file.Data})
				}
			})
		}
		path := filepath.Join("testdata", test.results)
		if *update {
			must(t, os.WriteFile(path, txtar.Format(&got), 0o644))
		}
		want, err := os.ReadFile(path)
		must(t, err)
		if diff := cmp.Diff(string(want), string(txtar.Format(&got))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.results, diff)
		}
	}
}

const (
	pet     = "«resource \"random_pet\" \"a\" {}»\n"
	counted = "resource \"random_pet\" \"‸a\" { count = 2 }\n"
	callLib = "module \"lib\" { source = \"./lib\" }\n"
	lib     = "-- lib/main.tf --\n"
)

func TestRefusals(t *testing.T) {
	for _, test := range []struct{ title, archive, want string }{
		{toNewModule, pet + "locals {", "fix the syntax errors"},
		{toNewModule, "«variable \"v\" {}\nresource \"random_pet\" \"a\" {}»", "a variable block cannot move"},
		{toNewModule, pet + `terraform { required_version = "~> 1.0.0" }`, "no moved blocks"},
		{toNewModule, pet + "-- override.tf --\nresource \"random_pet\" \"a\" { length = 1 }", "is overridden in override.tf"},
		{toNewModule, pet + "-- a.tf --\n-- a.tofu --\nlocals {}", "only one of Terraform and OpenTofu"},
		{toNewModule, pet + "-- terragrunt.hcl --\ngenerate = jsondecode(get_env(\"FILES\"))\n", "another tool adds files"},
		{toNewModule, pet + "-- o.tf.json --\n" + `{"output": {"o": {"value": "${random_pet.a.id}"}}}`, "is used in JSON, at o.tf.json:1"},
		{toNewModule, pet + "-- a.tftest.hcl --\nrun \"r\" {\n assert {\n condition = random_pet.a.id != \"\"\n error_message = \"x\"\n}\n}", "a.tftest.hcl:3"},
		{toNewModule, pet + "resource \"random_pet\" \"b\" {\n lifecycle { replace_triggered_by = [random_pet.a] }\n}", "is a trigger at main.tf:3"},
		{
			toNewModule, "«resource \"random_pet\" \"a\" {}\nresource \"random_pet\" \"c\" { prefix = random_pet.b.id }»\n" +
				`resource "random_pet" "b" { depends_on = [random_pet.a] }`, "would wait for all of module.pet_a",
		},
		{toNewModule, "variable \"v\" { ephemeral = true }\n«locals { l = var.v }\nresource \"random_pet\" \"a\" {}»", "var.v is ephemeral"},
		{toNewModule, "locals { s = \"./lib\" }\n«module \"m\" { source = local.s }»\n" + lib, "before any module is evaluated"},
		{toNewModule, "«resource \"null_resource\" \"a\" {\n provisioner \"local-exec\" {\n when = destroy\n command = path.module\n}\n}»", "would have a new error"},
		{intoLib, pet + "module \"lib\" {\n source = \"./lib\"\n count = 1\n}\n" + lib, "has count"},
		{intoLib, pet + "module \"lib\" {\n source = \"./lib\"\n depends_on = []\n}\n" + lib, "has depends_on"},
		{intoLib, pet + callLib + "module \"twin\" { source = \"./lib\" }\n" + lib, "module.twin calls the same module"},
		{intoLib, pet + callLib + lib + "-- other/main.tf --\nmodule \"m\" { source = \"../lib\" }", "also called from ./other"},
		{intoLib, pet + callLib + lib + `resource "random_pet" "a" {}`, "already declares random_pet.a"},
		{intoLib, pet + callLib + "moved {\n from = module.lib.random_pet.a\n to = random_pet.a\n}\n" + lib, "is an earlier address"},
		{intoLib, pet + callLib + "output \"o\" { value = [module.lib, random_pet.a.id] }\n" + lib, "used as a whole value"},
		{intoLib, pet + callLib + lib + "terraform {\n required_providers { random = { source = \"acme/random\" } }\n}", "is another provider"},
		{
			intoLib, "provider \"random\" { alias = \"x\" }\n«resource \"random_pet\" \"a\" { provider = random.x }»\n" + callLib + lib,
			"needs random.x = random.x",
		},
		{toForEach, "variable \"v\" { default = [\"a\"] }\nresource \"random_pet\" \"‸a\" { count = length(var.v) }", "depends on values from outside"},
		{toForEach, `resource "random_pet" "‸a" { count = 1000 }`, "only one from 1 to 256"},
		{toForEach, "resource \"terraform_data\" \"‸a\" {\n count = 2\n input = [for each in [1] : count.index]\n}", "each already means"},
		{
			toForEach, counted + "resource \"random_pet\" \"b\" {\n count = 2\n lifecycle { replace_triggered_by = [random_pet.a[count.index]] }\n}",
			"no key can be computed",
		},
		{toOtherFile, pet + "-- other.tf --\n-- main.tofu --\n", "main.tf has the twin main.tofu"},
		{toOtherFile, "resource \"random_pet\" \"a\" {}\n-- other.tf --\n-- override.tf --\n" + pet, "is an override file"},
	} {
		t.Run(test.want, func(t *testing.T) {
			p := write(t, "-- main.tf --\n"+test.archive)
			snapshot, _ := p.indexed()
			if _, err := work(t, snapshot, p.Cursor, test.title); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestNothingIsOfferedForPartOfABlockOrInADownload(t *testing.T) {
	for _, archive := range []string{
		"resource \"random_pet\" \"a\" {\n  length = ‸1\n}", "«resource \"random_pet\" \"a\" {\n  length» = 1\n}", "-- .terraform/modules/m/main.tf --\n" + pet,
	} {
		p := write(t, archive)
		if _, err := work(t, p.Snapshot(), p.Cursor, "Move"); !errors.Is(err, errNotOffered) {
			t.Errorf("%s: got %v", archive, err)
		}
	}
}

func TestSecretsNeverBecomeKeys(t *testing.T) {
	p := write(t, "locals { l = [sensitive(\"hunter2\")] }\nresource \"random_pet\" \"‸a\" { count = length(local.l) }\n")
	snapshot, _ := p.indexed()
	change, _ := work(t, snapshot, p.Cursor, toForEach)
	for _, edit := range change.Edits {
		if strings.Contains(edit.Text, "hunter2") {
			t.Errorf("wrote %q", edit.Text)
		}
	}
}

func TestMoveToFile(t *testing.T) {
	for _, test := range []struct{ title, archive, want string }{
		{
			toOtherFile, "-- main.tf --\nlocals {}\n\n# Why.\nvariable \"‸a\" {} # And.\n\nlocals {}\n-- other.tf --\n# Other.\n",
			"-- main.tf --\nlocals {}\n\nlocals {}\n-- other.tf --\n# Other.\n\n# Why.\nvariable \"a\" {} # And.\n",
		},
		{
			"Move to variables.tf", "-- main.tf --\n\ufeff«variable \"a\" {\r\n}\r\nvariable \"b\" {}»\r\n\r\nlocals {}\r\n",
			"-- main.tf --\n\ufefflocals {}\r\n-- variables.tf --\nvariable \"a\" {\r\n}\r\nvariable \"b\" {}\r\n",
		},
	} {
		p := write(t, test.archive)
		p.refactor(test.title)
		if diff := cmp.Diff(test.want, p.archive()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestMovesKeepWindowsLineEnds(t *testing.T) {
	for _, c := range slices.Concat(configurations(t, "moves.txtar"), configurations(t, "counts.txtar")) {
		archive := txtar.Parse([]byte(c.archive))
		for i, file := range archive.Files {
			archive.Files[i].Data = []byte(strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
		}
		p, title := write(t, string(txtar.Format(archive))), toForEach
		if len(p.Ranges) > 0 {
			title = toNewModule
		}
		p.refactor(title)
		for _, file := range txtar.Parse([]byte(p.archive())).Files {
			if text := string(file.Data); strings.Count(text, "\n") != strings.Count(text, "\r\n") {
				t.Errorf("%s: %s is %q", c.name, file.Name, text)
			}
		}
	}
}

func TestRenameFolders(t *testing.T) {
	const archive = `-- app/main.tf --
module "a" { source = "OLD" }
module "b" { source = "OLD/sub" }
module "c" { source = "../lib/network" }
-- app/more.tf.json --
{"module": {"d": {"source": "OLD"}}}
-- app/tests/a.tftest.hcl --
run "r" {
  module { source = "OLD" }
}
-- DIR/main.tf --
module "own" { source = "./sub/" }
module "other" { source = "OUT" }
output "text" { value = file("${path.module}/text") }
-- DIR/sub/main.tf --
-- lib/network/main.tf --
`
	p := write(t, strings.NewReplacer("OLD", "../lib/net", "DIR", "lib/net", "OUT", "../network").Replace(archive)+"-- lib/net/text --\n")
	if warnings := p.renameFolder("lib/net", "core"); len(warnings) > 0 {
		t.Errorf("warned %q", warnings)
	}
	if diff := cmp.Diff(strings.NewReplacer("OLD", "../core", "DIR", "core", "OUT", "../lib/network").Replace(archive), p.archive()); diff != "" {
		t.Error(diff)
	}
}

func TestRenameFoldersWarnsOfWhatItCannotKeep(t *testing.T) {
	p := write(t, `-- app/main.tf --
locals { dir = "../lib/net" }
module "a" { source = local.dir }
-- lib/net/main.tf --
output "path" { value = path.module }
output "text" { value = file("${path.module}/../text") }
-- lib/text --
`)
	want := []string{
		`app/main.tf:2: the source of module.a is computed; make it "../core"`,
		"net/main.tf:1: path.module will have another value, so the plan may change",
		"net/main.tf:2: this path leads out of the folder, and will no longer reach the file",
	}
	if diff := cmp.Diff(want, p.renameFolder("lib/net", "core")); diff != "" {
		t.Error(diff)
	}
}

func TestATwinOfTheSettingsIsNoObstacle(t *testing.T) {
	p := write(t, "-- main.tf --\n"+pet+"-- versions.tf --\nterraform { required_version = \">= 1.12\" }\n"+
		"-- versions.tofu --\nterraform { required_version = \">= 1.10\" }\n")
	p.refactor(toNewModule)
	if got := p.archive(); strings.Count(got, "required_version") != 2 {
		t.Errorf("the new module requires one tool's version:\n%s", got)
	}
}

func TestRenameFoldersUpdatesASourceThatLeavesTheFolderAndComesBack(t *testing.T) {
	p := write(t, "-- net/main.tf --\n-- net/example/main.tf --\nmodule \"m\" { source = \"../../net\" }\n")
	p.renameFolder("net", "core")
	if got := p.archive(); !strings.Contains(got, `source = "../"`) {
		t.Errorf("got %s", got)
	}
}
