// Package providerdoc finds the paragraph of a provider's manual for a place in its schema, if `tfls get` has cached the manual.
package providerdoc

import (
	"cmp"
	"slices"

	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/schema"
	"tfls/schema/manual"
)

// Reader reads the manuals of one module's providers. Its answers are Markdown, or "".
type Reader struct {
	cacheDir string
	module   *module.Module
}

// For returns the reader for a module, which may be nil.
func For(snapshot *engine.Snapshot, m *module.Module) Reader {
	return Reader{snapshot.Workspace.Options.CacheDir, cmp.Or(m, module.Unknown(""))}
}

// Summary returns the first paragraph on a type of the provider with a local name.
func (r Reader) Summary(provider string, kind schema.Kind, typeName string) string {
	request := schema.Request{Address: schema.Address{Namespace: "hashicorp", Name: provider}}
	var choice schema.Choice
	if known := r.module.Providers[provider]; known != nil {
		request, choice = known.Request, known.Choice
	}
	if page := r.page(request, choice, kind, typeName); page != nil {
		return page.Summary
	}
	return ""
}

// Argument describes an argument or nested block of a body, whose source may be nil. The nodes lead from the top of the file to it.
func (r Reader) Argument(body *lang.Source, nodes []syntax.Node, name string) string {
	if body == nil {
		return ""
	}
	// Equal blocks share one source, so only the text can tell ingress from egress.
	path := blocksAround(nodes)
	if len(path) < len(body.Path) {
		path = body.Path
	}
	return r.pageOf(body).Argument(append(slices.Clip(path[len(path)-len(body.Path):]), name)...)
}

// Attribute describes an attribute that is read from an object, whose source may be nil.
func (r Reader) Attribute(object *lang.Source, name string) string {
	if object == nil {
		return ""
	}
	return r.pageOf(object).Attribute(object.Member(name).Path...)
}

// blocksAround names the blocks whose bodies hold the last node, as they are once dynamic blocks are expanded.
func blocksAround(nodes []syntax.Node) (names []string) {
	isInDynamic := false
	for _, node := range nodes[:max(0, len(nodes)-1)] {
		block, ok := node.(*syntax.Block)
		if !ok {
			continue
		}
		if block.Type.Name == "dynamic" {
			names = append(names, block.Label(0))
		} else if !isInDynamic {
			names = append(names, block.Type.Name)
		}
		isInDynamic = block.Type.Name == "dynamic"
	}
	return names
}

func (r Reader) pageOf(source *lang.Source) *manual.Page {
	request := schema.Request{Address: source.Choice.Provider.Address}
	for _, provider := range r.module.Providers {
		if provider.Choice == *source.Choice {
			request = provider.Request
		}
	}
	return r.page(request, *source.Choice, source.Kind, source.Type)
}

func (r Reader) page(request schema.Request, choice schema.Choice, kind schema.Kind, typeName string) *manual.Page {
	release := request.Locked
	if choice.Provider != nil {
		release = cmp.Or(release, choice.Provider.Version)
	}
	return manual.Find(r.cacheDir, request.Address, release, kind, typeName)
}
