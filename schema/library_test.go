package schema

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tfls/schema/internal/record"
)

func checkError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func schemaWith(source, resources string) string {
	return fmt.Sprintf(`{"format_version":"1.0","provider_schemas":{%q:{"resource_schemas":{%s}}}}`, source, resources)
}

func resourceWith(attribute string) string {
	return `"x_y":{"block":{"attributes":{"a":` + attribute + `}}}`
}

func TestGivenFileInEveryEncoding(t *testing.T) {
	text := string(readFile(t, widgetFile))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain": text, "BOM and CRLF": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": utf16,
		"large": text + strings.Repeat(" ", eagerLimit),
	} {
		t.Run(name, func(t *testing.T) {
			library := mustOpen(t, Options{Paths: []string{writeFile(t, filepath.Join(t.TempDir(), "s.json"), text)}})
			checkProvider(t, library.Choose(Request{Address: mustAddress(t, "acme/widget")}).Provider, widgetSchema(t), record.WithProse)
		})
	}
}

func TestBrokenFiles(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"", "empty"},
		{"\x00\x01\x02", "invalid JSON on line 1"},
		{"{\n\"a\": 1,\n}", "invalid JSON on line"},
		{`{"provider_schemas":{"a/b":{`, "cut short"},
		{`{"provider_schemas":{}} {}`, "more text"},
		{`[]`, "neither"},
		{`{"name":"a package"}`, "neither"},
		{`{"format_version":"1.2","planned_values":{}}`, "neither"},
		{`{"format_version":"2.0","provider_schemas":{}}`, `format_version "2.0"`},
		{`{"provider_schemas":[]}`, "expected an object"},
		{`{"provider_schemas":{"a/b/c/d":{}}}`, "a/b/c/d"},
		{schemaWith("a/x", `"x_y":3`), "x_y"},
		{schemaWith("a/x", resourceWith(`{"type":"strnig"}`)), "strnig"},
		{schemaWith("a/x", resourceWith(`null`)), `attribute "a": it has no type`},
		{schemaWith("a/x", resourceWith(`{"type":["list",null]}`)), "x_y"},
		{schemaWith("a/x", resourceWith(`{"type":["object",{},["b"]]}`)), "x_y"},
		{schemaWith("a/x", resourceWith(`{"nested_type":{"nesting_mode":"heap"}}`)), `"heap"`},
		{schemaWith("a/x", resourceWith(strings.Repeat("[", 1e6))), "depth"},
	} {
		path := writeFile(t, filepath.Join(t.TempDir(), "s.json"), test.text)
		_, err := Open(Options{Paths: []string{path}})
		checkError(t, err, path, test.want)
	}
	_, err := Open(Options{Paths: []string{"absent.json"}})
	checkError(t, err, "cannot read schema file", "absent.json")
}

func TestLargeFileReportsABrokenTypeOnUse(t *testing.T) {
	text := schemaWith("a/x", resourceWith(`{"type":"strnig"}`)) + strings.Repeat(" ", eagerLimit)
	path := writeFile(t, filepath.Join(t.TempDir(), "s.json"), text)
	library := mustOpen(t, Options{Paths: []string{path}})
	provider := library.Choose(Request{Address: mustAddress(t, "a/x")}).Provider
	if names := provider.Names(Resource); !slices.Equal(names, []string{"x_y"}) || library.Err() != nil {
		t.Fatalf("before use: %q, %v", names, library.Err())
	}
	if provider.Block(Resource, "x_y") != nil {
		t.Error("a broken type has a schema")
	}
	checkError(t, library.Err(), path, "x_y", "strnig")
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "package.json"), `{"name":"other"}`)
	writeFile(t, filepath.Join(dir, "README.md"), "not JSON")
	_, err := Open(Options{Paths: []string{dir}})
	checkError(t, err, "holds no .json file with a schema")

	pulumi := writeFile(t, filepath.Join(dir, "pulumi.json"), `{"name":"random","resources":{}}`)
	writeFile(t, filepath.Join(dir, "none.json"), `{"format_version":"1.0"}`)
	writeFile(t, filepath.Join(dir, "x1.json"), schemaWith("a/x", `"x_early":{}`))
	writeFile(t, filepath.Join(dir, "x2.json"), schemaWith("a/x", `"x_late":{}`))
	library := mustOpen(t, Options{Paths: []string{dir}})
	if got := library.PulumiPackage("random", "").Path; got != pulumi {
		t.Errorf("Pulumi path: %q", got)
	}
	if got := library.Choose(Request{Address: mustAddress(t, "a/x")}).Provider.Names(Resource); !slices.Equal(got, []string{"x_late"}) {
		t.Errorf("resources: %q", got)
	}

	writeFile(t, filepath.Join(dir, "cut.json"), `{"provider_`)
	_, err = Open(Options{Paths: []string{dir}})
	checkError(t, err, "cut.json", "cut short")
}

func FuzzSchemaFile(f *testing.F) {
	f.Add(readFile(f, widgetFile))
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = parseSchemaFile(data) })
}
