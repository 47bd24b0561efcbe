package engine

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/schema"
	"tfls/schema/get"
	"tfls/schema/modcache"
)

// Needs lists what is to be downloaded for the roots of some folders. It follows the modules that are at hand.
func (s *Snapshot) Needs(ctx context.Context, dirs []string) (get.Needs, error) {
	var tops []string
	for _, dir := range dirs {
		index := s.IndexFor(dir)
		for _, caller := range append(index.Callers(dir), dir) {
			if index.IsRoot(caller) || len(index.DirectCallers(caller)) == 0 {
				tops = append(tops, caller)
			}
		}
	}
	slices.Sort(tops)
	tops = slices.Compact(tops)
	var needs get.Needs
	reached := map[string]bool{}
	units := unitNeeds{s, &needs, reached, map[moduleKey]bool{}}
	for _, dir := range dirs {
		if err := units.addFolder(ctx, dir); err != nil {
			return needs, err
		}
	}
	// A folder that no root reaches, such as one that only tests call, is then a root of its own.
	for i, dir := range slices.Concat(tops, dirs) {
		if reached[dir] && i >= len(tops) {
			continue
		}
		settings, err := s.Settings(dir)
		if err != nil {
			return needs, err
		}
		root := rootNeeds{s, settings[0], &needs, map[string]bool{}, map[schema.Address]*get.Provider{}}
		root.gather(ctx, s.leafOf(dir), reached)
	}
	return needs, ctx.Err()
}

// rootNeeds gathers the needs of one root module's tree.
type rootNeeds struct {
	snapshot  *Snapshot
	setting   *Setting
	needs     *get.Needs
	visited   map[string]bool
	providers map[schema.Address]*get.Provider
}

// gather adds the needs of the root in a folder, and notes the folders that it reaches.
func (r *rootNeeds) gather(ctx context.Context, dir string, reached map[string]bool) {
	r.visit(ctx, dir)
	for _, provider := range r.providers {
		r.needs.Providers = append(r.needs.Providers, *provider)
	}
	maps.Copy(reached, r.visited)
}

func (r *rootNeeds) visit(ctx context.Context, dir string) {
	if r.visited[dir] || ctx.Err() != nil {
		return
	}
	r.visited[dir] = true
	for _, m := range r.snapshot.loadWithStack(dir, r.setting) {
		r.addModule(ctx, m)
	}
}

func (r *rootNeeds) addModule(ctx context.Context, m *module.Module) {
	for _, provider := range m.Providers {
		r.addProvider(m, provider)
	}
	for _, decl := range m.Decls {
		if !decl.Kind.IsCall() || decl.CallsStack() && !source.IsLocal(decl.Source()) {
			continue
		}
		request := r.snapshot.sourceRequest(ctx, m, decl, r.setting)
		folder := r.snapshot.ResolveSource(request, r.setting)
		// What the cache has is listed too, since it may be out of date or damaged.
		if source, isRemote := modcache.ParseSource(request.Source); isRemote && (folder.Dir == "" || r.snapshot.isInCache(folder.Dir)) {
			r.needs.Modules = append(r.needs.Modules, get.Module{Source: source, Version: request.Version, OpenTofu: m.Flavor == lang.OpenTofu})
		}
		if folder.Dir != "" {
			r.visit(ctx, folder.Dir)
		}
	}
}

func (r *rootNeeds) addProvider(m *module.Module, provider *module.Provider) {
	request, choice := provider.Request, provider.Choice
	isCore := choice.Provider != nil && choice.Provider.Address.Namespace == "builtin"
	// Today's tools cannot run the providers of Terraform 0.11.
	if isCore || m.Legacy || request.Address.Namespace == "" || choice.Origin == schema.Given {
		return
	}
	needed := r.providers[request.Address]
	if needed == nil {
		needed = &get.Provider{Request: schema.Request{Address: request.Address, Locked: request.Locked}, OpenTofu: m.Flavor == lang.OpenTofu}
		if request.Locked != "" {
			needed.LockFile = filepath.Join(r.setting.Root, schema.LockFileName)
		}
		r.providers[request.Address] = needed
	}
	needed.Request.Constraints = append(needed.Request.Constraints, request.Constraints...)
}
