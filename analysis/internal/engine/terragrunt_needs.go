package engine

import (
	"context"

	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/limit"
	"tfls/schema"
	"tfls/schema/get"
	"tfls/schema/modcache"
)

// unitNeeds gathers what is to be downloaded for Terragrunt's units and stacks.
type unitNeeds struct {
	snapshot *Snapshot
	needs    *get.Needs
	// reached holds the folders whose modules have been visited, and visited holds the units' own with their settings.
	reached map[string]bool
	visited map[moduleKey]bool
}

func (u *unitNeeds) addFolder(ctx context.Context, dir string) error {
	s := u.snapshot
	for _, path := range s.terragruntFilesIn(dir) {
		if s.readerOf(path) != "" || s.isScaffold(path) {
			continue
		}
		budget := limit.TerragruntStackUnits
		if err := u.add(s.hostOfUnit(ctx, path), dir, &budget); err != nil {
			return err
		}
	}
	return nil
}

// add follows a stack to its templates, and a unit to its module. The settings are those of the folder that was asked about.
func (u *unitNeeds) add(h *terragruntHost, asked string, budget *int) error {
	s := u.snapshot
	base, err := s.chosenSetting(asked)
	if err != nil || *budget == 0 {
		return err
	}
	*budget--
	if t := h.evaluate(); t.Own.Module.Language == lang.TerragruntStack {
		members := t.Members()
		for _, member := range members {
			u.addSource(member.Source, base.Flavor)
		}
		for _, copied := range s.copiesBy(members) {
			if err := u.add(s.hostOfCopy(h.ctx, copied), asked, budget); err != nil {
				return err
			}
		}
		return nil
	}
	o := h.outline()
	u.addSource(o.Source, base.Flavor)
	if dir := s.SourceDir(o.Source); dir != "" {
		setting := s.unitSetting(base, dir, o)
		if key := (moduleKey{dir, setting.digest}); !u.visited[key] {
			u.visited[key] = true
			root := rootNeeds{s, setting, u.needs, map[string]bool{}, map[schema.Address]*get.Provider{}}
			root.gather(h.ctx, dir, u.reached)
		}
	}
	return nil
}

// addSource lists what the cache has too, since it may be out of date or damaged.
func (u *unitNeeds) addSource(from terragrunt.Source, flavor lang.Flavor) {
	source, isRemote := modcache.ParseSource(from.Address)
	if dir := u.snapshot.SourceDir(from); isRemote && (dir == "" || u.snapshot.isInCache(dir)) {
		u.needs.Modules = append(u.needs.Modules, get.Module{Source: source, Version: from.Version, OpenTofu: flavor == lang.OpenTofu})
	}
}
