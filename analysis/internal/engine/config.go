package engine

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"tfls/analysis/diag"
	"tfls/analysis/internal/files/config"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/schema"
)

// choices are what the user asks for in a folder. The workspace's options overrule the configuration file.
type choices struct {
	config  *config.Config // empty without a file
	setting Setting
	err     error // a schema in the options cannot be read
}

var flavorNames = map[string]lang.Flavor{"terraform": lang.Terraform, "opentofu": lang.OpenTofu}

// chosenSetting returns the part of a folder's setting that the user chooses.
func (s *Snapshot) chosenSetting(dir string) (Setting, error) {
	c := s.choicesOf(dir)
	return c.setting, c.err
}

// ConfigDiagnostics returns the faults of the configuration file that governs a folder.
func (s *Snapshot) ConfigDiagnostics(dir string) []diag.Diagnostic {
	return slices.Clone(s.choicesOf(dir).config.Diagnostics)
}

// IsExcluded reports whether the configuration file that governs a file singles it out.
func (s *Snapshot) IsExcluded(path string) bool {
	return s.choicesOf(filepath.Dir(path)).config.Silences(path)
}

func (s *Snapshot) choicesOf(dir string) *choices {
	get, ok := s.choices.Load(dir)
	if !ok {
		get, _ = s.choices.LoadOrStore(dir, sync.OnceValue(func() *choices {
			if path := filepath.Join(dir, config.FileName); s.View.Exists(path) {
				return s.choose(s.readConfig(path))
			}
			if above := filepath.Dir(dir); above != dir {
				return s.choicesOf(above)
			}
			return s.choose(&config.Config{})
		}))
	}
	return get.(func() *choices)()
}

func (s *Snapshot) readConfig(path string) *config.Config {
	text, err := s.View.Read(path)
	if err != nil {
		fault := s.unreadable(path, err).Diagnostics[0]
		fault.Code = diag.Config
		return &config.Config{Path: path, Diagnostics: []diag.Diagnostic{fault}}
	}
	return config.Parse(path, text)
}

func (s *Snapshot) choose(file *config.Config) *choices {
	options := s.Workspace.Options
	c := &choices{config: file, setting: Setting{Flavor: options.Flavor, Strict: options.Strict || file.Strict}}
	if flavor, set := flavorNames[file.Flavor]; set && options.Flavor == lang.AnyFlavor {
		c.setting.Flavor = flavor
	}
	c.setting.Dialect = cmp.Or(options.Dialect, lang.DialectNamed(file.Dialect))
	c.setting.Library, c.err = s.libraryOf(file)
	return c
}

// libraryOf opens a file's schemas and those of the options. It reports in the file those that it must leave out.
func (s *Snapshot) libraryOf(file *config.Config) (*schema.Library, error) {
	open := func(fault func(path string) error) (*schema.Library, error) {
		var paths []string
		file.Schemas = slices.DeleteFunc(file.Schemas, func(given config.Schema) bool {
			err := fault(given.Path)
			if err == nil {
				paths = append(paths, given.Path)
				return false
			}
			d := diag.Config.At(file.Path, given.Span, "the schemas in %s cannot be used", filepath.Base(given.Path))
			d.Detail = err.Error()
			file.Diagnostics = append(file.Diagnostics, d)
			return true
		})
		return s.Workspace.Library(append(paths, s.Workspace.Options.Schemas...))
	}
	if library, err := open(s.refuseSpecial); err == nil {
		return library, nil
	}
	return open(func(path string) error {
		_, err := s.Workspace.Library([]string{path})
		return err
	})
}

// refuseSpecial keeps a file in a repository from naming a pipe or device, whose reading might never end.
func (s *Snapshot) refuseSpecial(path string) error {
	if mode, err := s.View.Mode(path); err == nil && !mode.IsDir() && !mode.IsRegular() {
		return source.ErrNotRegular
	}
	return nil
}
