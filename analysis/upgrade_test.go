package analysis_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"tfls/analysis"
	"tfls/analysis/analysistest"
	"tfls/analysis/diag"
)

var updateUpgrades = flag.Bool("update-upgrades", false, "rewrite the .golden files in testdata/upgrade")

// eachOldModule runs a test on each archive in testdata/upgrade.
func eachOldModule(t *testing.T, test func(t *testing.T, path, archive string)) {
	paths, err := filepath.Glob("../testdata/upgrade/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no archives", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			archive.Comment = nil
			test(t, path, string(txtar.Format(archive)))
		})
	}
}

func wholeProject(t *testing.T, p *analysistest.Project) (*analysis.Snapshot, []string) {
	t.Helper()
	snapshot := p.Snapshot()
	project, err := snapshot.FindProject(t.Context(), []string{p.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot.WithProject(project), project.Dirs()
}

// upgradeInPlace upgrades a project and saves the result.
func upgradeInPlace(t *testing.T, p *analysistest.Project) *analysis.Upgrade {
	t.Helper()
	snapshot, dirs := wholeProject(t, p)
	upgrade, err := snapshot.Upgrade(t.Context(), dirs)
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range upgrade.Texts {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return upgrade
}

// findings lists a project's diagnostics that are at least as serious as given.
func findings(t *testing.T, p *analysistest.Project, least diag.Severity) (found []diag.Diagnostic) {
	t.Helper()
	snapshot, dirs := wholeProject(t, p)
	for _, dir := range dirs {
		report, err := snapshot.Check(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity > least })...)
	}
	return found
}

func describeUpgrade(p *analysistest.Project, upgrade *analysis.Upgrade) string {
	var text strings.Builder
	name := func(path string) string { return filepath.ToSlash(strings.TrimPrefix(path, p.Dir)[1:]) }
	for _, d := range upgrade.Remaining {
		fmt.Fprintf(&text, "%s:%d: %s: %s\n", name(d.Path), 1+strings.Count(upgrade.Texts[d.Path][:d.Span.Start], "\n"), d.Severity, d.Summary)
	}
	for _, path := range slices.Sorted(maps.Keys(upgrade.Texts)) {
		fmt.Fprintf(&text, "-- %s --\n%s", name(path), upgrade.Texts[path])
	}
	return text.String()
}

func TestUpgrade(t *testing.T) {
	eachOldModule(t, func(t *testing.T, path, archive string) {
		p, golden := analysistest.Write(t, archive), strings.TrimSuffix(path, "txtar")+"golden"
		got := describeUpgrade(p, upgradeInPlace(t, p))
		if *updateUpgrades {
			if err := os.WriteFile(golden, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(golden); got != string(want) {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
		for _, dialect := range []analysis.Dialect{analysis.AutoDialect, analysis.LegacyDialect} {
			p.Options.Dialect = dialect
			if dialect == analysis.LegacyDialect && strings.Contains(path, "half-upgraded") {
				continue // it was never read as 0.11, so it does not say that it has left that behind
			}
			if again := upgradeInPlace(t, p); len(again.Texts) > 0 {
				t.Errorf("a second upgrade changed:\n%v", again.Texts)
			}
		}
	})
}

func TestUpgradeKeepsLineEndingsAndByteOrderMark(t *testing.T) {
	eachOldModule(t, func(t *testing.T, _, archive string) {
		plain, saved := analysistest.Write(t, archive), analysistest.Write(t, archive)
		asSaved := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
		text, _ := saved.Snapshot().Text(saved.Path("main.tf"))
		if err := os.WriteFile(saved.Path("main.tf"), []byte(asSaved(text)), 0o600); err != nil {
			t.Fatal(err)
		}
		want := asSaved(upgradeInPlace(t, plain).Texts[plain.Path("main.tf")])
		if got := upgradeInPlace(t, saved).Texts[saved.Path("main.tf")]; got != want {
			t.Errorf("got:\n%q\nwant:\n%q", got, want)
		}
	})
}

func TestOldModulesDrawNothingAs011(t *testing.T) {
	eachOldModule(t, func(t *testing.T, path, archive string) {
		p := analysistest.Write(t, archive)
		p.Options.Dialect = analysis.LegacyDialect
		if found := findings(t, p, diag.Warning); (len(found) > 0) != strings.Contains(path, "half-upgraded") {
			t.Errorf("got %v", found)
		}
	})
}

func TestOldSyntaxIsNamedInModernModules(t *testing.T) {
	eachOldModule(t, func(t *testing.T, _, archive string) {
		p := analysistest.Write(t, archive)
		p.Options.Dialect = analysis.ModernDialect
		found := findings(t, p, diag.Error)
		if len(found) == 0 {
			t.Error("no error")
		}
		for _, d := range found {
			if d.Code == diag.Syntax {
				t.Errorf("bare syntax error at %v: %s", d.Location, d.Summary)
			}
		}
	})
}

const pinned = "terraform {\n  required_version = \"~> 0.11.0\"\n}\n"

func TestDialectRules(t *testing.T) {
	for _, test := range []struct{ archive, code string }{
		{pinned + `output "a" { value = «path.module» }`, "not-in-0-11"},
		{pinned + `output "a" { value = ["a", «path.module»] }`, "not-in-0-11"},
		{pinned + `output "a" { value = "${«try»("a")}" }`, "not-in-0-11"},
		{pinned + `output "a" { value = "${«upper()»}" }`, "not-in-0-11"},
		{pinned + `output "a" { value = "a${«list("a")»}" }`, "not-in-0-11"},
		{pinned + `output "a" { value = "${true ? «list("a")» : ""}" }`, "not-in-0-11"},
		{pinned + `output "a" { value = "${path«.»}" }`, "syntax"},
		{pinned + `output "a" { value = "${«uper»("a")}" }`, "unknown-function"},
		{pinned + `variable "a" { type = "«bool»" }`, "not-in-0-11"},
		{pinned + `variable "a" { «sensitive» = true }`, "not-in-0-11"},
		{pinned + `variable "a" { type = "list" default = «"a"» }`, "type-mismatch"},
		{pinned + `«moved» {}`, "not-in-0-11"},
		{pinned + `resource "null_resource" "a" { «for_each» = "a" }`, "not-in-0-11"},
		{pinned + `resource "null_resource" "a" { gone { since = "${«var.absent»}" } }`, "undeclared-name"},
		{pinned + `resource "random_pet" "a" { «prefx» = "a" }`, "unknown-argument"},
		{"-- main.tf --\n" + pinned + "module \"a\" { source = \"./a\" «b» = 1 }\n-- a/main.tf --\n", "unknown-argument"},
		{"-- .tfls.hcl --\ndialect = \"0.11\"\n-- main.tf --\noutput \"a\" { value = «path.module» }\n", "not-in-0-11"},
		{"-- .tfls.hcl --\ndialect = \"modern\"\n-- main.tf --\n" + pinned + "variable \"a\" { type = «\"list\"» }\n", "legacy-construct"},
		{"terraform {\n  required_version = \"~> 0.11\"\n}\nvariable \"a\" { type = «\"list\"» }", "legacy-construct"},
		{pinned + `variable "a" { default = ["a"] } output "a" { value = "a${«var.a»}" }`, "not-in-0-11"},
		{`resource "null_resource" "a" { count = «true» }`, "legacy-construct"},
		{pinned + `resource "null_resource" "a" { count = "${«count.index»}" }`, "not-in-0-11"},
		{`output "a" { value = «0x1F» }`, "legacy-syntax"},
		{`output "a" { value = "100«%{»" }`, "legacy-syntax"},
		{"«output \"a\"»\n{\n  value = 1\n}", "legacy-syntax"},
		{`output "a" { «"value"» = path.module }`, "legacy-syntax"},
		{`output "a" { value = { «a.b» = 1 } }`, "legacy-construct"},
		{`output "a" { value = "${«terraform.env»}" }`, "legacy-construct"},
		{`output "a" { value = "${«length("a")» ? 1 : 2}" }`, "legacy-construct"},
		{`resource "null_resource" "a" { count = "${«5 / 2»}" }`, "legacy-construct"},
		{`resource "null_resource" "a" { count = "${«path.module == "a"»}" }`, "legacy-construct"},
		{"resource \"null_resource\" \"a\" {}\noutput \"a\" { value = \"${null_resource.a«.0».id}\" }", "legacy-construct"},
	} {
		p := analysistest.Write(t, test.archive)
		if found := findings(t, p, diag.Warning); len(found) != 1 || found[0].Code.Name != test.code || found[0].Location != p.Ranges[0] {
			t.Errorf("%s\ngot %v, want %s at %v", test.archive, found, test.code, p.Ranges[0].Span)
		}
	}
}

func TestFormatKeeps011(t *testing.T) {
	p := analysistest.Write(t, pinned+"variable \"a\" {\ntype=\"list\" # why\n}\noutput \"a\" {\n      value=\"${var.a}\"\n}\n")
	snapshot := p.Snapshot()
	text, _ := snapshot.Text(p.Path("main.tf"))
	for _, edit := range slices.Backward(snapshot.Format(p.Path("main.tf"))) {
		text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
	}
	if want := pinned + "\nvariable \"a\" {\n  type = \"list\" # why\n}\n\noutput \"a\" {\n  value = \"${var.a}\"\n}\n"; text != want {
		t.Errorf("got:\n%s", text)
	}
}
