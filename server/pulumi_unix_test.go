//go:build unix

package server

import (
	"os"
	"testing"

	"go.lsp.dev/protocol"
)

func TestPulumiPackagesAreSyncedByTheCommand(t *testing.T) {
	e := open(t, pulumiHeader+pulumiService+"      replicas: many\n-- bin/pulumi --\n#!/bin/sh\ncat harbor.txt\n-- harbor.txt --\n"+harborSchema(t))
	e.must(os.Chmod(e.path("bin/pulumi"), 0o755))
	t.Setenv("PATH", e.path("bin")+":"+os.Getenv("PATH"))
	expectSchema := func(source, version string) {
		t.Helper()
		got := call[schemasResult](e, methodSchemas, schemasParams{e.document(e.file)}).Providers
		if len(got) != 1 || got[0].Name != "harbor" || got[0].Source != source || got[0].Version != version {
			t.Errorf("got %+v", got)
		}
	}
	e.expectCodes("Pulumi.yaml no-schema")
	expectSchema("none", "")
	call[any](e, protocol.MethodWorkspaceExecuteCommand, &protocol.ExecuteCommandParams{Command: commandSyncSchemas})
	e.expectCodes("Pulumi.yaml type-mismatch")
	expectSchema("cached", "1.2.0")
}
