package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const units = `-- live/app/terragrunt.hcl --
include "root" {
  path   = find_in_parent_folders("root.hcl")
  expose = true
}

locals {
  env = read_terragrunt_config("../../shared/env.hcl")
}

terraform {
  source = "../../modules/app"
}

dependency "net" {
  config_path  = "../net"
  mock_outputs = { subnet_ids = [] }
}

inputs = {
  replicas = local.env.locals.scale
  subnets  = dependency.net.outputs.subnet_ids
  settings = { port = 80 }
  name     = "${include.root.locals.team}-${path_relative_to_include("root")}"
}
-- live/net/terragrunt.hcl --
include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules/net"
}
-- live/root.hcl --
locals {
  team = "web"
}

inputs = {
  region = "north"
  owner  = local.team
}
-- shared/env.hcl --
locals {
  scale = 2
}
-- modules/app/main.tf --
variable "replicas" {
  type        = number
  description = "How many to run."
}
variable "subnets" { type = list(string) }
variable "settings" { type = object({ port = number, host = optional(string) }) }
variable "name" {}
variable "region" {}
variable "owner" {}
variable "timeout" { default = 5 }
-- modules/net/main.tf --
variable "region" {}
output "subnet_ids" { value = [var.region] }
output "vpc_id" { value = "a" }
`

const appUnit = "live/app/terragrunt.hcl"

// openUnits opens the units after replacing texts, given in pairs, each of which stands in them once.
func openUnits(t *testing.T, pairs ...string) *editor {
	t.Helper()
	return openReplaced(t, units, pairs...)
}

func openReplaced(t *testing.T, archive string, pairs ...string) *editor {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if count := strings.Count(archive, pair[0]); count != 1 {
			t.Fatalf("%q stands in the archive %d times", pair[0], count)
		}
		archive = strings.Replace(archive, pair[0], pair[1], 1)
	}
	e := open(t, archive)
	e.settle()
	return e
}

// marked gives openUnits the pairs that put markers into texts.
func marked(texts ...string) (pairs []string) {
	for _, text := range texts {
		pairs = append(pairs, strings.NewReplacer("‸", "", "«", "", "»", "").Replace(text), text)
	}
	return pairs
}

func adding(files string) []string {
	return []string{"-- live/root.hcl --", files + "-- live/root.hcl --"}
}

func offersAt(e *editor) (labels []string) {
	list := call[protocol.CompletionList](e, protocol.MethodTextDocumentCompletion, &protocol.CompletionParams{TextDocumentPositionParams: e.at()})
	for _, item := range list.Items {
		labels = append(labels, item.Label)
	}
	return labels
}

const stackOfUnits = `-- stack/terragrunt.stack.hcl --
unit "network" {
  source = "../parts/net"
  path   = "network"
}
unit "web" {
  source = "../parts/web"
  path   = "web"
  values = { copies = 2 }
}
-- parts/net/terragrunt.hcl --
terraform { source = "../../../modules/net" }
inputs = { region = "south" }
-- parts/web/terragrunt.hcl --
dependency "network" { config_path = "../network" }
inputs = { a = values.copies, b = dependency.network.outputs.vpc_id }
`

func TestTerragruntCompletes(t *testing.T) {
	for _, c := range []struct{ name, old, typed, want, never string }{
		{"input", "  settings = { port = 80 }", "  ‸", "settings timeout", "replicas"},
		{"input in a shared file", "  owner  = local.team", "  ‸", "owner", "region"},
		{"attribute of an input", "{ port = 80 }", "{ port = 80, ‸ }", "host", "port"},
		{"output", "outputs.subnet_ids", "outputs.‸", "subnet_ids vpc_id", "region"},
		{"mock", "{ subnet_ids = [] }", "{ ‸ }", "subnet_ids vpc_id", "region"},
		{"dependency", "dependency.net.outputs.subnet_ids", "dependency.‸", "net", "root"},
		{"local", "local.env.locals.scale", "local.‸", "env", "team"},
		{"local of a file that is read", "locals.scale", "locals.‸", "scale", "team"},
		{"local in a shared file", "local.team", "local.‸", "team", "env"},
		{"include", "include.root.locals.team", "include.‸", "root", "net"},
		{"part of an include", "include.root.locals.team", "include.root.‸", "locals inputs", "team"},
		{"local of an include", "root.locals.team", "root.locals.‸", "team", "scale"},
		{"function", "local.env.locals.scale", "get_‸", "get_env get_repo_root", "templatestring"},
		{"block", "dependency \"net\" {", "‸\ndependency \"net\" {", "dependency generate remote_state", "resource"},
		{"block in a shared file", "locals {\n  team", "‸\nlocals {\n  team", "generate", "variable"},
		{"argument", "  expose = true", "  ‸", "expose merge_strategy", "path"},
		{"choice", "  expose = true", "  merge_strategy = \"‸\"", "deep", "overwrite"},
		{"value of a stack", "values.copies", "values.‸", "copies", "a"},
		{"output in a template", "outputs.vpc_id", "outputs.‸", "vpc_id", "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			labels := offersAt(openUnits(t, append(adding(stackOfUnits), c.old, c.typed)...))
			lacks := func(label string) bool { return !slices.Contains(labels, label) }
			if slices.ContainsFunc(strings.Fields(c.want), lacks) || !lacks(c.never) {
				t.Errorf("got %q, want %s and not %s", labels, c.want, c.never)
			}
		})
	}
}

