package schema

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"

	"tfls/schema/pulumi"
)

// DefaultPulumiHome is $PULUMI_HOME, or else .pulumi in the user's home folder, or "".
func DefaultPulumiHome() string {
	if dir := os.Getenv("PULUMI_HOME"); dir != "" {
		return dir
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".pulumi")
}

// PackageChoice is the schema chosen for a Pulumi package.
type PackageChoice struct {
	Package *pulumi.Package // nil if there is none
	Version string
	// Origin is "given", "synced" or "pulumi", for Pulumi's own cache.
	Origin string
	Path   string
	// Exact is false if the program asks for another version.
	Exact bool

	name string
}

// PulumiPackage chooses the schema of a package: a given one; else the cached one of
// the version, which may be ""; else the newest that is cached, as Pulumi runs the
// newest plugin that it has.
func (l *Library) PulumiPackage(name, wanted string) PackageChoice {
	if given, ok := l.packages.given[name]; ok {
		return given
	}
	wanted = strings.TrimPrefix(wanted, "v")
	found := slices.DeleteFunc(l.packages.cached(), func(c PackageChoice) bool { return c.name != name })
	if len(found) == 0 {
		found = l.packages.parameterized(name)
	}
	if i := slices.IndexFunc(found, func(c PackageChoice) bool { return c.Version == wanted }); i > 0 {
		found = append([]PackageChoice{found[i]}, found...)
	}
	for _, choice := range found {
		choice.Package = l.packages.open(choice)
		if choice.Package != nil && choice.Package.Name == name {
			choice.Exact = wanted == "" || wanted == choice.Version
			return choice
		}
	}
	return PackageChoice{}
}

// PulumiPackageNames lists, in order, the packages that may have a schema. It opens none.
func (l *Library) PulumiPackageNames() []string {
	names := slices.Collect(maps.Keys(l.packages.given))
	for _, choice := range l.packages.cached() {
		names = append(names, choice.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// packages finds Pulumi package schemas.
type packages struct {
	cacheDir, home string
	given          map[string]PackageChoice
	opened         sync.Map // path and stamp → func() *pulumi.Package
}

func (p *packages) give(given *pulumi.Package, path string) {
	if p.given == nil {
		p.given = map[string]PackageChoice{}
	}
	p.given[given.Name] = PackageChoice{Package: given, Version: given.Version, Origin: "given", Path: path, Exact: true}
}

func (p *packages) dir(kind string) string {
	return filepath.Join(p.cacheDir, "pulumi", fmt.Sprint("v", pulumi.Format), kind)
}

// cached lists the cached schemas, newest first, without opening them.
func (p *packages) cached() []PackageChoice {
	var found []PackageChoice
	search := func(dir, suffix, origin string) {
		entries, _ := os.ReadDir(dir) // a missing cache is an empty one
		for _, entry := range entries {
			if stem, ok := strings.CutSuffix(entry.Name(), suffix); ok {
				name, v := splitVersion(stem)
				found = append(found, PackageChoice{name: name, Version: v, Origin: origin, Path: filepath.Join(dir, entry.Name())})
			}
		}
	}
	if p.cacheDir != "" {
		search(p.dir("synced"), ".pack", "synced")
	}
	if p.home != "" {
		search(filepath.Join(p.home, "schemas"), ".json", "pulumi")
	}
	slices.SortStableFunc(found, newestPackageFirst)
	return found
}

// parameterized finds a package that Pulumi has cached under the name and version of the plugin that made it, newest first.
func (p *packages) parameterized(name string) (found []PackageChoice) {
	for _, choice := range p.cached() {
		if stem := strings.TrimSuffix(choice.Path, ".json"); choice.Origin != "pulumi" || withoutHash(stem) == stem {
			continue
		}
		if opened := p.open(choice); opened != nil && opened.Name == name {
			choice.name, choice.Version = name, ""
			if _, err := version.NewSemver(opened.Version); err == nil {
				choice.Version = strings.TrimPrefix(opened.Version, "v")
			}
			found = append(found, choice)
		}
	}
	slices.SortStableFunc(found, newestPackageFirst)
	return found
}

func newestPackageFirst(a, b PackageChoice) int {
	return sortable(b.Version).Compare(sortable(a.Version))
}

func sortable(v string) *version.Version { return version.Must(version.NewSemver(cmp.Or(v, "0"))) }

// splitVersion reads NAME[-VERSION][-HASH][-HASH], with hashes for a download URL and for parameters.
func splitVersion(stem string) (name, v string) {
	for at := range len(stem) {
		v = stem[at+1:]
		if stem[at] != '-' || !strings.Contains(v, ".") {
			continue
		}
		v = withoutHash(withoutHash(v))
		if _, err := version.NewSemver(v); err == nil {
			return stem[:at], strings.TrimPrefix(v, "v")
		}
	}
	return stem, ""
}

func withoutHash(text string) string {
	const length = 12
	if i := len(text) - length - 1; i >= 0 && text[i] == '-' && strings.Trim(text[i+1:], "0123456789abcdef") == "" {
		return text[:i]
	}
	return text
}

// open returns nil for a cached file that cannot be used, so that the next is tried.
func (p *packages) open(choice PackageChoice) *pulumi.Package {
	stamp := stampOf(choice.Path)
	open, _ := p.opened.LoadOrStore(choice.Path+"\x00"+stamp, sync.OnceValue(func() *pulumi.Package {
		if choice.Origin == "synced" {
			opened, _ := pulumi.OpenPack(choice.Path, "", func() (*pulumi.Package, error) {
				// Without it, the next check says how to sync the package again.
				return nil, errors.Join(fmt.Errorf("%s is damaged", choice.Path), os.Remove(choice.Path))
			})
			return opened
		}
		if opened := p.packed(choice.Path, stamp); opened != nil || stamp == "" {
			return opened
		}
		opened, _ := p.read(choice.Path)
		return opened
	}))
	return open.(func() *pulumi.Package)()
}

// stampOf tells one state of a regular file from another without reading it. It is "" for anything else.
func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano())
}

// packPath names a pack by its source's path, so a changed file replaces its old pack.
func (p *packages) packPath(source string) string {
	if absolute, err := filepath.Abs(source); err == nil {
		source = absolute
	}
	sum := sha256.Sum256([]byte(source))
	return filepath.Join(p.dir("files"), fmt.Sprintf("%x.pack", sum[:16]))
}

// packed returns the pack made from a JSON file in its present state, or nil.
func (p *packages) packed(source, stamp string) *pulumi.Package {
	if p.cacheDir == "" || stamp == "" {
		return nil
	}
	opened, _ := pulumi.OpenPack(p.packPath(source), stamp, func() (*pulumi.Package, error) { return p.read(source) })
	return opened
}

func (p *packages) read(source string) (*pulumi.Package, error) {
	stamp := stampOf(source)
	data, err := os.ReadFile(source)
	if err != nil {
		return nil, err
	}
	return p.parse(source, stamp, data)
}

// parse reads a JSON file's data, and leaves a pack of a large one for later runs.
func (p *packages) parse(source, stamp string, data []byte) (*pulumi.Package, error) {
	parsed, err := pulumi.Parse(data)
	if err != nil || len(data) <= eagerLimit || p.cacheDir == "" || stamp == "" {
		return parsed, err
	}
	// A cache that cannot be written costs only time.
	_ = storePackage(p.packPath(source), stamp, parsed)
	return parsed, nil
}

func storePackage(path, stamp string, parsed *pulumi.Package) error {
	file, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	data, err := parsed.Pack(stamp)
	if err != nil {
		return err
	}
	return commit(file, data, path)
}
