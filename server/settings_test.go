package server

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const acmeSchema = `{"format_version":"1.0","provider_schemas":{"registry.terraform.io/hashicorp/acme":{"resource_schemas":
{"acme_x":{"block":{"attributes":{"size":{"type":"number","optional":true}}}}}}}}`

const acmeModule = `
-- main.tf --
resource "acme_x" "a" { colour = 1 }
-- schemas/acme.json --
` + acmeSchema

func (e *editor) configure(settings any) {
	e.conn.Notify(protocol.MethodWorkspaceDidChangeConfiguration, map[string]any{"settings": settings})
}

func TestSettingsAtInitialization(t *testing.T) {
	for _, name := range []string{"schemas", "tfls.schemas"} {
		open(t, acmeModule, setting(name, []string{"schemas"})).expectCodes("main.tf unknown-argument")
	}
}

func TestSettingsChangeLive(t *testing.T) {
	e := open(t, "variable \"s\" { type = string }\nresource \"random_pet\" \"p\" { length = \"1${var.s}\" }\n")
	e.expectCodes()
	e.configure(map[string]any{"tfls": map[string]any{"strict": true}})
	e.expectCodes("main.tf implicit-conversion")
	e.configure(map[string]any{"tfls": map[string]any{}})
	e.expectCodes()
}

func TestSettingsAreFetched(t *testing.T) {
	e := connect(t, "output \"o\" { value = urldecode(\"a\") }\n")
	e.answer(protocol.MethodWorkspaceConfiguration, []any{map[string]any{"flavor": "terraform"}})
	e.initialize(capability("workspace.configuration", true))
	e.open("main.tf")
	e.expectCodes("main.tf unknown-function")
	e.answer(protocol.MethodWorkspaceConfiguration, []any{map[string]any{"flavor": "opentofu"}})
	e.configure(nil)
	e.expectCodes()
}

func TestBadSettingsAreNamedOnceAndTheRestApply(t *testing.T) {
	e := open(t, acmeModule, setting("flavor", "tofu"), setting("strict", "yes"), setting("schemas", []string{"schemas"}))
	e.configure(map[string]any{"tfls": map[string]any{"flavor": "tofu"}})
	e.expectCodes("main.tf unknown-argument")
	if got := e.messages(); len(got) != 2 || !strings.Contains(got[0], "tfls.flavor") || !strings.Contains(got[1], "tfls.strict") {
		t.Errorf("%q", got)
	}
}

func TestSchemaFileIsFollowed(t *testing.T) {
	e := open(t, acmeModule, setting("schemas", []string{"later.json"}))
	e.expectCodes("main.tf no-schema")
	if !slices.ContainsFunc(e.messages(), func(m string) bool { return strings.Contains(m, "later.json") }) {
		t.Errorf("%q", e.messages())
	}
	e.write("later.json", acmeSchema)
	e.report("later.json")
	e.expectCodes("main.tf unknown-argument")
	e.write("later.json", strings.Replace(acmeSchema, "size", "colour", 1))
	e.report("later.json")
	e.expectCodes()
}

func TestDialectSetting(t *testing.T) {
	e := open(t, "variable \"a\" { default = 1 }\noutput \"o\" { value = var.a }\n")
	e.expectCodes()
	e.configure(map[string]any{"tfls": map[string]any{"dialect": "0.11"}})
	if len(e.codes()) == 0 {
		t.Error("Terraform 0.11 has no bare references")
	}
	e = open(t, "terraform { required_version = \"~> 0.11.0\" }\nvariable \"a\" { type = \"list\" }\n", setting("dialect", "modern"))
	e.expectCodes("main.tf legacy-construct")
	e.configure(map[string]any{"tfls": map[string]any{"dialect": "auto"}})
	if slices.Contains(e.codes(), "main.tf legacy-construct") {
		t.Error("the module's files say that it is 0.11, which quotes types")
	}
}