func TestTerragruntHovers(t *testing.T) {
	for at, want := range map[string]string{
		"repl‸icas = local":   "How many to run.",
		"outputs.subnet‸_ids": "dependency.net.outputs.subnet_ids: tuple(",
		"locals.sca‸le":       "number = 2",
		"local.te‸am":         `"web"`,
		"dependency.n‸et":     "outputs",
		"include.ro‸ot":       "locals",
		`dependency "n‸et"`:   "outputs",
		"read_terra‸grunt":    "another Terragrunt file",
		"config‸_path":        "The other unit's folder.",
		"inp‸uts = {\n  repl": "TF_VAR_",
		`depen‸dency "net"`:   "Reads the outputs",
		"loc‸als {\n  team":   "does not inherit",
	} {
		t.Run(at, func(t *testing.T) {
			content, _ := hoverOf(openUnits(t, marked(at)...))
			if !strings.Contains(content.Value, want) {
				t.Errorf("got %q, want %q in it", content.Value, want)
			}
		})
	}
}

func TestTerragruntDefinitions(t *testing.T) {
	for _, texts := range [][]string{
		{"repl‸icas = local", `"«replicas»"`},
		{"{ po‸rt = 80 }", "({ «port» ="},
		{"outputs.subnet‸_ids", `"«subnet_ids»"`},
		{"{ subnet‸_ids = [] }", `"«subnet_ids»"`},
		{"locals.sca‸le", "«scale» = 2"},
		{"locals.te‸am", `«team» = "web"`},
		{"local.te‸am", `«team» = "web"`},
		{"dependency.n‸et", `dependency "«net»"`},
		{`reg‸ion = "north"`, `"«region»" {}` + "\nvariable", `"«region»" {}` + "\noutput"},
		{`"../n‸et"`, "-- live/net/terragrunt.hcl --\n«»"},
		{`modules/a‸pp"`, "-- modules/app/main.tf --\n«»"},
		{`shared/en‸v.hcl"`, "-- shared/env.hcl --\n«»"},
		{"\"ro‸ot.hcl\")\n  expose", "-- live/root.hcl --\n«»"},
	} {
		t.Run(texts[0], func(t *testing.T) {
			e := openUnits(t, marked(texts...)...)
			e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()}))
		})
	}
}

func TestAGeneratedNameLeadsToItsBlock(t *testing.T) {
	e := openUnits(t, `{ value = "a" }`, "{ value = local.zo‸ne }", "  source = \"../../modules/net\"\n}\n",
		"  source = \"../../modules/net\"\n}\ngenerate \"«zone»\" {\npath = \"zone.tf\"\nif_exists = \"skip\"\ncontents = \"locals { zone = 1 }\"\n}\n")
	e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()}))
}

