package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfls/analysis/diag"
	"tfls/analysis/syntax"
)

func TestVersion1(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.hcl")
	if err != nil {
		t.Fatal(err)
	}
	c := Parse(filepath.Join("repo", FileName), string(text))
	if len(c.Diagnostics) > 0 || c.Flavor != "opentofu" || !c.Strict || c.Schemas[0].Path != filepath.Join("repo", "schemas", "hcloud.json") {
		t.Errorf("read as %+v", c)
	}
	for path, want := range map[string]bool{"tests/fixtures": true, "a/tests/fixtures": false, "old/x": true, "old/kept": false} {
		if c.Exclude.MatchPath(path, true) != want {
			t.Errorf("%s: excluded is not %v", path, want)
		}
	}
	var at syntax.Span
	graded := c.Grade([]diag.Diagnostic{diag.InvalidIgnore.At("", at, ""), diag.Limit.At("", at, ""), diag.Syntax.At("", at, "")})
	if len(graded) != 2 || graded[0].Severity != diag.Warning || graded[1].Severity != diag.Error {
		t.Errorf("graded as %+v", graded)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"version = «2»\nlater = true":        "error: this tfls reads only version 1",
		`«exlude» = []`:                      `error: unknown setting "exlude". Did you mean "exclude"?`,
		`«program» = "sh"`:                   "error: unknown setting",
		`«severity» {}`:                      "error: unexpected block",
		`flavor = «"tofu"»`:                  `error: unknown flavor "tofu". Use one of: terraform, opentofu.`,
		`strict = «"yes"»`:                   "error: the setting strict must be true or false",
		`schemas = «"a.json"»`:               "error: the setting schemas must be a list",
		`schemas = [«file("a")»]`:            "error: each element of schemas must be a constant",
		`exclude = [«"../a"»]`:               `error: the pattern "../a" cannot match`,
		`severity = { «limt» = "off" }`:      `warning: unknown diagnostic code "limt". Did you mean "limit"?`,
		`severity = { limit = «"warnign"» }`: `error: unknown severity "warnign". Did you mean "warning"?`,
		`severity = { «config» = "off" }`:    `error: the severity of "config" cannot be changed`,
	} {
		text, rest, _ := strings.Cut(text, "«")
		inside, after, _ := strings.Cut(rest, "»")
		span := syntax.Span{End: len(inside)}.Shift(len(text))
		text += inside + after
		found := Parse(FileName, text).Diagnostics
		if len(found) != 1 || found[0].Span != span || !strings.HasPrefix(found[0].Severity.String()+": "+found[0].Summary+". "+found[0].Detail, want) {
			t.Errorf("%s gives %+v, want %s", text, found, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("version = 1\nflavor = \"opentofu\"\nstrict = true\nschemas = [\"s.json\"]\n")
	f.Add("exclude = [\"./a/**\", \"!b[0-9]?.tf\"]\nseverity = { deprecated = \"off\" }\nblock {}\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		c := Parse(filepath.Join(dir, FileName), text)
		c.Silences(filepath.Join(dir, "a", "b1.tf"))
		for _, d := range c.Diagnostics {
			if !(syntax.Span{End: len(text)}).Covers(d.Span) {
				t.Fatalf("%q is at %v, outside the text", d.Summary, d.Span)
			}
		}
	})
}
