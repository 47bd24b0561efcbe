package schema

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func putInCache(t *testing.T, dir, source, version string) string {
	t.Helper()
	return writeFile(t, (&cache{dir: dir}).path(mustAddress(t, source), version), string(widgetPack(t, source, version)))
}

func TestParseAddress(t *testing.T) {
	for source, want := range map[string]string{
		"aws":                         "hashicorp/aws",
		"DataDog/Datadog":             "datadog/datadog",
		"Example.com:8443/a/b-c":      "example.com:8443/a/b-c",
		"example.com:443/a/b":         "example.com/a/b",
		"registry.terraform.io/-/aws": "registry.terraform.io/hashicorp/aws",
	} {
		if got := mustAddress(t, source).String(); got != want {
			t.Errorf("%s: got %s", source, got)
		}
	}
	for _, source := range []string{"", "a/", "/a", "a//b", "a/b/c/d", "../a/b", "a/../b", "a/b c", "a/-b", `a\b`, "example.com/a"} {
		if address, err := ParseAddress(source); err == nil {
			t.Errorf("%q: got %s", source, address)
		}
	}
}

func TestChoose(t *testing.T) {
	cacheDir, dir := t.TempDir(), t.TempDir()
	putInCache(t, cacheDir, "registry.terraform.io/hashicorp/aws", "5.0.0")
	putInCache(t, cacheDir, "registry.terraform.io/hashicorp/tls", "1.0.0")
	putInCache(t, cacheDir, "example.com:8443/acme/private", "1.0.0")
	for _, source := range []string{"registry.terraform.io/hashicorp/tls", "hetznercloud/hcloud", "acme/random", "one/twin", "two/twin"} {
		writeFile(t, filepath.Join(dir, strings.ReplaceAll(source, "/", "_")+".json"), schemaWith(source, ""))
	}
	library := mustOpen(t, Options{Paths: []string{dir}, CacheDir: cacheDir})
	google := newestBuiltIn(mustAddress(t, "google")).Version
	for _, test := range []struct {
		source, locked string
		origin         Origin
		fit            Fit
		chosen, reason string
	}{
		{"aws", "", BuiltIn, Exact, "hashicorp/aws", "no particular version"},
		{"registry.opentofu.org/opentofu/aws", "", BuiltIn, Exact, "hashicorp/aws", "built-in"},
		{"aws", "5.0.0", Cached, Exact, "hashicorp/aws", "5.0.0"},
		{"registry.opentofu.org/hashicorp/aws", "5.0.0", Cached, Exact, "hashicorp/aws", "5.0.0"},
		{"aws", "5.1.0", BuiltIn, SameMajor, "hashicorp/aws", "5.1.0 is locked"},
		{"aws", "../tls/1.0.0", BuiltIn, OtherMajor, "hashicorp/aws", "nearest built-in"},
		{"example.com/hashicorp/aws", "5.0.0", None, OtherMajor, "", "not synced"},
		{"acme/aws", "", None, OtherMajor, "", "no version is locked"},
		{"example.com:8443/acme/private", "1.0.0", Cached, Exact, "acme/private", "1.0.0"},
		{"acme/private", "1.0.0", None, OtherMajor, "", "not synced"},
		{"tls", "1.0.0", Given, Exact, "hashicorp/tls", "tls.json"},
		{"google-beta", google, BuiltIn, SameMajor, "hashicorp/google", "stands in"},
		{"google-beta", "1.0.0", BuiltIn, OtherMajor, "hashicorp/google", "stands in"},
		{"terraform.io/builtin/terraform", "9.9.9", BuiltIn, Exact, "builtin/terraform", "part of Terraform"},
		{"terraform", "", BuiltIn, Exact, "builtin/terraform", "part of Terraform"},
		{"hcloud", "", Given, Exact, "hetznercloud/hcloud", "only one"},
		{"hcloud", "1.0.0", None, OtherMajor, "", "not synced"},
		{"acme/hcloud", "", None, OtherMajor, "", "No schema"},
		{"random", "", BuiltIn, Exact, "hashicorp/random", "built-in"},
		{"twin", "", None, OtherMajor, "", "No schema"},
	} {
		choice := library.Choose(Request{Address: mustAddress(t, test.source), Locked: test.locked})
		chosen := ""
		if choice.Provider != nil {
			chosen = choice.Provider.Address.Namespace + "/" + choice.Provider.Address.Name
		}
		if choice.Origin != test.origin || choice.Fit != test.fit || chosen != test.chosen || !strings.Contains(choice.Reason, test.reason) {
			t.Errorf("%+v: got %s, %s, %q, %s", test, choice.Origin, choice.Fit, chosen, choice.Reason)
		}
	}
}

