package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const stack = `-- live/components.tfcomponent.hcl --
required_providers {
  random = { source = "hashicorp/random", version = "~> 3.5" }
}

provider "random" "main" {}

component "net" {
  source   = "../modules/net"
  for_each = var.regions
}

component "app" {
  source     = "../modules/app"
  providers  = { random.pets = provider.random.main }
  depends_on = [stack.shared]
  inputs = {
    replicas = var.scale
    subnets  = [for net in component.net : net.subnet_id]
  }
}

stack "shared" {
  source = "./shared"
  inputs = { zone = local.home }
}
-- live/variables.tfcomponent.hcl --
variable "regions" { type = set(string) }
variable "scale" {
  type        = number
  description = "How large."
}
locals {
  home = "north"
}
output "address" {
  type  = string
  value = "${component.app.url}.${stack.shared.domain}"
}
-- live/all.tfdeploy.hcl --
store "varset" "keys" {
  name     = "keys"
  category = "env"
}
deployment_group "careful" {}
deployment "prod" {
  deployment_group = "deployment_group.careful"
  inputs = {
    regions = ["eu"]
    scale   = store.varset.keys.stable.size
  }
}
publish_output "site" {
  value = deployment.prod.address
}
-- live/shared/main.tfcomponent.hcl --
variable "zone" { type = string }
output "domain" {
  type  = string
  value = var.zone
}
-- modules/app/main.tf --
terraform {
  required_providers {
    random = { source = "hashicorp/random", configuration_aliases = [random.pets] }
  }
}
variable "replicas" {
  type        = number
  description = "How many to run."
}
variable "subnets" { type = list(string) }
variable "timeout" { default = 5 }
output "url" { value = "a" }
-- modules/net/main.tf --
output "subnet_id" { value = "a" }
-- modules/net/all.tfquery.hcl --
list "aws_instance" "running" {
  provider = aws
}
`

func openStack(t *testing.T, pairs ...string) *editor {
	t.Helper()
	return openReplaced(t, stack, pairs...)
}

func TestStacksComplete(t *testing.T) {
	for _, c := range []struct{ old, typed, want, never string }{
		{"    replicas = var.scale", "    ‸", "replicas timeout", "subnets"},
		{`    regions = ["eu"]`, "    ‸", "regions", "scale"},
		{"{ zone = local.home }", "{ ‸ }", "zone", "scale"},
		{"var.scale", "‸", "var.scale local.home component.net stack.shared", "path.module"},
		{"component.app.url", "component.app.‸", "url", "replicas"},
		{"net.subnet_id", "net.‸", "subnet_id", "url"},
		{"shared.domain", "shared.‸", "domain", "zone"},
		{"prod.address", "prod.‸", "address", "scale"},
		{"provider.random.main", "provider.‸", "random", "main"},
		{"provider.random.main", "provider.random.‸", "main", "pets"},
		{"random.pets = provider", "‸ = provider", "random.pets", "var.scale"},
		{"[stack.shared]", "[‸]", "stack.shared component.net", "var.scale"},
		{"store.varset.keys.stable.size", "store.varset.‸", "keys", "prod"},
		{`"../modules/net"`, `"../modules/‸"`, "app net", "live"},
		{"set(string)", "‸", "string providerconfig", "any"},
		{`provider "random" "main" {}`, "‸", "component provider removed variable", "resource"},
		{`deployment_group "careful" {}`, "‸", "deployment identity_token upstream_input", "component"},
		{`provider "random" "main" {}`, "provider \"tls\" \"main\" {\nconfig {\n‸\n}\n}", "proxy", "for_each"},
	} {
		t.Run(c.typed, func(t *testing.T) {
			labels := offersAt(openStack(t, c.old, c.typed))
			lacks := func(label string) bool { return !slices.Contains(labels, label) }
			if slices.ContainsFunc(strings.Fields(c.want), lacks) || !lacks(c.never) {
				t.Errorf("got %q, want %s and not %s", labels, c.want, c.never)
			}
		})
	}
}

