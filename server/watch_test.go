package server

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"tfls/schema"

	"go.lsp.dev/protocol"
)

func (e *editor) awaitCodes(want ...string) {
	e.t.Helper()
	e.eventually(fmt.Sprintf("the editor shows %q", want), func() bool { return slices.Equal(e.codes(), want) })
}

func TestClientIsAskedToWatch(t *testing.T) {
	e := open(t, twoFiles)
	e.settle()
	if asked := received[protocol.RegistrationParams](e, protocol.MethodClientRegisterCapability); len(asked) != 1 {
		t.Fatal(asked)
	}
	e.write("more.tf", "locals { a = }")
	e.report("more.tf")
	e.expectCodes("more.tf syntax")
}

func TestOwnWatcher(t *testing.T) {
	e := open(t, childWithOutput, capability(clientWatches, false))
	e.expectCodes()
	e.write("child/main.tf", "")
	e.awaitCodes("main.tf unknown-attribute")
	e.write("later/main.tf", `output "name" { value = 1 }`)
	e.must(os.RemoveAll(e.path("child")))
	e.must(os.Rename(e.path("later"), e.path("child")))
	e.awaitCodes()
	if len(e.received[protocol.MethodClientRegisterCapability]) > 0 {
		t.Error("the client was asked to watch")
	}
}

func TestInitIsNoticed(t *testing.T) {
	e := open(t, "module \"m\" { source = \"acme/m/aws\" }\noutput \"o\" { value = module.m.absent }\nresource \"random_pet\" \"p\" {}\n", capability(clientWatches, false))
	e.expectCodes("main.tf module-not-installed")
	e.write(".terraform/modules/m/main.tf", `output "name" { value = 1 }`)
	e.write(".terraform/modules/modules.json", `{"Modules":[{"Key":"m","Source":"acme/m/aws","Dir":".terraform/modules/m"}]}`)
	e.awaitCodes("main.tf unknown-attribute")
	e.write(schema.LockFileName, `provider "registry.terraform.io/hashicorp/random" { version = "2.0.0" }`)
	e.awaitCodes("main.tf inexact-schema", "main.tf unknown-attribute")
}

func TestConfigFileIsFollowed(t *testing.T) {
	e := open(t, "-- a/b/main.tf --\noutput \"o\" { value = urldecode(\"a\") }\n", capability(clientWatches, false))
	e.expectCodes()
	e.write("a/.tfls.hcl", `flavor = "terraform"`)
	e.awaitCodes("a/b/main.tf unknown-function")
}

func TestIrrelevantChangesCauseNoWork(t *testing.T) {
	e := open(t, twoFiles)
	e.write("docs/a.md", "")
	e.settle()
	_, before := e.server.now()
	e.report("docs/a.md", "docs/gone.md", ".git/index", ".#main.tf", ".main.tf.swp", "main.tf~")
	e.settle()
	if _, after := e.server.now(); after != before {
		t.Error("the state was renewed")
	}
}
