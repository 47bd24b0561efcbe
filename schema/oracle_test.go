//go:build oracle

package schema

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tfls/schema/internal/record"
)

// olderRandom has no ephemeral resources, unlike the version in the built-in pack.
const olderRandom = "3.6.3"

func providerMirror(t *testing.T) string {
	t.Helper()
	mirror := os.Getenv("TFLS_TEST_PROVIDERS")
	if mirror == "" {
		t.Fatal("TFLS_TEST_PROVIDERS must name a provider mirror")
	}
	return mirror
}

func runIn(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	var stderr bytes.Buffer
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args[0], err, &stderr)
	}
	return output
}

// realRoot installs the given version of each source.
func realRoot(t *testing.T, program, mirror string, versions map[string]string) string {
	t.Helper()
	required := ""
	for source, version := range versions {
		required += fmt.Sprintf("%s = { source = %q, version = %q }\n", mustAddress(t, source).Name, source, version)
	}
	root := t.TempDir()
	writeFile(t, filepath.Join(root, "main.tf"), "terraform {\nrequired_providers {\n"+required+"}\n}\nresource \"terraform_data\" \"x\" {}\n")
	runIn(t, root, program, "init", "-no-color", "-plugin-dir="+mirror)
	return root
}

func TestBuiltInPacksMatchRealProviders(t *testing.T) {
	versions := map[string]string{}
	for _, name := range strings.Fields("archive cloudinit external local null random time tls") {
		versions["hashicorp/"+name] = newestBuiltIn(mustAddress(t, name)).Version
	}
	root := realRoot(t, "terraform", providerMirror(t), versions)
	schemas := parseSchemas(t, runIn(t, root, "terraform", "providers", "schema", "-json"))
	if len(schemas) != len(versions)+1 {
		t.Fatalf("terraform printed %d schemas", len(schemas))
	}
	for source, want := range schemas {
		t.Run(source, func(t *testing.T) {
			provider := newestBuiltIn(mustAddress(t, source))
			if provider.Address.isCore() {
				provider = withoutProse(provider)
			}
			checkProvider(t, provider, want, record.FactsOnly)
		})
	}
}

func TestTwoRootsLockDifferentVersions(t *testing.T) {
	random := mustAddress(t, "random")
	newer := newestBuiltIn(random).Version
	library := mustOpen(t, Options{CacheDir: t.TempDir()})
	chosen := map[string]*Provider{}
	for _, version := range []string{olderRandom, newer} {
		root := realRoot(t, "terraform", providerMirror(t), map[string]string{"hashicorp/random": version})
		want := parseSchemas(t, runIn(t, root, "terraform", "providers", "schema", "-json"))[terraformRegistry+"/hashicorp/random"]
		writeFile(t, filepath.Join(root, "broken.tf"), "sync must not read this {")
		before := listing(t, root)
		mustSync(t, library, root, SyncOptions{})
		if listing(t, root) != before {
			t.Error("sync wrote in the project")
		}
		lock, err := ParseLock(string(readFile(t, filepath.Join(root, LockFileName))))
		if err != nil {
			t.Fatal(err)
		}
		choice := library.Choose(Request{Address: random, Locked: LockedVersion(lock, random)})
		if choice.Origin != Cached || choice.Fit != Exact || choice.Provider.Version != version {
			t.Fatalf("%s: %s", version, choice.Reason)
		}
		checkProvider(t, choice.Provider, want, record.WithProse)
		chosen[version] = choice.Provider
	}
	if chosen[olderRandom].Block(Ephemeral, "random_password") != nil || chosen[newer].Block(Ephemeral, "random_password") == nil {
		t.Error("only the newer version should have the ephemeral random_password")
	}
}

func TestEitherProgramSyncsEitherRegistry(t *testing.T) {
	for installer, host := range map[string]string{"terraform": terraformRegistry, "tofu": openTofuRegistry} {
		packages, err := filepath.Glob(filepath.Join(providerMirror(t), terraformRegistry, "hashicorp/random", olderRandom, "*"))
		if err != nil || len(packages) == 0 {
			t.Fatalf("the mirror lacks random %s", olderRandom)
		}
		mirror := t.TempDir()
		dir := filepath.Join(mirror, host, "hashicorp/random", olderRandom, filepath.Base(packages[0]))
		if err := os.CopyFS(dir, os.DirFS(packages[0])); err != nil {
			t.Fatal(err)
		}
		root := realRoot(t, installer, mirror, map[string]string{"hashicorp/random": olderRandom})
		for _, program := range []string{"terraform", "tofu"} {
			library := mustOpen(t, Options{CacheDir: t.TempDir()})
			mustSync(t, library, root, SyncOptions{Program: program})
			choice := library.Choose(Request{Address: mustAddress(t, "random"), Locked: olderRandom})
			if choice.Origin != Cached || choice.Provider.Address.Host != host || choice.Provider.Block(Resource, "random_id") == nil {
				t.Errorf("%s after %s init: %s", program, installer, choice.Reason)
			}
		}
	}
}

func TestSyncRefusesAPackageThatTheLockFileDoesNotMatch(t *testing.T) {
	root := realRoot(t, "terraform", providerMirror(t), map[string]string{"hashicorp/random": olderRandom})
	writeFile(t, filepath.Join(root, LockFileName), lockText(terraformRegistry+"/hashicorp/random", olderRandom))
	_, err := mustOpen(t, Options{CacheDir: t.TempDir()}).Sync(t.Context(), root, SyncOptions{})
	checkError(t, err, "init` failed", "checksums")
}

// withoutProse copies a provider that is declared in Go, whose descriptions are our own.
func withoutProse(provider *Provider) *Provider {
	facts := &Provider{source: provider.source}
	for key, member := range provider.decoded.Range {
		switch member := member.(type) {
		case *Block:
			block := &Block{Attributes: maps.Clone(member.Attributes)}
			for name, attribute := range block.Attributes {
				plain := *attribute
				plain.Description = ""
				block.Attributes[name] = &plain
			}
			facts.decoded.Store(key, block)
		case *Function:
			facts.decoded.Store(key, &Function{Parameters: member.Parameters, Returns: member.Returns})
		}
	}
	return facts
}
