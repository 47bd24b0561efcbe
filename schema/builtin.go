package schema

import (
	_ "embed" // for the packs
	"fmt"
	"slices"
	"strings"
	"sync"

	"tfls/schema/internal/pack"
)

// The built-in packs, made by internal/genpacks. As strings they are read in place,
// so a run touches only the pages of the types it uses.
var (
	//go:embed packs/archive.pack
	archivePack string
	//go:embed packs/aws.pack
	awsPack string
	//go:embed packs/azuread.pack
	azureadPack string
	//go:embed packs/azurerm.pack
	azurermPack string
	//go:embed packs/cloudinit.pack
	cloudinitPack string
	//go:embed packs/dns.pack
	dnsPack string
	//go:embed packs/docker.pack
	dockerPack string
	//go:embed packs/external.pack
	externalPack string
	//go:embed packs/github.pack
	githubPack string
	//go:embed packs/google.pack
	googlePack string
	//go:embed packs/helm.pack
	helmPack string
	//go:embed packs/http.pack
	httpPack string
	//go:embed packs/kubectl.pack
	kubectlPack string
	//go:embed packs/kubernetes.pack
	kubernetesPack string
	//go:embed packs/local.pack
	localPack string
	//go:embed packs/null.pack
	nullPack string
	//go:embed packs/oci.pack
	ociPack string
	//go:embed packs/postgresql.pack
	postgresqlPack string
	//go:embed packs/random.pack
	randomPack string
	//go:embed packs/template.pack
	templatePack string
	//go:embed packs/time.pack
	timePack string
	//go:embed packs/tls.pack
	tlsPack string
	//go:embed packs/vault.pack
	vaultPack string
)

var builtIns = [...]builtIn{
	{name: "archive", data: &archivePack, settled: true},
	{name: "aws", data: &awsPack, final: []string{"4.67.0", "5.100.0"}},
	{name: "azuread", data: &azureadPack, final: []string{"2.53.1"}},
	{name: "azurerm", data: &azurermPack, final: []string{"2.99.0"}},
	{name: "cloudinit", data: &cloudinitPack, settled: true},
	{name: "dns", data: &dnsPack, settled: true},
	{name: "docker", data: &dockerPack},
	{name: "external", data: &externalPack, settled: true},
	{name: "github", data: &githubPack, moved: true},
	{name: "google", data: &googlePack},
	{name: "helm", data: &helmPack, final: []string{"1.3.2", "2.17.0"}},
	{name: "http", data: &httpPack, settled: true},
	{name: "kubectl", data: &kubectlPack},
	{name: "kubernetes", data: &kubernetesPack, final: []string{"2.38.0"}},
	{name: "local", data: &localPack, settled: true},
	{name: "null", data: &nullPack, settled: true},
	{name: "oci", data: &ociPack, moved: true},
	{name: "postgresql", data: &postgresqlPack},
	{name: "random", data: &randomPack, settled: true},
	{name: "template", data: &templatePack, final: []string{"2.2.0"}},
	{name: "time", data: &timePack, settled: true},
	{name: "tls", data: &tlsPack, settled: true},
	{name: "vault", data: &vaultPack},
}

// builtIn is the known releases of one provider.
type builtIn struct {
	name string
	data *string
	// settled means that the provider hardly changes, so its newest known release stands for later ones.
	settled bool
	// final lists the known releases after which their major version had no other.
	final []string
	// moved means that the registries also serve it from the hashicorp namespace, where it began.
	moved bool

	once     sync.Once
	series   *pack.Series
	releases []*Provider // oldest first
	merged   sync.Map    // placement to *Provider
	variants sync.Map    // recordKey to []blockVariant
}

// BuiltInProviders lists the newest schema of each provider that is compiled in, by name.
func BuiltInProviders() []*Provider {
	providers := []*Provider{coreProvider()}
	for i := range builtIns {
		providers = append(providers, builtIns[i].open().newest())
	}
	slices.SortFunc(providers, func(a, b *Provider) int { return strings.Compare(a.Address.Name, b.Address.Name) })
	return providers
}

// BuiltInReleases lists the releases of a provider that are compiled in, oldest first.
func BuiltInReleases(address Address) []*Provider {
	if known := builtInAt(address); known != nil {
		return slices.Clone(known.releases)
	}
	return nil
}

// builtInAt returns the known releases of the provider with an address, or nil.
func builtInAt(address Address) *builtIn {
	known := builtInNamed(address.Name)
	if known == nil {
		return nil
	}
	address = address.canonical()
	if address == known.newest().Address.canonical() || known.moved && address == (Address{"", defaultNamespace, known.name}) {
		return known
	}
	return nil
}

func builtInNamed(name string) *builtIn {
	for i := range builtIns {
		if builtIns[i].name == name {
			return builtIns[i].open()
		}
	}
	return nil
}

func (b *builtIn) open() *builtIn {
	b.once.Do(func() {
		if err := b.read(); err != nil {
			panic(fmt.Sprintf("this program was built with a broken %s pack: %v", b.name, err))
		}
	})
	return b
}

func (b *builtIn) read() (err error) {
	b.series, err = pack.OpenSeries(*b.data)
	if err != nil {
		return err
	}
	address, err := ParseAddress(b.series.Address)
	for i, version := range b.series.Versions {
		b.releases = append(b.releases, &Provider{Address: address, Version: version, source: pack.Release{Series: b.series, Index: i}})
	}
	return err
}

func (b *builtIn) newest() *Provider { return b.releases[len(b.releases)-1] }

func packedProvider(contents *pack.Pack) (*Provider, error) {
	address, err := ParseAddress(contents.Address)
	if err != nil {
		return nil, err
	}
	return &Provider{Address: address, Version: contents.Version, source: contents}, nil
}
