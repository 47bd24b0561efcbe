package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/files/config"
	"tfls/analysis/internal/files/data"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/astutil"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// This file finds a root's own scenarios: its variables files, and the workspaces that .tfls.hcl names.

// Words in the path of a variables file that say it is no environment.
var (
	sharedWords  = []string{"base", "common", "default", "defaults", "global", "globals", "shared"}
	exampleWords = []string{"example", "examples", "sample", "samples", "template", "templates"}
)

// valuesFile is a variables file of a module.
type valuesFile struct {
	*syntax.File
	name   string   // its path from the module's folder
	words  []string // of that path
	values map[*syntax.Attribute]*types.Type
}

func (f *valuesFile) isLoaded() bool { return !strings.Contains(f.name, "/") && loadRank(f.name) > 0 }

func (f *valuesFile) hasAny(words []string) bool {
	return slices.ContainsFunc(f.words, func(word string) bool { return slices.Contains(words, word) })
}

// isNamed reports whether the file, or a folder on its path, has exactly a name.
func (f *valuesFile) isNamed(name string) bool {
	path, _, _ := strings.Cut(f.name, ".tfvars")
	return slices.Contains(strings.Split(path, "/"), name)
}

// checkEnvironments returns the faults that only some inputs meet: those of the module's own scenarios, or those that its conditions test for.
func (h *host) checkEnvironments(general *check.Result, report *Report) ([]diag.Diagnostic, error) {
	scenarios := h.environments(general.Module, general, report)
	var outcomes []*Outcome
	for _, scenario := range slices.Concat(scenarios, h.inferred(general, scenarios)) {
		outcome, err := h.outcome(general, scenario)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome)
		report.Reads = append(report.Reads, outcome.Reads...)
	}
	found := atFaults(outcomes)
	for _, missing := range general.MissingInstances(h.ctx, h) {
		isMet := func(d diag.Diagnostic) bool { return d.Path == missing.Path && missing.Span.Touches(d.Span.Start) }
		if !slices.ContainsFunc(found, isMet) && !allGive(scenarios, missing.Inputs) {
			found = append(found, missing.Diagnostic)
		}
	}
	return append(found, forgottenValues(general, scenarios)...), nil
}

// allGive reports whether there are scenarios, and each sets some variables. Other values of those are not in use.
func allGive(scenarios []*Scenario, variables []string) bool {
	return len(scenarios) > 0 && len(variables) > 0 && !slices.ContainsFunc(scenarios, func(s *Scenario) bool {
		return slices.ContainsFunc(variables, func(name string) bool { return s.Values[name] == nil })
	})
}

// Environment is a checker of a root in one of its scenarios.
type Environment struct {
	Name    string
	Checker *check.Checker
}

// Environments returns a checker for each scenario of a folder's module. Each types only what it is asked about.
func (s *Snapshot) Environments(ctx context.Context, dir string) (environments []Environment) {
	settings, err := s.Settings(dir)
	if err != nil {
		return nil
	}
	h := s.host(ctx, dir, settings[0])
	_, m, err := s.load(dir, h.setting)
	if err != nil {
		return nil
	}
	scenarios := h.environments(m, nil, &Report{})
	if len(scenarios) == 0 {
		return nil
	}
	r, err := h.general()
	if err != nil {
		return nil
	}
	for _, scenario := range scenarios {
		input := instanceOf(r.result, scenario.Given, rootFanOut(r.result))
		input.Host, input.Strict = h, h.setting.Strict
		environments = append(environments, Environment{scenario.Name, check.New(ctx, input)})
	}
	return environments
}

// environments returns the scenarios of the host's module, and notes the folders that hold them.
// The general result may be nil.
func (h *host) environments(m *module.Module, general *check.Result, report *Report) []*Scenario {
	if m.Legacy || m.Templates != nil || len(m.Files) == 0 {
		return nil
	}
	files := h.snapshot.valuesFiles(m, report)
	if len(files) > 0 {
		checker := check.New(h.ctx, check.Input{Module: m, Host: h, Strict: h.setting.Strict, Previous: general, PreviousIsCurrent: true})
		for _, file := range files {
			file.values = checker.FileValues(file.File)
		}
	}
	scenarios := combine(files, h.snapshot.workspacesOf(m))
	return scenarios[:min(len(scenarios), limit.Scenarios)]
}

func (s *Snapshot) workspacesOf(m *module.Module) []config.Workspace {
	workspaces := s.choicesOf(m.Dir).config.WorkspacesIn(m.Dir)
	// A called module gets the workspace from its root.
	if len(workspaces) > 0 && len(s.IndexFor(m.Dir).DirectCallers(m.Dir)) > 0 {
		return nil
	}
	return workspaces
}

