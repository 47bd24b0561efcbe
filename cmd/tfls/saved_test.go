package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"
)

func encodedAs(e encoding.Encoding) func(string) string {
	return func(text string) string {
		encoded, err := e.NewEncoder().String(text)
		if err != nil {
			panic(err)
		}
		return encoded
	}
}

// savedForms are the ways in which people save a file. A form reads like the clean file,
// except in the files that refuse it, which get one message with the cause.
var savedForms = []struct {
	name, cause string
	save        func(string) string
	refuses     func(file string) bool
}{
	{"CRLF", "", func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }, endsIn()},
	{"no final newline", "", func(text string) string { return strings.TrimSuffix(text, "\n") }, endsIn()},
	{"BOM", "byte order mark", encodedAs(unicode.UTF8BOM), endsIn(".tf.json", ".tfvars.json")},
	// HCL passes over any byte in a comment, and Terraform's JSON over one in a string.
	{"Latin-1", "UTF-8", encodedAs(charmap.ISO8859_1), endsIn(".tftpl", ".j2", "old.tf", ".yaml")},
	{"UTF-16LE", "UTF-16", encodedAs(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), isNoSchema},
	{"UTF-16BE", "UTF-16", encodedAs(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), isNoSchema},
}

func endsIn(suffixes ...string) func(string) bool {
	return func(file string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(file, suffix) })
	}
}

func isNoSchema(file string) bool { return file != "schema.json" }

// outcome is what the commands make of a project in which one file has been saved in some form.
type outcome struct {
	diagnostics []string // each "FILE:LINE CODE SUMMARY"
	converted   string
	rewritten   string // the file after check --fix and upgrade
}

func outcomeOf(t *testing.T, archive *txtar.Archive, name string, save func(string) string) (o outcome) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "project")
	for _, file := range archive.Files {
		text := string(file.Data)
		if file.Name == name {
			text = save(text)
		}
		writeFile(t, filepath.Join(root, file.Name), text)
	}
	name = filepath.Join(root, name)
	tfls := func(args ...string) []byte {
		var stdout, stderr bytes.Buffer
		run(t.Context(), args, nil, &stdout, &stderr)
		if strings.Contains(stderr.String(), "internal error") {
			t.Fatal(stderr.String())
		}
		return stdout.Bytes()
	}
	dir := filepath.Dir(name)
	type found struct {
		Code, Summary string
		Range         struct {
			Filename string
			Start    struct{ Line int }
		}
	}
	var report struct{ Diagnostics, Notices []found }
	must(t, json.Unmarshal(tfls("check", "--format", "json", dir), &report))
	for _, d := range append(report.Diagnostics, report.Notices...) {
		_, file, _ := strings.Cut(filepath.ToSlash(d.Range.Filename), "/project/")
		o.diagnostics = append(o.diagnostics, fmt.Sprintf("%s:%d %s %s", file, d.Range.Start.Line, d.Code, d.Summary))
	}
	o.converted = string(tfls("convert", name))
	tfls("check", "--fix", dir)
	tfls("upgrade", dir)
	text, err := os.ReadFile(name)
	must(t, err)
	o.rewritten = string(text)
	return o
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o755))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "saved.txtar"))
	must(t, err)
	t.Setenv("TFLS_CACHE_DIR", t.TempDir())
	// Line ends are part of a heredoc's value, and a stray byte is read as the replacement character.
	plain := strings.NewReplacer("\r", "", `\r`, "", "\ufeff", "", "\xe9", "é", "\ufffd", "é", `\ufffd`, "é").Replace
	for _, file := range archive.Files {
		if file.Name == "m/x.tf" { // it only uses the schema
			continue
		}
		clean := outcomeOf(t, archive, file.Name, func(text string) string { return text })
		for _, form := range savedForms {
			t.Run(file.Name+"/"+form.name, func(t *testing.T) {
				got := outcomeOf(t, archive, file.Name, form.save)
				if form.refuses(file.Name) {
					added := slices.DeleteFunc(got.diagnostics, func(d string) bool {
						// Settings that cannot be read leave the defaults.
						return slices.Contains(clean.diagnostics, d) || strings.Contains(d, " no-schema ")
					})
					if len(added) != 1 || !strings.HasPrefix(added[0], file.Name) || !strings.Contains(added[0], form.cause) {
						t.Errorf("want one message that names %s, got %q", form.cause, added)
					}
					if got.rewritten != form.save(string(file.Data)) {
						t.Errorf("a refused file was changed to %q", got.rewritten)
					}
					return
				}
				if !slices.Equal(got.diagnostics, clean.diagnostics) {
					t.Errorf("check gives\n%q, not\n%q", got.diagnostics, clean.diagnostics)
				}
				if plain(got.converted) != clean.converted {
					t.Errorf("convert gives\n%q, not\n%q", got.converted, clean.converted)
				}
				if got.rewritten != form.save(clean.rewritten) {
					t.Errorf("it is rewritten as\n%q, not\n%q", got.rewritten, form.save(clean.rewritten))
				}
			})
		}
	}
}