func TestStacksHover(t *testing.T) {
	for at, want := range map[string]string{
		"repl‸icas = var":        "How many to run.",
		"sca‸le   = store":       "How large.",
		"component.app.u‸rl":     "string",
		"component.a‸pp.url":     "url",
		"provider.random.ma‸in":  "provider.random.main",
		"prod.addr‸ess":          "string",
		`compo‸nent "app"`:       "planned and applied",
		"cate‸gory":              "Which of its variables",
		`provider "ran‸dom" "ma`: "hashicorp/random",
	} {
		t.Run(at, func(t *testing.T) {
			content, _ := hoverOf(openStack(t, marked(at)...))
			if !strings.Contains(content.Value, want) {
				t.Errorf("got %q, want %q in it", content.Value, want)
			}
		})
	}
}

func TestStacksDefinitions(t *testing.T) {
	for _, texts := range [][]string{
		{"repl‸icas = var", `"«replicas»"`},
		{"sca‸le   = store", `"«scale»"`},
		{"net.subnet‸_id", `"«subnet_id»"`},
		{"prod.addr‸ess", `"«address»"`},
		{"provider.random.ma‸in", `"«main»"`},
		{`modules/a‸pp"`, "-- modules/app/main.tf --\n«»"},
		{`"./sha‸red"`, "-- live/shared/main.tfcomponent.hcl --\n«»"},
	} {
		t.Run(texts[0], func(t *testing.T) {
			e := openStack(t, marked(texts...)...)
			e.expectMarked(call[[]protocol.Location](e, protocol.MethodTextDocumentDefinition, &protocol.DefinitionParams{TextDocumentPositionParams: e.at()}))
		})
	}
}

// Each case lists every place of one name. References and rename must find them all, from any of them.
func TestStacksReferencesAndRenames(t *testing.T) {
	for name, all := range map[string][]string{
		"variable of a module":          {`"«replicas»"`, "«replicas» = var"},
		"output of a module":            {`"«url»"`, "app.«url»"},
		"output in a loop":              {`"«subnet_id»"`, "net.«subnet_id»"},
		"alias of a module":             {"[random.«pets»]", "random.«pets» = provider"},
		"variable of the stack":         {`"«scale»"`, "var.«scale»", "«scale»   = store"},
		"output of the stack":           {`"«address»"`, "prod.«address»"},
		"variable of an embedded stack": {`"«zone»"`, "var.«zone»", "{ «zone» ="},
		"output of an embedded stack":   {`"«domain»"`, "shared.«domain»"},
		"local":                         {"«home» = ", "local.«home»"},
		"component":                     {`component "«app»"`, "component.«app»"},
		"embedded stack":                {`stack "«shared»"`, "[stack.«shared»]", "stack.«shared».domain"},
		"provider":                      {`"«main»"`, "provider.random.«main»"},
		"store":                         {`"«keys»" {`, "varset.«keys»"},
		"group":                         {`"«careful»"`, "deployment_group.«careful»"},
	} {
		for i := range all {
			t.Run(fmt.Sprint(name, " ", i), func(t *testing.T) {
				expectReferencesAndRename(t, all, i, openStack)
			})
		}
	}
}

