package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfls/analysis/analysistest"
)

func TestConvertCommand(t *testing.T) {
	const (
		native   = "locals {\n  a = 1\n}\n"
		asJSON   = "{\n  \"locals\": {\n    \"a\": 1\n  }\n}\n"
		mainTF   = "-- main.tf --\n" + native
		mainJSON = "-- main.tf.json --\n" + asJSON
	)
	for _, c := range []struct {
		name, files, args string // @ is the folder
		status            int
		stdout, stderr    string
		after             string // the files afterwards, if they differ
	}{
		{name: "prints JSON", files: mainTF, args: "@/main.tf", stdout: asJSON},
		{name: "prints HCL", files: mainJSON, args: "@", stdout: native},
		{name: "prints a misnamed file", files: "-- main.tf --\n" + asJSON, args: "@/main.tf", stdout: native},
		{name: "keeps the original", files: mainTF, args: "-w @", stderr: "delete the originals", after: mainTF + mainJSON},
		{name: "replaces", files: mainJSON, args: "--write --remove @", stderr: "wrote", after: mainTF},
		{name: "writes elsewhere", files: mainTF, args: "--out @/out @", stderr: "wrote", after: mainTF + "-- out/main.tf.json --\n" + asJSON},
		{name: "picks a syntax", files: "-- a.tf.json --\n{}\n" + mainTF, args: "--to json @", stdout: asJSON},
		{
			name: "notes a guess", files: "-- a.tf.json --\n{\"data\": {\"acme_x\": {\"d\": {\n\"k\": {}}}}}\n", args: "@",
			stdout: "data \"acme_x\" \"d\" {\n  k = {}\n}\n", stderr: "a.tf.json:2: note: no schema",
		},
		{name: "never overwrites", files: "-- a.tf --\n" + mainTF + "-- main.tf.json --\n{}\n", args: "--to json -w --remove @", status: exitCannotRun, stderr: "exists"},
		{name: "never overwrites a misnamed file", files: "-- main.tf --\n" + asJSON, args: "-w @", status: exitCannotRun, stderr: "rename it"},
		{name: "writes all or none", files: mainTF + "-- z.tf --\n\nvariable {}\n", args: "-w --remove @", status: exitFindings, stderr: "z.tf:2: cannot convert"},
		{name: "two files with one name", files: mainTF + "-- sub/main.tf --\n" + native, args: "--out @/out @ @/sub", status: exitCannotRun, stderr: "two files"},
		{name: "several files to print", files: "-- a.tf --\n" + mainTF, args: "@", status: exitCannotRun, stderr: "2 files"},
		{name: "both syntaxes", files: mainTF + mainJSON, args: "-w @", status: exitCannotRun, stderr: "--to"},
		{name: "removing without writing", files: mainTF, args: "--remove @", status: exitCannotRun, stderr: "--remove needs"},
		{name: "another kind of file", files: "-- a.txt --\n", args: "@/a.txt", status: exitFindings, stderr: "files are converted"},
		{name: "Terraform 0.11", files: "-- main.tf --\nterraform {\n  required_version = \"~> 0.11.0\"\n}\n", args: "@", status: exitFindings, stderr: "tfls upgrade"},
		{name: "Jinja", files: "-- .jinjaformrc --\n-- main.tf --\nlocals { a = \"{{ 1 }}\" }\n", args: "@", status: exitFindings, stderr: "Jinja"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := analysistest.Write(t, c.files).Dir
			args := []string{"convert"}
			for _, arg := range strings.Fields(c.args) {
				args = append(args, strings.Replace(arg, "@", dir, 1))
			}
			var stdout, stderr strings.Builder
			status := run(t.Context(), args, nil, &stdout, &stderr)
			if status != c.status || stdout.String() != c.stdout || !strings.Contains(stderr.String(), c.stderr) || c.stderr == "" && stderr.Len() > 0 {
				t.Errorf("status %d, output:\n%s\nerrors:\n%s", status, &stdout, &stderr)
			}
			if c.after == "" {
				c.after = c.files
			}
			if difference := cmp.Diff(c.after, folderAsArchive(t, dir)); difference != "" {
				t.Error(difference)
			}
		})
	}
}

func folderAsArchive(t *testing.T, dir string) (archive string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		archive += "-- " + name + " --\n" + string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestConvertKeepsAFilePrivate(t *testing.T) {
	path := analysistest.Write(t, "-- secret.tfvars --\ntoken = \"x\"\n").Path("secret.tfvars")
	if err := os.Chmod(path, 0o600); err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	run(t.Context(), []string{"convert", "--write", path}, nil, &output, &output)
	if info, err := os.Stat(path + ".json"); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v\n%s", info, err, &output)
	}
}
