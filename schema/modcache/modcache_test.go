package modcache

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

func mustParse(t *testing.T, text string) Source {
	t.Helper()
	source, ok := ParseSource(text)
	if !ok {
		t.Fatalf("%s is not read as a remote source", text)
	}
	return source
}

// Each row is one module: as it is written, and as Terraform or OpenTofu records it. No two rows are the same module.
func TestSourcesMatchTheirRecords(t *testing.T) {
	rows := [][]string{
		{"acme/net/aws", "registry.terraform.io/acme/net/aws", "registry.opentofu.org/acme/net/aws", "Acme/net/aws"},
		{"acme/net/aws//./modules/a/", "registry.terraform.io/acme/net/aws//modules/a"},
		{"registry.example.com/acme/net/aws", "Registry.Example.com:443/acme/net/aws"},
		{"github.com/acme/net", "git::https://github.com/acme/net.git", "git@github.com:acme/net.git", "github.com/acme/net//"},
		{"github.com/acme/net/sub?ref=v1", "git::https://github.com/acme/net.git//sub?ref=v1", "github.com/acme/net//./sub?ref=v1"},
		{"github.com/acme/net/sub/deeper/more", "git::https://github.com/acme/net.git//sub/deeper/more"},
		{"github.com/acme/net?ref=feature/x", "git::https://github.com/acme/net.git?ref=feature%2Fx"},
		{"git@github.com:acme/net.git?ref=release/1&depth=1", "git::ssh://git@github.com/acme/net.git?depth=1&ref=release%2F1"},
		{"git::https://me:secret@example.com/net.git?ref=V2", "git::https://example.com/net.git?ref=V2&sshkey=abc"},
		{"git::https://example.com/net.git?ref=v2"},
		{"git::https://example.com:8443/net.git?ref=v2"},
		{"bitbucket.org/acme/net", "git::https://bitbucket.org/acme/net.git"},
		{"bucket.s3.amazonaws.com/net.zip", "s3::https://s3.amazonaws.com/bucket/net.zip"},
		{"bucket.s3-eu-west-1.amazonaws.com/net.zip", "s3::https://s3-eu-west-1.amazonaws.com/bucket/net.zip"},
		{"www.googleapis.com/storage/v1/b/net.zip", "gcs::https://www.googleapis.com/storage/v1/b/net.zip"},
		{"oci://example.com/net?tag=1"},
	}
	rowOf := map[[2]string]int{}
	for i, row := range rows {
		for _, text := range row {
			source, first := mustParse(t, text), mustParse(t, row[0])
			identity := [2]string{source.Package, source.Subdir}
			if other, seen := rowOf[identity]; seen && other != i || identity != [2]string{first.Package, first.Subdir} {
				t.Errorf("%s is %q, and %s is %s//%s", text, identity, row[0], first.Package, first.Subdir)
			}
			if strings.Contains(source.String(), "secret") {
				t.Errorf("%s is shown with its password", text)
			}
			rowOf[identity] = i
		}
	}
	for _, text := range []string{"", "./a", "../a", "modules/a", "acme/net/aws//../a", "github.com/acme/net/../../a", "https://[bad"} {
		if source, ok := ParseSource(text); ok {
			t.Errorf("%q is read as %+v", text, source)
		}
	}
}

func download(t *testing.T) Download {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"top/main.tf":     {Data: []byte("# top")},
		"top/sub/main.tf": {Data: []byte("# sub")},
		".git/config":     {Data: []byte("url = https://me:secret@example.com")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return Download{Dir: dir, Version: "1.2.0", Subdir: "top"}
}

func TestStoreAndFind(t *testing.T) {
	cache, source, fetched := Cache{t.TempDir()}, mustParse(t, "acme/net/aws//sub"), download(t)
	outside := filepath.Join(t.TempDir(), "secret")
	_ = os.WriteFile(outside, []byte("secret"), 0o600)
	_ = os.Symlink(outside, filepath.Join(fetched.Dir, "leak.tf")) // Windows may refuse
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if _, err := cache.Store(source, "~> 1.0", fetched); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	for constraint, want := range map[string]bool{"~>1.0": true, "1.2.0": true, "= 1.2.0": true, ">= 1.0": false, "": false} {
		dir, found := cache.Find(source, constraint)
		if text, _ := os.ReadFile(filepath.Join(dir, "main.tf")); found != want || found && string(text) != "# sub" {
			t.Errorf("%q finds %q, which holds %q", constraint, dir, text)
		}
	}
	_ = filepath.WalkDir(cache.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "secret") {
			t.Errorf("%s holds a secret", path)
		}
		return nil
	})
}

func TestStoreRepairsAPackage(t *testing.T) {
	cache, source := Cache{t.TempDir()}, mustParse(t, "acme/net/aws")
	entry, err := cache.Store(source, "", download(t))
	if err != nil || !cache.IsIntact(entry) {
		t.Fatalf("a new package is not intact: %v", err)
	}
	if err := os.RemoveAll(filepath.Join(cache.packageDir(entry), "top", "sub")); err != nil || cache.IsIntact(entry) {
		t.Fatalf("the damage is not seen: %v", err)
	}
	if _, err := cache.Store(source, "", download(t)); err != nil || !cache.IsIntact(entry) {
		t.Errorf("the package is not repaired: %v", err)
	}
}

// What a user has cached must open in every later release.
func TestVersion1Opens(t *testing.T) {
	cache := Cache{t.TempDir()}
	err := os.CopyFS(cache.Dir, fstest.MapFS{
		"modules/v1/entries/681bb2e54df3a06536d83ecfcbfa479a.json": {Data: []byte(
			`{"source":"acme/net/aws","version":"1.2.0","package":"acme-net-aws-5b9fd6a50941f44c2d2c","subdir":".","downloaded":"2026-01-02T03:04:05Z"}`)},
		"modules/v1/entries/1e3252ddeda61b09882a5a1e9d924127.json": {Data: []byte(
			`{"source":"example.com/net?ref=a/b","package":"acme-net-aws-5b9fd6a50941f44c2d2c","subdir":".","downloaded":"2026-01-02T03:04:05Z"}`)},
		"modules/v1/packages/acme-net-aws-5b9fd6a50941f44c2d2c/main.tf": {Data: []byte("# top")},
	})
	if err != nil {
		t.Fatal(err)
	}
	for text, constraint := range map[string]string{"acme/net/aws": "~> 1.0", "git::https://example.com/net.git?ref=a/b": ""} {
		entry, _ := cache.Lookup(mustParse(t, text), constraint)
		if _, found := cache.Find(mustParse(t, text), constraint); !found || !cache.IsIntact(entry) {
			t.Errorf("%s does not open", text)
		}
	}
}
