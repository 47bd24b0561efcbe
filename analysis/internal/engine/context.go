package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/jinja/template"
	"tfls/analysis/internal/dialect/legacy"
	"tfls/analysis/internal/dialect/legacy/upgrade"
	"tfls/analysis/internal/dialect/pulumi"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// This file recognises text that today's Terraform is never asked to read, for which a list of errors would mislead.

// isPulumiHCL reports whether a folder belongs to a Pulumi project whose program is in HCL. That has its own functions and providers.
func (s *Snapshot) isPulumiHCL(dir string) bool {
	for _, folder := range Nearby(dir) {
		for _, name := range [...]string{"Pulumi.yaml", "Pulumi.yml"} {
			path := filepath.Join(folder, name)
			if !s.View.Exists(path) {
				continue
			}
			text, err := s.View.Read(path)
			return err == nil && pulumi.RunsHCL(path, text)
		}
	}
	return false
}

// demoteWhereNotRun makes warnings of the errors in a folder in which nobody runs Terraform.
func (s *Snapshot) demoteWhereNotRun(m *module.Module, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	var reason string
	switch {
	case countErrors(diagnostics) == 0:
		return diagnostics
	case slices.ContainsFunc(Nearby(m.Dir), s.isTerraspaceProject):
		reason = "Terraspace renders these files and adds others before Terraform reads them."
	case len(m.Files) > 0 && !slices.ContainsFunc(m.Files, func(file *syntax.File) bool { return !holdsBackendSettings(file) }):
		reason = "If the file is for -backend-config, the usual extension is .tfbackend."
	default:
		return diagnostics
	}
	diagnostics = slices.Clone(diagnostics)
	for i, d := range diagnostics {
		if d.Severity == diag.Error {
			diagnostics[i] = demoted(d, reason)
		}
	}
	return diagnostics
}

func (s *Snapshot) isTerraspaceProject(dir string) bool {
	return s.View.Exists(filepath.Join(dir, "config", "app.rb")) && s.View.Exists(filepath.Join(dir, "app", "stacks"))
}

func holdsBackendSettings(file *syntax.File) bool {
	return strings.Contains(filepath.Base(file.Path), "backend") && len(file.Body.Blocks) == 0 && !file.Partial
}

// onlySyntax keeps the diagnostics that hold for any language written in HCL.
func onlySyntax(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	ofSyntax := []*diag.Code{diag.Syntax, diag.DuplicateArgument, diag.Encoding, diag.Limit, diag.UnreadableFile}
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d diag.Diagnostic) bool { return !slices.Contains(ofSyntax, d.Code) })
}

// manyErrors is the number from which one pointer serves a 0.11 module better than a fix for each construct.
const manyErrors = 10

// pointToUpgrade replaces the many errors of a module that is wholly written for 0.11 with one.
func (s *Snapshot) pointToUpgrade(m *module.Module, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	isOldConstruct := func(d diag.Diagnostic) bool {
		return d.Severity == diag.Error && (d.Code == diag.LegacySyntax || d.Code == diag.LegacyConstruct)
	}
	errors := countErrors(diagnostics)
	if errors < manyErrors || !slices.ContainsFunc(diagnostics, isOldConstruct) || !s.mayBeLegacy(m) {
		return diagnostics
	}
	diagnostics = diag.Normalize(slices.Clone(diagnostics))
	first := diagnostics[slices.IndexFunc(diagnostics, isOldConstruct)]
	pointer := diag.LegacyModule.At(first.Path, first.Span,
		"the module is written for Terraform 0.11, and later releases find %d errors in it", errors)
	pointer.Detail = "Run `tfls upgrade` to rewrite it. " +
		"`--dialect 0.11` checks it by the old rules, and `--dialect modern` lists the errors."
	return []diag.Diagnostic{pointer}
}

// mayBeLegacy reports whether Terraform 0.11 could run a module, and nobody has said which dialect it is in.
func (s *Snapshot) mayBeLegacy(m *module.Module) bool {
	if setting, _ := s.chosenSetting(m.Dir); setting.Dialect != lang.AutoDialect || m.Templates != nil {
		return false
	}
	files := s.parseAsNamed(m.Dir, source.Config)
	old, _ := legacy.Allowed(legacy.Requirements(files))
	isModern := func(file *syntax.File) bool { return file.Dialect == syntax.Native && !upgrade.IsOld(file) }
	return old && !slices.ContainsFunc(m.Files, isModern)
}

// asTemplateOfValues replaces the syntax errors in a file of values that is a template for such files.
// Terraform reads it only when told to, unless its name is one that Terraform loads by itself.
func asTemplateOfValues(file *syntax.File, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	first := slices.IndexFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.Syntax })
	if first < 0 || loadRank(filepath.Base(file.Path)) > 0 || !hasTemplateTags(file.Text) {
		return diagnostics
	}
	note := diag.Syntax.At(file.Path, diagnostics[first].Span,
		"this file holds template tags, so Terraform cannot read it until it is rendered")
	note.Severity = diag.Warning
	return []diag.Diagnostic{note}
}

// hasTemplateTags reports whether a text holds tags of Jinja or of Ruby's ERB.
func hasTemplateTags(text string) bool {
	if _, rest, found := strings.Cut(text, "<%"); found && strings.Contains(rest, "%>") {
		return true
	}
	parsed := template.Parse(text)
	return len(parsed.Tags) > 0 && len(parsed.Faults) == 0
}
