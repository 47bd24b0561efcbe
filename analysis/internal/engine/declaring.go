package engine

import (
	"context"
	"hash/maphash"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
)

// declaring identifies a module whose language is not that of configuration, such as the query files of a folder.
type declaring struct {
	language *lang.Language
	// id is the path of the module's first file.
	id string
	// base is the folder's own setting, under which any module that this one calls is checked.
	base *Setting
}

// settingOf returns the folder and the first setting of a module, given its folder or, for another language, one of its files.
func (s *Snapshot) settingOf(id string) (dir string, setting *Setting, err error) {
	dir, name := filepath.Dir(id), filepath.Base(id)
	kind := source.KindOf(name)
	isFile := kind.Role == source.Declaring && s.View.Has(dir, name)
	if !isFile {
		dir = s.leafOf(id)
	}
	settings, err := s.Settings(dir)
	if err != nil {
		return "", nil, err
	}
	if !isFile {
		return dir, settings[0], nil
	}
	if kind.Language.Grouping == lang.ByFolder {
		id = s.ModuleID(dir, kind.Language)
	}
	return dir, settings[0].declare(kind.Language, id), nil
}

// declare returns the setting of a module of another language, in a folder that has this one.
func (setting *Setting) declare(language *lang.Language, id string) *Setting {
	own := *setting
	own.declaring = &declaring{language: language, id: id, base: setting}
	own.digest ^= maphash.String(seed, filepath.Base(id))
	return &own
}

// ModuleID returns the ID of the module that a folder's files of a language form, or "" if it has none.
func (s *Snapshot) ModuleID(dir string, language *lang.Language) string {
	names, _ := s.View.List(dir) // a folder that cannot be read has none
	names = namesIn(language, names)
	if len(names) == 0 {
		return ""
	}
	return filepath.Join(dir, names[0])
}

// namesIn returns the names of a language's files. Those with a former suffix count only where there are no others.
func namesIn(language *lang.Language, names []string) []string {
	all := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return source.KindOf(name).Language != language })
	current := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return source.KindOf(name).Former })
	if len(current) == 0 {
		return all
	}
	return current
}

// moduleFiles picks the names of a module's files from those in its folder.
func (setting *Setting) moduleFiles(names []string, flavor lang.Flavor) (picked []string) {
	own := setting.declaring
	if own == nil || own.language.Extends == lang.Config {
		picked = Active(names, source.Config, flavor)
	}
	switch {
	case own == nil:
		return picked
	case own.language.Grouping == lang.ByFile:
		return append(picked, filepath.Base(own.id))
	}
	return append(picked, namesIn(own.language, names)...)
}

// checkDeclaring adds the diagnostics of the folder's modules in other languages than that of configuration.
func (s *Snapshot) checkDeclaring(ctx context.Context, dir string, names []string, report *Report) error {
	for _, name := range names {
		if kind := source.KindOf(name); kind.Role != source.Declaring || kind.Language.IsTerragrunt() {
			continue
		}
		path := filepath.Join(dir, name)
		_, setting, err := s.settingOf(path)
		if err != nil {
			return err
		}
		if setting.declaring.id != path {
			continue
		}
		r, err := s.host(ctx, dir, setting).general()
		if err != nil {
			return err
		}
		// The constraints of the modules that it calls may choose other releases of its providers.
		narrowed := s.narrowed(setting.declaring.base, r.result, report)[0]
		r, err = s.host(ctx, dir, narrowed.declare(setting.declaring.language, path)).general()
		if err != nil {
			return err
		}
		report.Reads = slices.Concat(report.Reads, r.reads, r.copies)
		report.addDeclaring(r.result)
	}
	return nil
}

// addDeclaring adds what a module's own files have. The files that it extends have been checked without it.
func (report *Report) addDeclaring(result *check.Result) {
	m := result.Module
	if m.Language.Extends != nil {
		// What only this language reads is used after all.
		report.Diagnostics = slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
			isSame := func(other diag.Diagnostic) bool { return other.Code == d.Code && other.Location == d.Location }
			return d.Code == diag.Unused && m.LanguageOf(d.Path) == m.Language.Extends && !slices.ContainsFunc(result.Diagnostics, isSame)
		})
	}
	for _, d := range withoutEchoes(m.Diagnostics, result.Diagnostics, m.Files...) {
		if d.Code == diag.UnknownBlock && m.Language == lang.Deployment {
			d.Severity = diag.Warning // only the documentation lists its blocks
		}
		if m.LanguageOf(d.Path) == m.Language {
			report.Diagnostics = append(report.Diagnostics, d)
		}
	}
}
