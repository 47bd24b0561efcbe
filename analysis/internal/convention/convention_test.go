package convention_test

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
	"tfls/analysis/internal/convention"
)

func TestManualMapsEveryRule(t *testing.T) {
	page, err := os.ReadFile("../../../docs/conventions.md")
	if err != nil {
		t.Fatal(err)
	}
	for code, rule := range convention.TFLintRules() {
		if !regexp.MustCompile("(?m)^\\| `" + rule + "` \\|.*`" + code + "`").Match(page) {
			t.Errorf("no row maps %s to %s", rule, code)
		}
	}
}

func check(t *testing.T, archive string) []diag.Diagnostic {
	t.Helper()
	p := analysistest.Write(t, archive)
	p.Options.Conventions = "all"
	report, err := p.Snapshot().Check(t.Context(), p.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return report.Diagnostics
}

func TestWhereARuleIsSilent(t *testing.T) {
	for name, c := range map[string]struct {
		archive string
		code    *diag.Code
	}{
		"0.11 needs the quotes": {
			"terraform { required_version = \"~> 0.11.0\" }\noutput \"o\" { value = \"${path.module}\" }", diag.LoneInterpolation,
		},
		"broken text may hold the setting": {"terraform {\n required_version \">= 1\n", diag.NoRequiredVersion},
		"an override file requires it": {
			"-- main.tf --\nresource \"random_pet\" \"a\" {}\n-- override.tf --\n" +
				"terraform {\n required_providers {\n  random = { source = \"hashicorp/random\", version = \"3.9.0\" }\n }\n}\n",
			diag.ProviderRequirement,
		},
		"an alias is passed on": {
			"provider \"random\" { alias = \"b\" }\nmodule \"m\" {\n source = \"a/b/c\"\n providers = { random = random.b }\n}", diag.Unused,
		},
		"the checker says it already": {"variable \"v\" { type = list(string) }\noutput \"o\" { value = var.v == [] }", diag.EmptyListComparison},
	} {
		if found := check(t, c.archive); slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == c.code }) {
			t.Errorf("%s, but got %v", name, found)
		}
	}
}

func TestUnusedAlias(t *testing.T) {
	found := check(t, `provider "random" { alias = "b" }`)
	if !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == diag.Unused }) {
		t.Errorf("got only %v", found)
	}
}

func TestSourceWithAPasswordIsNotQuoted(t *testing.T) {
	found := check(t, `module "m" { source = "git::https://me:hunter2@example.com/m.git" }`)
	i := slices.IndexFunc(found, func(d diag.Diagnostic) bool { return d.Code == diag.UnpinnedSource })
	if i < 0 || !found[i].Secret {
		t.Errorf("want a secret unpinned-source, got %v", found)
	}
}
