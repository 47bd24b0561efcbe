package schema

import (
	_ "embed" // for the packs
	"fmt"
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
	//go:embed packs/azurerm.pack
	azurermPack string
	//go:embed packs/cloudinit.pack
	cloudinitPack string
	//go:embed packs/external.pack
	externalPack string
	//go:embed packs/google.pack
	googlePack string
	//go:embed packs/helm.pack
	helmPack string
	//go:embed packs/kubernetes.pack
	kubernetesPack string
	//go:embed packs/local.pack
	localPack string
	//go:embed packs/null.pack
	nullPack string
	//go:embed packs/random.pack
	randomPack string
	//go:embed packs/terraform.pack
	terraformPack string
	//go:embed packs/time.pack
	timePack string
	//go:embed packs/tls.pack
	tlsPack string
)

var builtIns = [...]builtInPack{
	{name: "archive", data: &archivePack},
	{name: "aws", data: &awsPack},
	{name: "azurerm", data: &azurermPack},
	{name: "cloudinit", data: &cloudinitPack},
	{name: "external", data: &externalPack},
	{name: "google", data: &googlePack},
	{name: "helm", data: &helmPack},
	{name: "kubernetes", data: &kubernetesPack},
	{name: "local", data: &localPack},
	{name: "null", data: &nullPack},
	{name: "random", data: &randomPack},
	{name: "terraform", data: &terraformPack},
	{name: "time", data: &timePack},
	{name: "tls", data: &tlsPack},
}

type builtInPack struct {
	name string
	data *string

	once     sync.Once
	provider *Provider
}

// BuiltInProviders lists the schemas that are compiled in, by name.
func BuiltInProviders() []*Provider {
	providers := make([]*Provider, len(builtIns))
	for i := range builtIns {
		providers[i] = builtIns[i].open()
	}
	return providers
}

// builtInProvider returns the built-in schema for an address, or nil.
func builtInProvider(address Address) *Provider {
	for i := range builtIns {
		if builtIns[i].name != address.Name {
			continue
		}
		if provider := builtIns[i].open(); address.isCore() || provider.Address.canonical() == address.canonical() {
			return provider
		}
	}
	return nil
}

func (b *builtInPack) open() *Provider {
	b.once.Do(func() {
		contents, err := pack.Open(*b.data)
		if err == nil {
			b.provider, err = packedProvider(contents)
		}
		if err != nil {
			panic(fmt.Sprintf("this program was built with a broken %s pack: %v", b.name, err))
		}
	})
	return b.provider
}

func packedProvider(contents *pack.Pack) (*Provider, error) {
	address, err := ParseAddress(contents.Address)
	if err != nil {
		return nil, err
	}
	return &Provider{Address: address, Version: contents.Version, source: contents}, nil
}