// Each case lists every place of one name. References and rename must find them all, from any of them.
func TestTerragruntReferencesAndRenames(t *testing.T) {
	const shared = "-- live/db/terragrunt.hcl --\ninclude \"net\" { path = \"../../shared/net.hcl\" }\n" +
		"inputs = { id = dependency.vpc.outputs.vpc_id }\n-- shared/net.hcl --\ndependency \"vpc\" { config_path = \"../net\" }\n"
	const read = "-- live/db/terragrunt.hcl --\nlocals { net = read_terragrunt_config(\"../../shared/net.hcl\") }\n" +
		"inputs = { id = local.net.dependency.vpc.outputs.vpc_id }\n-- shared/net.hcl --\ndependency \"vpc\" { config_path = \"../live/net\" }\n"
	const beside = "-- live/app/terraform.tfvars --\ntimeout = 9\n-- live/app/extra.tf --\nlocals { wait = var.timeout }\n"
	const json = "-- live/json/terragrunt.hcl.json --\n" + `{"terraform": {"source": "../../modules/app"}, "inputs": {"timeout": 1}}` + "\n"
	for name, c := range map[string]struct {
		files  string
		places []string
	}{
		"variable":                  {"", []string{`"«replicas»"`, "«replicas» = local"}},
		"variable of a shared file": {"", []string{`"«owner»"`, "«owner»  = local"}},
		"variable beside a unit":    {beside, []string{`"«timeout»"`, "«timeout» = 9", "var.«timeout»"}},
		"variable in JSON":          {json, []string{`variable "«timeout»"`, `"«timeout»": 1`}},
		"output":                    {"", []string{`"«subnet_ids»"`, "{ «subnet_ids» = [] }", "outputs.«subnet_ids»"}},
		"output in a stack":         {stackOfUnits, []string{`"«vpc_id»"`, "outputs.«vpc_id»"}},
		"output through an include": {shared, []string{`"«vpc_id»"`, "outputs.«vpc_id»"}},
		"output through a read":     {read, []string{`"«vpc_id»"`, "outputs.«vpc_id»"}},
		"local of an include":       {"", []string{`«team» = "web"`, "local.«team»", "locals.«team»"}},
		"local of a read":           {"", []string{"«scale» = 2", "locals.«scale»"}},
		"dependency":                {"", []string{`dependency "«net»"`, "dependency.«net»"}},
		"inherited dependency":      {shared, []string{`dependency "«vpc»"`, "dependency.«vpc»"}},
		"include":                   {"", []string{"\"«root»\" {\n  path   =", "include.«root»", `include("«root»")`}},
	} {
		for i := range c.places {
			t.Run(fmt.Sprint(name, " ", i), func(t *testing.T) {
				expectReferencesAndRename(t, c.places, i, func(t *testing.T, pairs ...string) *editor {
					return openUnits(t, append(adding(c.files), pairs...)...)
				})
			})
		}
	}
}

// expectReferencesAndRename puts the cursor on one of all the places of a name.
func expectReferencesAndRename(t *testing.T, places []string, from int, open func(*testing.T, ...string) *editor) {
	t.Helper()
	places = slices.Clone(places)
	places[from] = strings.Replace(places[from], "«", "«‸", 1)
	e := open(t, marked(places...)...)
	params := &protocol.ReferenceParams{TextDocumentPositionParams: e.at(), Context: protocol.ReferenceContext{IncludeDeclaration: true}}
	e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentReferences, params))
	renameTo(e, "renamed")
	count := 0
	for _, text := range e.texts {
		count += strings.Count(text, "renamed")
	}
	if count != len(places) {
		t.Errorf("renamed %d places of %d: %q", count, len(places), e.texts)
	}
}

