package engine

import (
	"context"
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/check"
	"tfls/analysis/internal/convention"
	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// Report is the outcome of checking the files directly in one folder.
type Report struct {
	Diagnostics []diag.Diagnostic
	Reads       []string // the folders that it depends on, its own included
	Files       int
	Stats       check.Stats
}

// Check checks the files directly in a folder. It is the one function behind the editor and the command.
func (s *Snapshot) Check(ctx context.Context, dir string) (*Report, error) {
	if !s.Workspace.isKept(dir) {
		return s.check(ctx, dir)
	}
	// An editor asks again for code actions at each move of the cursor.
	known, isKnown := s.reports.Load(dir)
	if !isKnown {
		report, err := s.check(ctx, dir)
		if err != nil {
			return nil, err
		}
		known, _ = s.reports.LoadOrStore(dir, report)
	}
	report := *known.(*Report)
	report.Diagnostics, report.Reads = slices.Clone(report.Diagnostics), slices.Clone(report.Reads)
	s.Workspace.hold(dir, report.Reads...)
	return &report, ctx.Err()
}

func (s *Snapshot) check(ctx context.Context, dir string) (*Report, error) {
	names, err := s.View.List(dir)
	if err != nil {
		return nil, err
	}
	report := &Report{Reads: []string{dir}}
	if leaves := s.Layout().Leaves(dir); len(leaves) > 0 {
		err = s.checkFromLeaves(ctx, dir, leaves, report)
	} else {
		err = s.checkModule(ctx, dir, report)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if source.KindOf(name).Role != source.Other {
			report.Files++
		}
	}
	if err := s.checkDeclaring(ctx, dir, names, report); err != nil {
		return nil, err
	}
	if err := s.checkOtherFiles(ctx, dir, names, report); err != nil {
		return nil, err
	}
	s.checkTerragrunt(ctx, dir, names, report)
	s.checkPulumi(dir, report)
	s.suppress(dir, names, report)
	slices.Sort(report.Reads)
	report.Reads, report.Diagnostics = slices.Compact(report.Reads), diag.Normalize(report.Diagnostics)
	return report, ctx.Err()
}

// checkOtherFiles adds the diagnostics of the files outside the folder's module, such as tfvars and tests.
func (s *Snapshot) checkOtherFiles(ctx context.Context, dir string, names []string, report *Report) error {
	settings, err := s.Settings(dir)
	if err != nil {
		return err
	}
	report.Diagnostics = append(report.Diagnostics, s.checkLockFile(dir)...)
	for _, role := range [...]source.Role{source.Variables, source.Test, source.Mock, source.Template} {
		for _, name := range Active(names, role, settings[0].Flavor) {
			if loadRank(name) != autoRank && !s.View.Exists(filepath.Join(dir, name)) {
				// A link to a file that each user writes for themselves. Terraform passes over it.
				continue
			}
			parsed := s.Parse(filepath.Join(dir, name))
			c, err := s.checkCompanion(ctx, parsed.File, nil)
			if err != nil {
				return err
			}
			found := valuesInDialect(parsed.File, withoutEchoes(parsed.Diagnostics, c.diagnostics, parsed.File))
			if len(found) > 0 && role == source.Variables && c.checker.TakesSecrets() {
				for i := range found {
					found[i].Secret = true
				}
			}
			report.Diagnostics = append(report.Diagnostics, found...)
			report.Reads = append(report.Reads, c.reads...)
		}
	}
	return nil
}

// withoutEchoes joins two lists, leaving out the findings in an argument that did not parse.
// What was recovered of it is a guess, and the mistake has its diagnostic.
func withoutEchoes(outline, findings []diag.Diagnostic, files ...*syntax.File) []diag.Diagnostic {
	var broken []syntax.Location
	for _, d := range outline {
		if i := slices.IndexFunc(files, func(f *syntax.File) bool { return f.Path == d.Path }); i >= 0 && d.Code == diag.Syntax {
			for _, node := range syntax.PathTo(files[i].Body, d.Span.Start) {
				if attribute, ok := node.(*syntax.Attribute); ok {
					broken = append(broken, syntax.Location{Path: d.Path, Span: attribute.Value.Range()})
				}
			}
		}
	}
	return append(slices.Clip(outline), slices.DeleteFunc(slices.Clone(findings), func(d diag.Diagnostic) bool {
		return d.Code != diag.UndeclaredName &&
			slices.ContainsFunc(broken, func(at syntax.Location) bool { return at.Path == d.Path && at.Span.Covers(d.Span) })
	})...)
}

// checkModule adds the diagnostics of a folder's module under each of its settings.
func (s *Snapshot) checkModule(ctx context.Context, dir string, report *Report) error {
	settings, err := s.Settings(dir)
	if err != nil {
		return err
	}
	report.Reads = append(report.Reads, s.unitReads(dir)...)
	for _, setting := range settings {
		r, err := s.host(ctx, dir, setting).general()
		if err != nil {
			return err
		}
		before := len(report.Diagnostics)
		report.Diagnostics = append(report.Diagnostics, s.checkRequirements(setting, r.result)...)
		for _, narrowed := range s.narrowed(setting, r.result, report) {
			if err := s.checkUnder(ctx, dir, narrowed, report); err != nil {
				return err
			}
		}
		report.Diagnostics = append(report.Diagnostics[:before], setting.overlayFor(dir).ownFindings(report.Diagnostics[before:])...)
		if setting.Root != "" {
			report.Reads = append(report.Reads, setting.Root, filepath.Dir(source.ManifestPath(setting.Root)))
		}
	}
	return nil
}

// checkUnder adds a module's diagnostics under one setting.
func (s *Snapshot) checkUnder(ctx context.Context, dir string, setting *Setting, report *Report) error {
	r, err := s.host(ctx, dir, setting).general()
	if err != nil {
		return err
	}
	m := r.result.Module
	report.Stats = r.result.Stats
	inScenarios, err := s.host(ctx, dir, setting).checkEnvironments(r.result, report)
	if err != nil {
		return err
	}
	found := withoutEchoes(m.Diagnostics, slices.Concat(r.result.Diagnostics, inScenarios), m.Files...)
	found = m.Templates.Review(s.inDialect(ctx, setting, r.result, found))
	report.Diagnostics = append(report.Diagnostics, convention.Check(r.result, s.Conventions(dir), found)...)
	report.Reads = slices.Concat(report.Reads, r.reads, r.copies)
	return nil
}

// Module returns a folder's module, without checking it.
func (s *Snapshot) Module(dir string) (*module.Module, error) {
	dir = s.leafOf(dir)
	settings, err := s.Settings(dir)
	if err != nil {
		return nil, err
	}
	_, m, err := s.load(dir, settings[0])
	return m, err
}

// Modules returns a folder's module under each of its settings. It is empty if the folder cannot be read.
func (s *Snapshot) Modules(dir string) (modules []*module.Module) {
	dir = s.leafOf(dir)
	settings, _ := s.Settings(dir)
	for _, setting := range settings {
		if _, m, err := s.load(dir, setting); err == nil {
			modules = append(modules, m)
		}
	}
	return modules
}

// Checker returns a checker of the module with an ID, for one query. It types only what it is
// asked about, and takes whatever still holds from the module's last check.
func (s *Snapshot) Checker(ctx context.Context, id string) (*check.Checker, error) {
	if s.IsTerragrunt(id) {
		return s.terragruntChecker(ctx, id), nil
	}
	dir, setting, err := s.settingOf(id)
	if err != nil {
		return nil, err
	}
	return s.checker(ctx, dir, setting)
}

func (s *Snapshot) checker(ctx context.Context, dir string, setting *Setting) (*check.Checker, error) {
	l, m, err := s.load(dir, setting)
	if err != nil {
		return nil, err
	}
	input := check.Input{Module: m, Host: s.host(ctx, dir, setting), Strict: setting.Strict}
	if previous := l.lastGeneral(); previous != nil {
		input.Previous = previous.result
		input.PreviousIsCurrent = previous.result.Module == m && previous.seenBy.Load() == s.id
	}
	return check.New(ctx, input), nil
}
