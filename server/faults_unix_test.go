//go:build unix

package server

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"go.lsp.dev/protocol"

	"tfls/schema"
)

func TestOddFilesDoNotHang(t *testing.T) {
	e := connect(t, twoFiles)
	e.must(os.Mkdir(e.path("odd"), 0o755))
	for _, name := range []string{"pipe.tf", schema.LockFileName, ".gitignore", ".tfls.hcl"} {
		e.must(syscall.Mkfifo(e.path("odd/"+name), 0o644))
	}
	e.must(os.Symlink("loop.tf", e.path("odd/loop.tf")))
	e.must(os.Symlink("..", e.path("odd/up")))
	e.must(os.Symlink("user@host.1234", e.path(".#main.tf")))
	e.write("#main.tf#", "{{{")
	e.write("main.tf~", "{{{")
	e.initialize(capability(clientWatches, false), setting("syncSchemas", "always"))
	e.openText("odd/main.tf", "resource \"acme_x\" \"a\" {}\n")
	if len(e.published()["odd/pipe.tf"]) != 1 {
		t.Error(e.codes())
	}
	for method := range registry.requests {
		_ = e.try(method, anyParams(e.uri("odd/pipe.tf"), protocol.Position{}), nil) // a panic or a hang is what fails
	}
	e.close("odd/main.tf")
	e.expectWorking()
}

const installedAcme = `
-- main.tf --
resource "acme_x" "a" { colour = 1 }
-- .terraform.lock.hcl --
provider "registry.terraform.io/hashicorp/acme" { version = "1.0.0" }
-- .terraform/providers/registry.terraform.io/hashicorp/acme/1.0.0/os_arch/terraform-provider --
`

// standIn puts a terraform on PATH that runs a script for `providers schema`. The file holds its process id once it has run,
// and, as the spaces fill the pipe, once its output is being read.
func standIn(t *testing.T, script string) (pidFile string) {
	bin := t.TempDir()
	text := "#!/bin/sh\ncase $1 in\nversion) echo '{\"terraform_version\":\"1.15.5\"}';;\nproviders) printf '%99999s'; echo $$ >\"${0%/*}/pid\"; " + script + ";;\nesac\n"
	if err := os.WriteFile(filepath.Join(bin, "terraform"), []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("TF_DATA_DIR", "")
	return filepath.Join(bin, "pid")
}

func (e *editor) syncSchemas() error {
	return e.try(protocol.MethodWorkspaceExecuteCommand, map[string]any{"command": commandSyncSchemas, "arguments": []any{e.uri("main.tf")}}, nil)
}

func TestSyncCommand(t *testing.T) {
	standIn(t, "echo '"+acmeSchema+"'")
	e := open(t, installedAcme, capability("window.workDoneProgress", true))
	provider := func() providerSchema {
		return call[schemasResult](e, methodSchemas, &schemasParams{e.document("main.tf")}).Providers[0]
	}
	e.expectCodes("main.tf no-schema")
	if provider().Exact {
		t.Error(provider())
	}
	e.must(e.syncSchemas())
	e.expectCodes("main.tf unknown-argument")
	if got := provider(); !got.Exact || got.Version != "1.0.0" || got.Name != "acme" || got.Reason == "" {
		t.Error(got)
	}
	if len(received[struct{}](e, methodSchemasChanged)) != 1 || len(received[progressParams](e, protocol.MethodProgress)) < 3 {
		t.Error("the client must hear of the progress and of the change")
	}
}

func TestSyncInATerminalIsNoticed(t *testing.T) {
	standIn(t, "echo '"+acmeSchema+"'")
	e := open(t, installedAcme)
	e.expectCodes("main.tf no-schema")
	library, err := e.server.cache()
	e.must(err)
	_, err = library.Sync(t.Context(), e.dir, schema.SyncOptions{})
	e.must(err)
	e.awaitCodes("main.tf unknown-argument")
}

func TestProvidersRunOnlyOnTheUsersWord(t *testing.T) {
	for _, c := range []struct {
		policy, answer string
		prompts        int
		runs           bool
	}{{"", "", 1, false}, {"prompt", "Not now", 1, false}, {"prompt", "Sync schemas", 1, true}, {"never", "Sync schemas", 0, false}, {"always", "", 0, true}} {
		pidFile := standIn(t, "echo '"+acmeSchema+"'")
		e := connect(t, installedAcme)
		if c.answer != "" {
			e.answer(protocol.MethodWindowShowMessageRequest, &protocol.MessageActionItem{Title: c.answer})
		}
		e.initialize(capability("window.showMessage", struct{}{}), setting("syncSchemas", c.policy))
		e.open("main.tf")
		e.settle()
		e.replace("main.tf", "1", "2")
		e.settle()
		_, err := os.Stat(pidFile)
		if prompts := len(received[struct{}](e, protocol.MethodWindowShowMessageRequest)); prompts != c.prompts || (err == nil) != c.runs {
			t.Errorf("%+v: %d prompts, %v", c, prompts, err)
		}
	}
}

func TestFailedSyncNamesTheCause(t *testing.T) {
	standIn(t, "echo 'the plugin crashed' >&2; exit 1")
	e := open(t, installedAcme)
	e.must(e.syncSchemas())
	if got := e.messages(); len(got) != 1 || !strings.Contains(got[0], "the plugin crashed") {
		t.Errorf("%q", got)
	}
	if err := open(t, twoFiles).syncSchemas(); err == nil || !strings.Contains(err.Error(), "terraform init") {
		t.Error(err)
	}
}

func TestHungTerraformBlocksNothingAndIsKilled(t *testing.T) {
	for name, stop := range map[string]func(*editor){
		"the client vanishes": func(e *editor) {
			_ = e.toServer.Close()
			<-e.ended
		},
		"the user cancels": func(e *editor) {
			e.conn.Notify(protocol.MethodWindowWorkDoneProgressCancel, received[progressParams](e, protocol.MethodWindowWorkDoneProgressCreate)[0])
			e.settle()
		},
	} {
		pidFile, pid := standIn(t, "trap '' INT; exec sleep 100"), 0
		e := open(t, installedAcme, capability("window.workDoneProgress", true))
		e.must(e.syncSchemas())
		e.eventually("terraform runs", func() bool {
			text, _ := os.ReadFile(pidFile)
			pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return pid > 0
		})
		e.replace("main.tf", "1", "var.a")
		if got := call[pulled](e, protocol.MethodTextDocumentDiagnostic, &schemasParams{e.document("main.tf")}); len(got.Items) != 2 {
			t.Errorf("%s: %+v", name, got)
		}
		stop(e)
		if syscall.Kill(pid, 0) == nil {
			t.Errorf("%s: terraform still runs", name)
		}
	}
}