func TestChooseFollowsTheCache(t *testing.T) {
	dir := t.TempDir()
	library := mustOpen(t, Options{CacheDir: dir})
	request := Request{Address: mustAddress(t, widgetSource), Locked: "1.0.0"}
	path := library.cache.path(request.Address, request.Locked)
	for _, contents := range []string{"", "garbage", string(widgetPack(t, widgetSource, "2.0.0"))} {
		if choice := library.Choose(request); choice.Provider != nil {
			t.Fatalf("chose an absent or unsound entry: %s", choice.Reason)
		}
		writeFile(t, path, contents)
	}
	if library.Choose(request).Provider != nil {
		t.Fatal("chose the pack of another version")
	}
	putInCache(t, dir, widgetSource, "1.0.0")
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)); err != nil { // file times are coarse
		t.Fatal(err)
	}
	if first := library.Choose(request).Provider; first == nil || first != library.Choose(request).Provider {
		t.Errorf("got %v, or then another pointer", first)
	}
}

func TestParseLock(t *testing.T) {
	lock, err := ParseLock("\uFEFF# comment\r\n" + lockText("registry.opentofu.org/hashicorp/aws", "5.1.0") + lockText("example.com/Acme/x", "1.0.0-rc.1"))
	want := map[Address]string{{openTofuRegistry, "hashicorp", "aws"}: "5.1.0", {"example.com", "acme", "x"}: "1.0.0-rc.1"}
	if err != nil || !maps.Equal(lock, want) {
		t.Fatalf("got %v, %v", lock, err)
	}
	if aws, x := LockedVersion(lock, mustAddress(t, "aws")), LockedVersion(lock, mustAddress(t, "acme/x")); aws != "5.1.0" || x != "" {
		t.Errorf("got %q and %q", aws, x)
	}
	for _, test := range []struct{ text, want string }{
		{"<<<<<<< HEAD\n", ".terraform.lock.hcl:1"},
		{"provider {}", "one label"},
		{`provider "a/b/c" {}`, "needs a version"},
		{`provider "a/b/c" { version = 1 }`, "needs a version"},
		{lockText("a/b/c", "../1"), "needs a version"},
		{lockText("a/../c", "1.0.0"), "invalid namespace"},
		{lockText("a/b/c", "1.0.0") + lockText("a/b/c", "2.0.0"), "locked twice"},
		{"a = " + strings.Repeat("(", 1e6), "too complex"},
	} {
		_, err := ParseLock(test.text)
		checkError(t, err, test.want)
	}
}

func TestDefaultCacheDir(t *testing.T) {
	t.Setenv("TFLS_CACHE_DIR", "elsewhere")
	if got := DefaultCacheDir(); got != "elsewhere" {
		t.Errorf("got %q", got)
	}
	t.Setenv("TFLS_CACHE_DIR", "")
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	if got := DefaultCacheDir(); filepath.Base(got) != "tfls" || !filepath.IsAbs(got) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkChoose(b *testing.B) {
	library := mustOpen(b, Options{CacheDir: b.TempDir()})
	for name, request := range map[string]Request{
		"constrained": {Address: mustAddress(b, "aws"), Constraints: []string{">= 6.0"}},
		"unsynced":    {Address: mustAddress(b, "aws"), Locked: "6.0.0"},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				library.Choose(request)
			}
		})
	}
}
