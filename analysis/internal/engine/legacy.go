package engine

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/dialect/legacy"
	"tfls/analysis/internal/dialect/legacy/upgrade"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/internal/limit"
	"tfls/analysis/internal/parse"
	"tfls/analysis/syntax"
)

// IsLegacy reports whether a folder is judged as Terraform 0.11. No folder may be locked.
func (s *Snapshot) IsLegacy(dir string) bool {
	is, known := s.legacy.Load(dir)
	if !known {
		is, _ = s.legacy.LoadOrStore(dir, s.decideLegacy(dir))
	}
	return is.(bool)
}

func (s *Snapshot) decideLegacy(dir string) bool {
	if setting, _ := s.chosenSetting(dir); setting.Dialect != lang.AutoDialect {
		return setting.Dialect == lang.LegacyDialect
	}
	var files []*parse.Result
	for _, folder := range s.Layout().Folders(dir) {
		files = append(files, s.parseAsNamed(folder, source.Config)...)
	}
	old, modern := s.folder(dir).allowed(files)
	if !old || !modern {
		return old
	}
	if s.holdsEarlyUnit(dir) && !legacy.HasModernValue(files) {
		return true
	}
	// A module that takes either version runs under its callers' one, unless it has moved on.
	if s.Index == nil || legacy.HasModernValue(files) {
		return false
	}
	callers := s.Index.Callers(dir)
	return slices.ContainsFunc(callers[:min(len(callers), limit.Neighbours)], func(caller string) bool {
		old, modern := s.folder(caller).allowed(s.parseAsNamed(caller, source.Config))
		return old && !modern
	})
}

var earlyUnit = lazy.Regexp(`(?m)^terragrunt\s*=?\s*\{`)

// holdsEarlyUnit reports whether a folder has Terragrunt's settings in its variables file, as they were until Terraform 0.12.
func (s *Snapshot) holdsEarlyUnit(dir string) bool {
	const name = "terraform.tfvars"
	if !s.View.Has(dir, name) {
		return false
	}
	text, _ := s.View.Read(filepath.Join(dir, name)) // checking the folder reports what cannot be read
	return earlyUnit().MatchString(text)
}

// releases are those that a folder's requirements allow: before 0.12, and from it on.
type releases struct {
	requirements []legacy.Requirement
	old, modern  bool
}

// allowed compares versions, which is slow, only if the requirements have changed.
func (f *folder) allowed(files []*parse.Result) (old, modern bool) {
	requirements, known := legacy.Requirements(files), f.releases.Load()
	if known == nil || !slices.Equal(known.requirements, requirements) {
		known = &releases{requirements: requirements}
		known.old, known.modern = legacy.Allowed(requirements)
		f.releases.Store(known)
	}
	return known.old, known.modern
}

// parseAsNamed parses a folder's files with a role as their names say, whatever its dialect.
func (s *Snapshot) parseAsNamed(dir string, role source.Role) []*parse.Result {
	names, _ := s.View.List(dir)
	f := s.folder(dir)
	f.mu.Lock()
	defer f.mu.Unlock()
	return s.parseAll(f, Active(names, role, lang.Terraform))
}

// parseIn is parseAll for a folder that may be for Terraform 0.11.
func (s *Snapshot) parseIn(f *folder, names []string, isLegacy bool) []*parse.Result {
	results := s.parseAll(f, names)
	for i, result := range results {
		file := f.files[names[i]]
		if !isLegacy || !legacy.IsHCL(result) {
			continue
		}
		if file == nil {
			file = &parsedFile{} // it is gone from the folder, so nothing is kept of it
		}
		if file.legacy == nil || file.legacy.File.Text != result.File.Text {
			file.legacy = legacy.Parse(result.File.Path, result.File.Text, nil)
		}
		results[i] = file.legacy
	}
	return results
}

// inDialect fits a module's diagnostics to its dialect: it keeps those that hold for 0.11, or names what is left of 0.11.
func (s *Snapshot) inDialect(ctx context.Context, setting *Setting, result *check.Result, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	m := result.Module
	diagnostics = s.demoteInIncomplete(m, s.demoteGeneratedElsewhere(m, s.demoteAwaitedLinks(diagnostics)))
	diagnostics = s.demoteWhereNotRun(m, diagnostics)
	if len(diagnostics) > 0 && s.isPulumiHCL(m.Dir) {
		return onlySyntax(diagnostics)
	}
	if m.Legacy {
		return legacy.Judge(m, diagnostics)
	}
	for _, file := range m.Files {
		diagnostics = upgrade.ExplainSyntax(file, diagnostics)
	}
	return s.pointToUpgrade(m, upgrade.Explain(m, diagnostics, func() *check.Checker {
		host := s.host(ctx, m.Dir, setting)
		return check.New(ctx, check.Input{Module: m, Host: host, Strict: setting.Strict, Previous: result, PreviousIsCurrent: true})
	}))
}

// valuesInDialect does the same for a file of values.
func valuesInDialect(file *syntax.File, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	switch {
	case file.Dialect == syntax.Legacy:
		return legacy.JudgeValues(diagnostics)
	case legacy.IsValues(file.Path):
		return upgrade.ExplainSyntax(file, asTemplateOfValues(file, diagnostics))
	}
	return diagnostics
}
