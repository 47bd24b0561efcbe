package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"tfls/analysis"
)

func init() {
	register(feature{notifications: notifications{
		protocol.MethodWorkspaceDidChangeConfiguration: observe((*server).didChangeConfiguration),
	}})
}

const settingsSection = "tfls"

// settings are the editor's section "tfls". The zero value of each is its default.
type settings struct {
	Flavor      string   `json:"flavor"`
	Dialect     string   `json:"dialect"`
	Strict      bool     `json:"strict"`
	Schemas     []string `json:"schemas"`
	SyncSchemas string   `json:"syncSchemas"`
	Diagnostics string   `json:"diagnostics"`

	InlayHints string `json:"inlayHints"`
}

// settingWords are the values of the settings that take one of a few.
var settingWords = map[string][]string{
	"flavor":      {"auto", "terraform", "opentofu"},
	"dialect":     {"auto", "0.11", "modern"},
	"syncSchemas": {"never", "prompt", "always"},
	"diagnostics": {"auto", "push"},
	"inlayHints":  {"off", "quiet", "all"},
}

// configuration is the settings, and the workspace that is made from them.
type configuration struct {
	settings  settings
	options   analysis.Options
	workspace *analysis.Workspace
}

type configurer struct {
	job     job
	initial json.RawMessage // the initialization options, which later settings are laid over

	mu sync.Mutex // lets one change of the configuration happen at a time
}

type didChangeConfigurationParams struct {
	Settings json.RawMessage `json:"settings"`
}

func (s *server) didChangeConfiguration(params *didChangeConfigurationParams) error {
	var sections map[string]json.RawMessage
	_ = json.Unmarshal(params.Settings, &sections) // anything else only says that something has changed
	if _, current := s.now(); sections[settingsSection] != nil || len(sections) > 0 && !current.client.has("workspace.configuration") {
		s.applySettings(params.Settings)
	} else {
		s.fetchSettings()
	}
	return nil
}

func (s *server) fetchSettings() {
	if _, current := s.now(); !current.client.has("workspace.configuration") {
		return
	}
	s.schedule(&s.configurer.job, "settings", func() {
		var sections []json.RawMessage
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(settingsSection)}}}
		if s.conn.Call(s.ctx, protocol.MethodWorkspaceConfiguration, params, &sections) == nil && len(sections) == 1 {
			s.applySettings(sections[0])
		}
	})
}

func (s *server) applySettings(raw json.RawMessage) {
	s.configurer.mu.Lock()
	defer s.configurer.mu.Unlock()
	_, current := s.now()
	if changed := s.configure(current, raw); !reflect.DeepEqual(changed.settings, current.settings) {
		s.update(func(next *state) { next.configuration = changed })
		s.rewatch()
		s.refreshHints(current.client)
	}
}

// reloadSchemas reads the schema files again.
func (s *server) reloadSchemas() {
	s.configurer.mu.Lock()
	defer s.configurer.mu.Unlock()
	_, current := s.now()
	workspace := s.newWorkspace(current.options)
	s.update(func(next *state) { next.workspace = workspace })
	s.refreshHints(current.client)
}

func (s *server) refreshHints(c client) {
	s.refresh(c, "workspace.inlayHint.refreshSupport", protocol.MethodWorkspaceInlayHintRefresh)
}

// configure keeps the workspace, with all that it has cached, if its options are the same.
func (s *server) configure(current *state, raw json.RawMessage) configuration {
	var next configuration
	for _, layer := range []json.RawMessage{s.configurer.initial, raw} {
		for _, fault := range next.settings.read(layer) {
			s.showOnce(protocol.MessageTypeWarning, "%v", fault)
		}
	}
	next.options, next.workspace = next.settings.over(s.options.Analysis, current.folders), current.workspace
	if next.workspace == nil || !reflect.DeepEqual(next.options, current.options) {
		next.workspace = s.newWorkspace(next.options)
	}
	return next
}

// newWorkspace goes on without schema files if one cannot be read.
func (s *server) newWorkspace(options analysis.Options) *analysis.Workspace {
	workspace, err := analysis.NewWorkspace(options)
	if err != nil {
		s.showOnce(protocol.MessageTypeError, "tfls does not use the schemas in its settings: %v", err)
		options.Schemas = nil
		workspace, _ = analysis.NewWorkspace(options) // only a schema file can fail
	}
	return workspace
}

// read takes the valid settings of the section, which may stand under its name.
func (t *settings) read(raw json.RawMessage) (faults []error) {
	var values map[string]json.RawMessage
	_ = json.Unmarshal(raw, &values) // clients send null, or an empty list, for no settings
	if section := values[settingsSection]; section != nil {
		return t.read(section)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		var word string
		if string(values[name]) == "null" {
			continue
		}
		one, _ := json.Marshal(map[string]json.RawMessage{name: values[name]})
		if words := settingWords[name]; words != nil &&
			(json.Unmarshal(values[name], &word) != nil || word != "" && !slices.Contains(words, word)) {
			faults = append(
				faults,
				fmt.Errorf(`the setting tfls.%s is ignored: it is %s, not one of "%s"`, name, values[name], strings.Join(words, `", "`)),
			)
		} else if json.Unmarshal(
			one,
			new(settings),
		) != nil {
			faults = append(faults, fmt.Errorf("the setting tfls.%s is ignored: %s has the wrong type", name, values[name]))
		} else {
			_ = json.Unmarshal(one, t)
		}
	}
	return faults
}

// over lays the settings over the options of the command line.
func (t *settings) over(options analysis.Options, folders []folder) analysis.Options {
	if dialect := analysis.DialectNamed(t.Dialect); dialect != analysis.AutoDialect {
		options.Dialect = dialect
	}
	switch t.Flavor {
	case "terraform":
		options.Flavor = analysis.Terraform
	case "opentofu":
		options.Flavor = analysis.OpenTofu
	}
	options.Strict = options.Strict || t.Strict
	options.Schemas = slices.Clone(options.Schemas)
	for _, path := range t.Schemas {
		options.Schemas = append(options.Schemas, absolute(path, folders))
	}
	return options
}

// absolute finds a relative path in the first workspace folder that has it.
func absolute(path string, folders []folder) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(path) && len(folders) > 0 {
		holder := slices.IndexFunc(folders, func(f folder) bool {
			_, err := os.Stat(filepath.Join(f.path, path))
			return err == nil
		})
		path = filepath.Join(folders[max(holder, 0)].path, path)
	}
	path, _ = filepath.Abs(path) // it fails only without a working folder, and then no file is found
	return resolveFolder(path)
}
