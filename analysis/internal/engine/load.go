package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse"
	"tfls/schema"
)

// loaded is a folder's module under one setting, and the results of checking it. The folder's lock guards it.
type loaded struct {
	folder    *folder
	module    *module.Module
	files     []*parse.Result
	generated []*parse.Result // those of the files that a Terragrunt unit generates
	signs     signs
	seenBy    uint64
	general   *run
	instances *instanceCache // of the general run
	scenarios *scenarioResults
	turn      chan struct{} // full while a check that began at this module runs
}

// signs are what a folder's file names say of its module.
type signs struct {
	flavor   lang.Flavor
	lockFile bool
}

// maxSettings bounds the settings that one folder's module is kept under.
const maxSettings = 8

// under returns what a locked folder holds for a setting, which may be outdated or empty.
func (f *folder) under(setting *Setting) *loaded {
	l := f.modules[setting.digest]
	if l == nil {
		if f.modules == nil || len(f.modules) >= maxSettings {
			f.modules = map[uint64]*loaded{}
		}
		l = &loaded{folder: f, instances: &instanceCache{}, scenarios: &scenarioResults{}, turn: make(chan struct{}, 1)}
		f.modules[setting.digest] = l
	}
	return l
}

// load returns a folder's module.
func (s *Snapshot) load(dir string, setting *Setting) (*loaded, *module.Module, error) {
	names, err := s.View.List(dir)
	if err != nil {
		return nil, nil, err
	}
	inherited, isLegacy := s.inherited(dir, setting), s.IsLegacy(dir)
	own := cmp.Or(setting.declaring, &declaring{language: lang.Config, id: dir})
	isLegacy = isLegacy && own.language == lang.Config
	overlay := setting.overlayFor(dir)
	others := overlay.parseOthers(s)
	f := s.folder(dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	l := f.under(setting)
	if l.seenBy == s.id {
		return l, l.module, nil
	}
	signs := signsOf(names, setting.Flavor)
	if l.generated == nil {
		l.generated = overlay.parseGenerated()
	}
	picked := slices.DeleteFunc(setting.moduleFiles(names, signs.flavor), overlay.replaces)
	files, templates := s.render(l, slices.Concat(inherited, s.parseIn(f, picked, isLegacy), others, l.generated), isLegacy)
	if l.module == nil || l.module.Legacy != isLegacy || l.signs != signs || !slices.Equal(l.files, files) ||
		l.module.SchemasChanged(setting.Library) {
		l.module = module.Build(dir, files, module.Environment{
			Language:    own.language,
			ID:          own.id,
			Templates:   templates,
			Flavor:      signs.flavor,
			Library:     setting.Library,
			Catalog:     &s.Workspace.catalog,
			Locks:       setting.locks,
			Constraints: setting.constraints,
			HasLockFile: signs.lockFile,
			Generated:   overlay.uncertain,
			Extended:    overlay.extended,
			Legacy:      isLegacy,
			Called:      setting.called,
		}, l.module)
		l.files, l.signs = files, signs
	}
	l.seenBy = s.id
	return l, l.module, nil
}

func signsOf(names []string, flavor lang.Flavor) signs {
	has := func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	}
	// Libraries ship a .tofu twin beside a .tf file, so only one that stands alone is a sign.
	if flavor == lang.AnyFlavor && slices.ContainsFunc(names, func(name string) bool {
		kind := source.KindOf(name)
		return kind.Role == source.Config && kind.Hides != "" && !has(strings.TrimSuffix(name, kind.Suffix)+kind.Hides)
	}) {
		flavor = lang.OpenTofu
	}
	return signs{flavor: flavor, lockFile: has(schema.LockFileName)}
}

// Active returns the names with a role that the flavor reads. With no flavor, a twin stands aside.
func Active(names []string, role source.Role, flavor lang.Flavor) []string {
	active := map[string]bool{}
	for _, name := range names {
		if source.KindOf(name).Role == role {
			active[name] = true
		}
	}
	for _, name := range names {
		kind := source.KindOf(name)
		twin := strings.TrimSuffix(name, kind.Suffix) + kind.Hides
		switch {
		case kind.Role != role || kind.Hides == "":
		case flavor == lang.OpenTofu:
			delete(active, twin)
		case flavor == lang.Terraform || active[twin]:
			delete(active, name)
		}
	}
	return slices.Sorted(maps.Keys(active))
}