func TestTerragruntRenameRefusesToBreakAUnit(t *testing.T) {
	const source = "  source = \"../../modules/app\"\n"
	timeout := marked(`"time‸out"`)
	for want, pairs := range map[string][]string{
		"also stands for var.region": marked("\"reg‸ion\" {}\noutput"),
		"is not at hand":             append(marked(`"own‸er"`), `"../../modules/net"`, `"tfr:///example/net/aws?version=1.0.0"`),
		`no longer set "timeout"`: append(timeout, "inputs = {\n  replicas", "inputs = merge(local.env.locals, {\n  replicas",
			"(\"root\")}\"\n}", "(\"root\")}\"\n})", "scale = 2", "scale = 2\n  timeout = 1"),
		"from a place that tfls cannot rename": append(timeout, source,
			source+"extra_arguments \"a\" {\ncommands = [\"plan\"]\narguments = [\"-var\", \"timeout=1\"]\n}\n"),
		`the variable "timeout" is not declared`: append(timeout, source,
			source+"}\ngenerate \"a\" {\npath = \"a.tf\"\nif_exists = \"skip\"\ncontents = \"locals { a = var.timeout }\"\n"),
		"would start to count": append(timeout, "inputs = {\n  replicas", "inputs = merge(local.env.locals, {\n  replicas",
			"(\"root\")}\"\n}", "(\"root\")}\"\n})", "scale = 2", "scale = 2\n  renamed = 1"),
		`no longer set "vpc_id"`: append(marked(`"vpc‸_id"`), `variable "name" {}`, `variable "name" {}`+"\nvariable \"vpc_id\" { default = 1 }",
			"inputs = {\n  replicas", "inputs = merge(dependency.net.outputs, {\n  replicas", "(\"root\")}\"\n}", "(\"root\")}\"\n})"),
	} {
		t.Run(want, func(t *testing.T) {
			e := openUnits(t, pairs...)
			err := e.try(protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: e.at(), NewName: "renamed"}, nil)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func actionsInUnit(e *editor) (actions []*protocol.CodeAction) {
	params := &protocol.CodeActionParams{TextDocument: e.document(e.file), Range: e.selection()}
	return call[[]*protocol.CodeAction](e, protocol.MethodTextDocumentCodeAction, params)
}

func TestTerragruntActions(t *testing.T) {
	for _, c := range []struct{ old, typed, title, file, want string }{
		{"replicas = local", "repl‸cas = local", `Change to "replicas"`, appUnit, "  replicas = local"},
		{"outputs.subnet_ids", "outputs.subnet‸_id", `Change to "subnet_ids"`, appUnit, "outputs.subnet_ids\n"},
		{"local.team", "local.te‸an", `Change to "team"`, "live/root.hcl", "local.team"},
		{"  settings =", "  de‸bug = true\n  settings =", `Declare variable "debug"`, "modules/app/main.tf", "variable \"debug\" {\n  type = bool\n}"},
		{"inputs = {\n  replicas = local.env.locals.scale\n", "inp‸uts = {\n", `Add the input "replicas"`, appUnit, "}\"\n  replicas = 0\n}"},
		{"local.env.locals.scale", "local.cou‸nt", "Declare local.count", appUnit, "env.hcl\")\n  count = 0\n}"},
		{"{ port = 80 }", "«{ port = 80 }»", "Extract to local.", appUnit, "settings = local.settings"},
		{"local.team", "local.te‸am", "Inline local.team here", "live/root.hcl", `owner  = "web"`},
		{"local.team", "local.go‸ne", "undeclared-name", "live/root.hcl", "# tfls:ignore undeclared-name"},
	} {
		t.Run(c.title, func(t *testing.T) {
			e := openUnits(t, c.old, c.typed)
			actions := actionsInUnit(e)
			i := slices.IndexFunc(actions, func(action *protocol.CodeAction) bool { return strings.Contains(action.Title, c.title) })
			if i < 0 {
				t.Fatalf("not among the %d actions", len(actions))
			}
			e.applyAll(actions[i].Edit)
			if !strings.Contains(e.text(c.file), c.want) {
				t.Errorf("got\n%s", e.text(c.file))
			}
			e.expectCodes()
		})
	}
}

func TestTerragruntOffersNoActionThatBreaksAUnit(t *testing.T) {
	for at, never := range map[string]string{"«dependency.net.outputs.subnet_ids»": "Extract", "local.te‸am": "remove it"} {
		for _, action := range actionsInUnit(openUnits(t, marked(at)...)) {
			if strings.Contains(action.Title, never) {
				t.Errorf("%s offers %q", at, action.Title)
			}
		}
	}
}

func TestTerragruntFollowsEditsOfOtherFiles(t *testing.T) {
	e := openUnits(t)
	e.expectCodes()
	for _, c := range [][3]string{
		{"modules/net/main.tf", `"subnet_ids"`, `"subnets"`},
		{"shared/env.hcl", "scale", "size"},
		{"live/root.hcl", "team = \"web\"\n}\n\ninputs = {\n  region = \"north\"\n  owner  = local.team", "}\ninputs = {\nregion = 1\nowner = 1"},
	} {
		e.replace(c[0], c[1], c[2])
		e.expectCodes(appUnit + " unknown-attribute")
		e.replace(c[0], c[2], c[1])
		e.expectCodes()
	}
}

// answersAbout counts what the server says of the open file, by request.
func answersAbout(e *editor) map[string]int {
	document := map[string]any{"textDocument": e.document(e.file), "position": e.at().Position, "options": map[string]any{"tabSize": 2, "insertSpaces": true}}
	counts := map[string]int{
		"completion":  len(offersAt(e)),
		"diagnostics": len(e.published()[e.file]),
		"tokens":      len(call[protocol.SemanticTokens](e, protocol.MethodTextDocumentSemanticTokensFull, document).Data),
	}
	for _, method := range []string{
		protocol.MethodTextDocumentFormatting, protocol.MethodTextDocumentDocumentSymbol, protocol.MethodTextDocumentFoldingRange,
		protocol.MethodTextDocumentDefinition, protocol.MethodTextDocumentDocumentHighlight,
	} {
		counts[method] = len(call[[]any](e, method, document))
	}
	return counts
}

func TestOnlyTheFilesOfTerragruntAreServed(t *testing.T) {
	const text = "locals {\n  scale=2\n  a = local.sca‸le\n  b = local.gone\n}\n"
	for request, count := range answersAbout(openUnits(t, "locals {\n  scale = 2\n}\n", text)) {
		if count == 0 {
			t.Errorf("a file that a unit reads has no %s", request)
		}
	}
	for request, count := range answersAbout(openUnits(t, adding("-- shared/job.hcl --\n"+text)...)) {
		if count > 0 {
			t.Errorf("another tool's file has %s", request)
		}
	}
}

func TestTerragruntFormattingChangesOnlySpacing(t *testing.T) {
	e := openUnits(t, "scale = 2", "scale=‸\"${2}\"")
	edits := call[[]protocol.TextEdit](e, protocol.MethodTextDocumentFormatting, &protocol.DocumentFormattingParams{TextDocument: e.document(e.file)})
	if got := e.apply(e.file, edits); got != "locals {\n  scale = \"${2}\"\n}\n" {
		t.Errorf("got %q", got)
	}
}
