package docurl

import (
	"testing"

	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
)

func TestModulePages(t *testing.T) {
	for source, want := range map[string]string{
		"github.com/acme/net/sub":                    "https://github.com/acme/net",
		"bitbucket.org/acme/net/a/b?ref=v1":          "https://bitbucket.org/acme/net",
		"git::https://github.com/acme/net.git/sub":   "https://github.com/acme/net",
		"git::https://gitlab.com/acme/group/net.git": "https://gitlab.com/acme/group/net",
		"acme/net/aws//modules/sub":                  "https://search.opentofu.org/module/acme/net/aws/latest/submodule/sub",
	} {
		if got := Module(source, "", lang.OpenTofu); got != want {
			t.Errorf("%s leads to %s, want %s", source, got, want)
		}
	}
}

func TestGooglePages(t *testing.T) {
	for typeName, want := range map[string]string{
		"google_storage_bucket":            "storage_bucket",
		"google_storage_bucket_iam_member": "storage_bucket_iam",
		"google_project_iam_audit_config":  "google_project_iam",
		"aws_iam_policy":                   "iam_policy",
	} {
		if got := pageOf(module.Resource, typeName); got != want {
			t.Errorf("%s is on the page %s, want %s", typeName, got, want)
		}
	}
	if got := pageOf(module.Data, "google_storage_bucket_iam_policy"); got != "storage_bucket_iam_policy" {
		t.Errorf("a data source is on the page %s", got)
	}
}
