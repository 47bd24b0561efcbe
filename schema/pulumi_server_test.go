package schema

import (
	"strings"
	"testing"
)

func TestSyncPassesThePluginsServer(t *testing.T) {
	got := strings.Join(getSchemaArguments("acme@1.0.0", PackageNeed{Server: "github://example.test/acme", Parameters: []string{"-x"}}), " ")
	if want := "package get-schema --server=github://example.test/acme -- acme@1.0.0 -x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