func TestRenameRefusesToBreakAStack(t *testing.T) {
	const literal = "{ zone = local.home }"
	for want, pairs := range map[string][]string{
		"would destroy":        marked(`"pr‸od"`),
		"from another value":   append(marked(`"zo‸ne"`), literal, "local.home", `"north"`, `{ zone = "north" }`),
		"would start to count": append(marked(`"zo‸ne"`), literal, "merge(local.home, { zone = 1 })", `"north"`, "{ renamed = 1 }"),
		"is handed on":         append(marked(`"u‸rl"`), literal, "merge(component.app, { zone = 1 })"),
	} {
		t.Run(want, func(t *testing.T) {
			e := openStack(t, pairs...)
			err := e.try(protocol.MethodTextDocumentRename, &protocol.RenameParams{TextDocumentPositionParams: e.at(), NewName: "renamed"}, nil)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestStacksActions(t *testing.T) {
	const components, variables = "live/components.tfcomponent.hcl", "live/variables.tfcomponent.hcl"
	for _, c := range []struct{ old, typed, title, file, want string }{
		{"replicas = var", "repl‸cas = var", `Change to "replicas"`, components, "replicas = var"},
		{"    subnets ", "    de‸bug = true\n    subnets ", `Declare variable "debug"`, "modules/app/main.tf", "variable \"debug\" {\n  type = bool\n}"},
		{"    regions =", "    ta‸gs = {}\n    regions =", `Declare variable "tags"`, variables, "type = map(string)"},
		{"inputs = {\n    replicas = var.scale\n", "inp‸uts = {\n", `Add the input "replicas"`, components, "replicas = 0\n  }"},
		{"\"shared\" {\n  source = \"./shared\"\n  inputs = { zone = local.home }\n", "\"sha‸red\" {\n  source = \"./shared\"\n",
			`Add the input "zone"`, components, "  inputs = {\n    zone = \"\"\n  }\n}"},
		{"local.home", "local.aw‸ay", "Declare local.away", components, `away = ""`},
		{`["eu"]`, `«["eu"]»`, "Extract to local.", "live/all.tfdeploy.hcl", "regions = local.regions"},
		{"local.home", "local.ho‸me", "Inline local.home", components, `zone = "north"`},
		{`  home = "north"`, "  home = \"north\"\n  id‸le = 1", "Remove local.idle", variables, "\"north\"\n}"},
	} {
		t.Run(c.title, func(t *testing.T) {
			e := openStack(t, c.old, c.typed)
			actions := actionsInUnit(e)
			i := slices.IndexFunc(actions, func(action *protocol.CodeAction) bool { return strings.Contains(action.Title, c.title) })
			if i < 0 {
				t.Fatalf("not among the %d actions", len(actions))
			}
			e.applyAll(actions[i].Edit)
			if !strings.Contains(e.text(c.file), c.want) {
				t.Errorf("got\n%s", e.text(c.file))
			}
		})
	}
}

func TestSymbolsOfStacksAndQueries(t *testing.T) {
	for _, c := range []struct{ file, header, query, address string }{
		{"live/components.tfcomponent.hcl", `component "app"`, "component app", "component.app"},
		{"live/components.tfcomponent.hcl", `provider "random" "main"`, "random main", "provider.random.main"},
		{"live/all.tfdeploy.hcl", `deployment "prod"`, "prod", "deployment.prod"},
		{"live/all.tfdeploy.hcl", `store "varset" "keys"`, "keys", "store.varset.keys"},
		{"modules/net/all.tfquery.hcl", `list "aws_instance" "running"`, "running", "list.aws_instance.running"},
	} {
		e := openStack(t, marked("‸"+c.header)...)
		outline := call[[]protocol.SymbolInformation](e, protocol.MethodTextDocumentDocumentSymbol, &protocol.DocumentSymbolParams{TextDocument: e.document(c.file)})
		if !slices.ContainsFunc(outline, func(symbol protocol.SymbolInformation) bool { return symbol.Name == c.header }) {
			t.Errorf("the outline of %s lacks %s: %+v", c.file, c.header, outline)
		}
		found := call[[]protocol.SymbolInformation](e, protocol.MethodWorkspaceSymbol, &protocol.WorkspaceSymbolParams{Query: c.query})
		if len(found) != 1 || found[0].Name != c.address {
			t.Errorf("a search for %q gives %+v", c.query, found)
		}
	}
}

func TestAnEditOfAStackReachesItsDeployments(t *testing.T) {
	e := openStack(t, marked(`‸deployment "prod"`)...)
	e.expectCodes()
	e.write("live/variables.tfcomponent.hcl", strings.Replace(e.text("live/variables.tfcomponent.hcl"), "set(string)", "map(string)", 1))
	e.report("live/variables.tfcomponent.hcl")
	e.expectCodes("live/all.tfdeploy.hcl type-mismatch")
}