// combine makes a scenario of each environment's file and of each workspace, or one of both where their names agree.
func combine(files []*valuesFile, workspaces []config.Workspace) (scenarios []*Scenario) {
	var loaded, others, environments []*valuesFile
	for _, file := range files {
		if file.isLoaded() {
			loaded = append(loaded, file)
			continue
		}
		others = append(others, file)
		if !file.hasAny(sharedWords) {
			environments = append(environments, file)
		}
	}
	slices.SortStableFunc(loaded, func(a, b *valuesFile) int { return cmp.Compare(loadRank(a.name), loadRank(b.name)) })
	// Which other files are passed along is not known, so a loaded value stands only if none of them replaces it.
	isReplaced := func(name string) bool {
		return slices.ContainsFunc(others, func(file *valuesFile) bool { return file.Body.Attribute(name) != nil })
	}
	add := func(name string, at syntax.Location) *Scenario {
		scenario := &Scenario{Given: check.Given{Partial: true}, Name: name, At: at}
		for _, file := range loaded {
			scenario.take(file, isReplaced)
		}
		scenarios = append(scenarios, scenario)
		return scenario
	}
	paired := map[string]bool{}
	for _, file := range environments {
		scenario := add(file.name, syntax.Location{Path: file.Path})
		scenario.take(file, func(string) bool { return false })
		if i := slices.IndexFunc(workspaces, func(w config.Workspace) bool { return file.isNamed(w.Name) }); i >= 0 {
			scenario.Workspace, scenario.At = workspaces[i].Name, workspaces[i].At
			paired[scenario.Workspace] = true
		}
	}
	for _, workspace := range workspaces {
		if !paired[workspace.Name] {
			add("workspace "+strconv.Quote(workspace.Name), workspace.At).Workspace = workspace.Name
		}
	}
	if len(scenarios) == 0 && len(loaded) > 0 {
		names := make([]string, len(loaded))
		for i, file := range loaded {
			names[i] = file.name
		}
		add(strings.Join(names, " and "), syntax.Location{Path: loaded[0].Path})
	}
	return scenarios
}

func (s *Scenario) take(file *valuesFile, skip func(name string) bool) {
	for _, attribute := range file.Body.Attributes {
		if value := file.values[attribute]; value != nil && !skip(attribute.Name.Name) {
			if file.hasAny(data.SecretWords) || data.MentionsSecret(attribute.Name.Name) {
				value = value.Mark(types.Private)
			} else if astutil.Any(attribute.Value, hasSecretKey) {
				value = value.ConcealMembers(data.MentionsSecret)
			}
			s.Set(attribute.Name.Name, value, syntax.Location{Path: file.Path, Span: attribute.Name.Span})
		}
	}
}

func hasSecretKey(node syntax.Node) bool {
	object, ok := node.(*syntax.Object)
	return ok && slices.ContainsFunc(object.Items, func(item syntax.Item) bool {
		key, _ := syntax.StringOf(item.Key)
		return data.MentionsSecret(key)
	})
}

// valuesFiles returns the variables files in a module's folder, and in those below it that hold no module.
func (s *Snapshot) valuesFiles(m *module.Module, report *Report) (files []*valuesFile) {
	if !slices.ContainsFunc(m.Decls, func(decl *module.Decl) bool { return decl.Kind == module.Variable }) {
		return nil
	}
	type place struct {
		dir, prefix string
		depth       int
	}
	queue := []place{{dir: m.Dir}}
	for i := 0; i < min(len(queue), limit.ScenarioFolders); i++ {
		at := queue[i]
		if at.depth > 0 && s.View.HasModule(at.dir) {
			continue
		}
		names, _ := s.View.List(at.dir) // a folder that cannot be listed is reported by its own check
		for _, name := range Active(names, source.Variables, m.Flavor) {
			report.Reads = append(report.Reads, at.dir)
			if file := s.valuesFile(m, at.prefix+name); file != nil {
				files = append(files, file)
			}
		}
		if at.depth < companionDepth {
			for _, name := range s.View.Subfolders(at.dir) {
				queue = append(queue, place{filepath.Join(at.dir, name), at.prefix + name + "/", at.depth + 1})
			}
		}
	}
	return files
}

// valuesFile returns nil for a file that is another tool's, an example to be filled in, excluded, or in a wrong encoding.
func (s *Snapshot) valuesFile(m *module.Module, name string) *valuesFile {
	path := filepath.Join(m.Dir, filepath.FromSlash(name))
	file := &valuesFile{name: name, words: strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })}
	if !file.isLoaded() && (file.hasAny(exampleWords) || s.choicesOf(m.Dir).config.Excludes(path)) {
		return nil
	}
	parsed := s.Parse(path)
	if slices.ContainsFunc(parsed.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.Encoding && d.Severity == diag.Error }) {
		return nil
	}
	file.File = parsed.File
	if !file.isLoaded() && (len(file.Body.Attributes) == 0 || !declaresMost(m, file.Body)) {
		return nil
	}
	return file
}
