package schema

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tfls/schema/pulumi"
)

// packageText is a schema with many resources, large enough from 300 to be packed.
func packageText(name, version string, resources int) string {
	var entries []string
	for i := range resources {
		entries = append(entries, fmt.Sprintf(`"%s:m/r%d:R%d": {"description": "%01000d", "inputProperties": {"n": {"type": "integer"}}}`, name, i, i, i))
	}
	return fmt.Sprintf(`{"name": %q, "version": %q, "attribution": "From Terraform", "resources": {%s}}`, name, version, strings.Join(entries, ","))
}

// printPackage stands in for `pulumi package get-schema`.
func printPackage(source string) error {
	switch name, version, _ := strings.Cut(source, "@"); name {
	case "missing":
		return errors.New("no resource plugin found")
	case "hangs":
		time.Sleep(time.Minute)
	case "babbles":
		fmt.Println("not JSON")
	default:
		if version == "" {
			version = "9.0.0"
		}
		fmt.Println(packageText(name, version, 3))
	}
	return nil
}

func packIn(t *testing.T, cacheDir string) string {
	t.Helper()
	packs, _ := filepath.Glob(filepath.Join(cacheDir, "pulumi/*/*/*.pack"))
	if len(packs) != 1 {
		t.Fatalf("packs: %q", packs)
	}
	return packs[0]
}

func checkSamePackage(t *testing.T, got, want *pulumi.Package) {
	t.Helper()
	tokens := want.Tokens(pulumi.Resources)
	if got.Name != want.Name || got.Version != want.Version || !got.Bridged || !slices.Equal(got.Tokens(pulumi.Resources), tokens) {
		t.Fatalf("got %+v", got)
	}
	for _, token := range append(tokens, "big:m:Absent") {
		a, err := got.Lookup(pulumi.Resources, strings.ToUpper(token))
		if b, _ := want.Lookup(pulumi.Resources, token); err != nil || !reflect.DeepEqual(a, b) {
			t.Fatalf("%s: %+v, %v", token, a, err)
		}
	}
}

func TestLargePackageIsReadOnce(t *testing.T) {
	text := packageText("big", "1.0.0", 300)
	path := writeFile(t, filepath.Join(t.TempDir(), "big.json"), text)
	options := Options{Paths: []string{path}, CacheDir: t.TempDir()}
	parsed := mustOpen(t, options).PulumiPackage("big", "").Package
	info, _ := os.Stat(path)

	// Only a run that does not read the file can get past this content.
	writeFile(t, path, strings.Repeat("?", len(text)))
	if err := os.Chtimes(path, info.ModTime(), info.ModTime()); err != nil {
		t.Fatal(err)
	}
	checkSamePackage(t, mustOpen(t, options).PulumiPackage("big", "").Package, parsed)

	writeFile(t, path, packageText("big", "1.0.10", 300))
	if got := mustOpen(t, options).PulumiPackage("big", "").Version; got != "1.0.10" {
		t.Errorf("after a change the version is %q", got)
	}
	packIn(t, options.CacheDir)
}

func TestDamagedPackageIsRemade(t *testing.T) {
	path := writeFile(t, filepath.Join(t.TempDir(), "big.json"), packageText("big", "1.0.0", 300))
	options := Options{Paths: []string{path}, CacheDir: t.TempDir()}
	parsed := mustOpen(t, options).PulumiPackage("big", "").Package
	pack := packIn(t, options.CacheDir)
	sound := readFile(t, pack)
	for _, at := range []int{0, 5, 20, len(sound) / 2, len(sound) - 1} {
		flipped := slices.Clone(sound)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, sound[:at]} {
			writeFile(t, pack, string(damaged))
			checkSamePackage(t, mustOpen(t, options).PulumiPackage("big", "").Package, parsed)
		}
	}
}

func TestBrokenPackageNamesThePlace(t *testing.T) {
	_, err := Open(Options{Paths: []string{writeFile(t, filepath.Join(t.TempDir(), "p.json"), `{"name": "p", "resources": {"p:m:R": {"required": 1}}}`)}})
	checkError(t, err, "p.json", "/resources/p:m:R/required")
}

func TestPulumisOwnCache(t *testing.T) {
	home := t.TempDir()
	for file, text := range map[string]string{
		"aws-6.9.0":               packageText("aws", "6.9.0", 1),
		"aws-6.10.0-0a1b2c3d4e5f": packageText("aws", "6.10.0", 1),
		"aws-7.0.0":               "{",
		"aws-native-8.0.0":        packageText("aws-native", "8.0.0", 1),
	} {
		writeFile(t, filepath.Join(home, "schemas", file+".json"), text)
	}
	library := mustOpen(t, Options{PulumiHome: home})
	for wanted, want := range map[string]string{"": "6.10.0 true", "v6.9.0": "6.9.0 true", "6.10.0": "6.10.0 true", "5.0.0": "6.10.0 false", "7.0.0": "6.10.0 false"} {
		if choice := library.PulumiPackage("aws", wanted); fmt.Sprint(choice.Package.Version, " ", choice.Exact) != want {
			t.Errorf("for %q: %+v", wanted, choice)
		}
	}
	if got := library.PulumiPackageNames(); !slices.Equal(got, []string{"aws", "aws-native"}) || library.PulumiPackage("gcp", "").Package != nil {
		t.Errorf("names: %q", got)
	}
}

func TestSyncPulumi(t *testing.T) {
	log := standIns(t, "pulumi")
	options := Options{CacheDir: t.TempDir()}
	library := mustOpen(t, options)
	for _, test := range []struct{ wanted, want string }{{"1.2.3", "1.2.3 false"}, {"1.2.3", "1.2.3 true"}, {"", "9.0.0 false"}} {
		version, cached, err := library.SyncPulumi(context.Background(), t.TempDir(), PackageNeed{Name: "random", Version: test.wanted}, 0)
		if err != nil || fmt.Sprint(version, " ", cached) != test.want {
			t.Fatalf("for %q: %s %v %v", test.wanted, version, cached, err)
		}
		if choice := mustOpen(t, options).PulumiPackage("random", test.wanted); !choice.Exact || choice.Package.Version != version {
			t.Errorf("for %q: %+v", test.wanted, choice)
		}
	}
	if calls := log(); strings.Count(calls, "\n") != 2 || !strings.HasPrefix(calls, "pulumi package get-schema -- random@1.2.3 ") {
		t.Errorf("calls: %.200s", calls)
	}
}

func TestSyncPulumiFailures(t *testing.T) {
	standIns(t, "pulumi")
	library := mustOpen(t, Options{CacheDir: t.TempDir()})
	sync := func(need PackageNeed, timeout time.Duration) error {
		_, _, err := library.SyncPulumi(context.Background(), t.TempDir(), need, timeout)
		return err
	}
	checkError(t, sync(PackageNeed{Name: "missing"}, 0), "no resource plugin found")
	checkError(t, sync(PackageNeed{Name: "babbles"}, 0), "printed no schema")
	checkError(t, sync(PackageNeed{Name: "hangs"}, 50*time.Millisecond), "did not finish")
	checkError(t, sync(PackageNeed{Name: "../up"}, 0), "not the name of a package")
	checkError(t, sync(PackageNeed{Name: "a", Source: "b"}, 0), `the schema of "b"`)
	standIns(t)
	checkError(t, sync(PackageNeed{Name: "random"}, 0), "pulumi")
	if names := library.PulumiPackageNames(); len(names) > 0 {
		t.Errorf("cached: %q", names)
	}
}
