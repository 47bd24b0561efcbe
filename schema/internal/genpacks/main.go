// Command genpacks makes the built-in packs, which hold facts and none of the
// providers' prose. From the repository's root, with terraform and micromamba on PATH:
//
//	go run ./schema/internal/genpacks                       remake every release of every pack
//	go run ./schema/internal/genpacks aws tls               remake those packs
//	go run ./schema/internal/genpacks aws=6.50.0            add or remake one release, and keep the rest
//	go run ./schema/internal/genpacks acme/widget=1.0.0     start a pack
//	go run ./schema/internal/genpacks -drop aws=6.46.0      remove a release
//
// It fetches each release from conda-forge, asks it for its schema and rules, and deletes it, unless -mirror names a
// folder that has it. What a release told is kept in the folder that -cache names, and a
// release that is there is not fetched again. The same releases and Go release give the same bytes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/schema/internal/pack"
	"tfls/schema/internal/probe"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "genpacks:", err)
		os.Exit(1)
	}
}

type generator struct {
	out, cache, mirror string
	drop, noProbe      bool
	prober             *probe.Prober
}

func run(ctx context.Context, args []string) error {
	g := generator{prober: &probe.Prober{}}
	userCache, _ := os.UserCacheDir() // without one, the cache is in the working folder
	flags := flag.NewFlagSet("genpacks", flag.ExitOnError)
	flags.StringVar(&g.out, "out", filepath.Join("schema", "packs"), "keep the packs in this `folder`")
	flags.StringVar(&g.cache, "cache", filepath.Join(userCache, "tfls-genpacks"), "keep what each release told in this `folder`")
	flags.StringVar(&g.mirror, "mirror", "", "run the providers in this unpacked `folder`, such as .terraform/providers")
	flags.BoolVar(&g.drop, "drop", false, "remove the named releases")
	flags.BoolVar(&g.noProbe, "no-probe", false, "learn no rules, and take only those in the cache")
	if err := flags.Parse(args); err != nil {
		return err
	}
	arguments := flags.Args()
	if len(arguments) == 0 {
		arguments = existingPacks(g.out)
	}
	if len(arguments) == 0 {
		return fmt.Errorf("%s holds no pack to remake; name the releases", g.out)
	}
	versions := map[string][]string{}
	for _, argument := range arguments {
		source, wanted, _ := strings.Cut(argument, "=")
		versions[source] = append(versions[source], strings.Fields(wanted)...)
	}
	for _, source := range slices.Sorted(maps.Keys(versions)) {
		if err := g.update(ctx, source, versions[source]); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	return nil
}

func existingPacks(dir string) []string {
	entries, _ := os.ReadDir(dir) // the caller reports an empty result
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".pack"); ok {
			names = append(names, name)
		}
	}
	return names
}

// update remakes or drops some versions in a provider's pack. With none, it remakes them all.
func (g generator) update(ctx context.Context, source string, versions []string) error {
	file := filepath.Join(g.out, path.Base(source)+".pack")
	address, entries, err := readPack(file, source)
	if err != nil {
		return err
	}
	if len(versions) == 0 {
		versions = slices.Sorted(maps.Keys(entries))
	}
	if len(versions) == 0 {
		return fmt.Errorf("it has no pack yet, so give a version, as in %s=1.2.3", source)
	}
	for _, wanted := range versions {
		if _, err := version.NewSemver(wanted); err != nil {
			return err
		}
	}
	// The prober is quickest and safest from the newest release to the oldest.
	for _, wanted := range slices.Backward(slices.SortedFunc(slices.Values(versions), compareVersions)) {
		delete(entries, wanted)
		if g.drop {
			continue
		}
		entries[wanted], err = g.learn(ctx, address, wanted)
		if err != nil {
			return fmt.Errorf("%s: %w", wanted, err)
		}
	}
	return writePack(file, address, entries)
}

// readPack returns a pack's full address and the entries of each version. A new pack has none.
func readPack(file, source string) (address string, entries map[string][]pack.Entry, err error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		if !strings.Contains(source, "/") {
			source = "hashicorp/" + source
		}
		return "registry.terraform.io/" + source, map[string][]pack.Entry{}, nil
	}
	if err != nil {
		return "", nil, err
	}
	series, err := pack.OpenSeries(string(data))
	if err != nil {
		return "", nil, err
	}
	if !strings.HasSuffix(series.Address, "/"+source) {
		return "", nil, fmt.Errorf("%s is the pack of %s", file, series.Address)
	}
	entries, err = series.Entries()
	return series.Address, entries, err
}

func compareVersions(a, b string) int {
	return version.Must(version.NewSemver(a)).Compare(version.Must(version.NewSemver(b)))
}

func writePack(file, address string, entries map[string][]pack.Entry) error {
	versions := slices.SortedFunc(maps.Keys(entries), compareVersions)
	data, err := pack.WriteSeries(address, versions, entries)
	if err != nil {
		return err
	}
	if err := os.WriteFile(file+".new", data, 0o644); err != nil {
		return err
	}
	fmt.Printf("%-12s %8d bytes  %s\n", path.Base(address), len(data), strings.Join(versions, " "))
	return os.Rename(file+".new", file)
}
